//! `program.rs`: the image, the sizes and the tables that the device's layer reads.

use conatus_engine::image::{HEADER_WORDS, Limit, Reach, part};

use crate::names::Method;
use crate::{Firmware, each, fill, listed};

pub(crate) fn source(firmware: &Firmware) -> String {
    let Firmware { build, device, sensors, sizes, .. } = firmware;
    // Where addresses count half words, they need no header before them.
    let (header, words) = build.image.split_at(if device.reach.has(part::WIDE_CODE) { 0 } else { HEADER_WORDS });
    let image =
        each(words.chunks(8), |words| format!("    {},\n", listed(words.len(), |at| format!("{:#x}", words[at]))));
    let Reach { parts, features, options, triggers, ops, functions, actions } = device.reach;
    let reach = format!(
        "parts: {parts:#x}, features: {features:#x}, options: {options:#x}, triggers: {triggers:#x}, ops: {ops:#x}, \
         functions: {functions:#x}, actions: {actions:?}"
    );
    let of_sensors = |text: &dyn Fn(usize, &Method) -> String| listed(sensors.len(), |at| text(at, &sensors[at]));
    let shape = |at: usize, sensor: &Method| {
        let first: usize = sensors[..at].iter().map(Method::arity).sum();
        format!("({:#x}, {}, {}, {first})", sensor.port.functor.0, sensor.port.signature.negated, sensor.arity())
    };
    let is_own = |sensor: &Method| firmware.shares(sensor);
    let predicate = if sensors.iter().all(|sensor| sensor.port.predicate < 256) { "u8" } else { "u32" };
    let (files, lines) = lines(firmware);
    let number = |number: usize| number.to_string();
    let holes = [
        ("image", image),
        ("image_words", number(words.len())),
        ("header", listed(header.len(), |at| format!("{:#x}", header[at]))),
        ("reach", reach),
        ("heap", sizes.get(Limit::Memory).to_string()),
        ("stack", sizes.get(Limit::Stack).to_string()),
        ("text", sizes.text().to_string()),
        ("agent", format!("{:#x}", device.name.0)),
        ("most_arguments", number(firmware.actions.iter().map(Method::arity).max().unwrap_or(0))),
        ("sensors", number(sensors.len())),
        ("sensor_words", number(firmware.sensor_words())),
        ("readings", number(firmware.reading_count())),
        ("predicate", predicate.to_owned()),
        ("predicates", of_sensors(&|_, sensor| sensor.port.predicate.to_string())),
        ("own", of_sensors(&|_, sensor| is_own(sensor).to_string())),
        ("has_own", sensors.iter().any(is_own).to_string()),
        ("shapes", of_sensors(&shape)),
        ("files", files),
        ("lines", lines),
    ];
    fill(include_str!("../templates/program.rs.in"), firmware, &holes)
}

/// The names of the files, and the address, file and line at which each line's code starts.
fn lines(Firmware { build, .. }: &Firmware) -> (String, String) {
    let files = Vec::from_iter(build.sources.iter());
    let mut lines = Vec::from_iter(build.debug.stretches().iter().map(|&(address, location)| {
        let file = location.and_then(|at| files.iter().position(|(file, _)| *file == at.file)?.try_into().ok());
        let line = location.map_or(0, |at| build.sources.line(at));
        (address, file.unwrap_or(u16::MAX), u16::try_from(line).unwrap_or(u16::MAX))
    }));
    lines.dedup_by_key(|&mut (_, file, line)| (file, line));
    let name = |at: usize| format!("c{:?}", files[at].1.path.file_name().unwrap_or_default().to_string_lossy());
    (listed(files.len(), name), listed(lines.len(), |at| format!("{:?}", lines[at])))
}
