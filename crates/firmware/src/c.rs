//! The C interface of an agent: its header, and the crate of its static library.

use crate::names::Method;
use crate::{Firmware, each, fill, listed, rust};

fn action_prototype(name: &str, action: &Method) -> String {
    let arguments = (1..=action.arity()).map(|number| format!("conatus_term argument_{number}"));
    let parameters = Vec::from_iter(arguments.chain(action.is_late.then(|| "conatus_ticket ticket".to_owned())));
    let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    let result = if action.is_late { "conatus_progress" } else { "bool" };
    format!("{result} {name}_action_{}({parameters}); // {}\n", action.name, action.comment())
}

fn sensor_prototype(name: &str, sensor: &Method) -> String {
    let parameter = match sensor.arity() {
        0 => "void".to_owned(),
        arity => format!("conatus_value readings[{arity}]"),
    };
    format!("bool {name}_sensor_{}({parameter}); // {}\n", sensor.name, sensor.comment())
}

pub(crate) fn header(firmware: &Firmware) -> String {
    let name = &firmware.name;
    let flag =
        |(number, sensor): (usize, &Method)| format!("  {name}_flag_{} = {number},\n", sensor.name).to_uppercase();
    let setter = |(_, sensor): (usize, &Method)| {
        format!("void {name}_set_{}(const conatus_value *readings); // {}\n", sensor.name, sensor.comment())
    };
    let holes = [
        ("actions", each(&firmware.actions, |action| action_prototype(name, action))),
        ("sensors", each(&firmware.sensors, |sensor| sensor_prototype(name, sensor))),
        ("flags", each(firmware.flags(), flag)),
        ("setters", each(firmware.gauges(), setter)),
    ];
    fill(include_str!("../templates/agent.h.in"), firmware, &holes)
}

fn action_method(name: &str, action: &Method) -> String {
    let symbol = format!("{name}_action_{}", action.name);
    let (types, arguments) = (
        listed(action.arity(), |_| "_: Term<'_>".to_owned()),
        listed(action.arity(), |at| format!("argument_{}", at + 1)),
    );
    let comma = if action.arity() > 0 { ", " } else { "" };
    let (declaration, call) = match action.is_late {
        true => (format!("{types}{comma}_: Ticket) -> u8"), format!("progress({symbol}({arguments}{comma}ticket))")),
        false => (format!("{types}) -> bool"), format!("{symbol}({arguments})")),
    };
    method(&rust::action_signature(action), &format!("{symbol}({declaration}"), &call)
}

fn sensor_method(name: &str, sensor: &Method) -> String {
    let symbol = format!("{name}_sensor_{}", sensor.name);
    let (declaration, call) = match sensor.arity() {
        0 => ("", format!("{symbol}()")),
        _ => ("_: *mut ForeignValue", format!("read({symbol})")),
    };
    method(&rust::sensor_signature(sensor), &format!("{symbol}({declaration}) -> bool"), &call)
}

fn method(signature: &str, declaration: &str, call: &str) -> String {
    format!(
        "    {signature} {{\n        unsafe extern \"C\" {{\n            safe fn {declaration};\n        }}\n        {call}\n    }}\n"
    )
}

pub(crate) fn library(firmware: &Firmware) -> String {
    let name = &firmware.name;
    let setter = |(_, sensor): (usize, &Method)| {
        format!(
            "#[unsafe(no_mangle)]\nextern \"C\" fn {name}_set_{own}(values: Option<&[ForeignValue; {}]>) {{\n    \
             agent().set_{own}(values.and_then(readings));\n}}\n\n",
            sensor.arity(),
            own = sensor.name
        )
    };
    let holes = [
        ("actions", each(&firmware.actions, |action| action_method(name, action))),
        ("sensors", each(&firmware.sensors, |sensor| sensor_method(name, sensor))),
        ("setters", each(firmware.gauges(), setter)),
        (
            "is_flag",
            format!(
                "flag < {}{}",
                firmware.sensors.len(),
                each(firmware.gauges(), |(number, _)| format!(" && flag != {number}"))
            ),
        ),
    ];
    fill(include_str!("../templates/library.rs.in"), firmware, &holes)
}
