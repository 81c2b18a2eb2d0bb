//! The Rust interface of an agent: its traits, and the type that holds it.

use crate::names::Method;
use crate::{Firmware, each, fill, listed};

/// The parameters of an action after `self`, and what it gives.
pub(crate) fn action_signature(action: &Method) -> String {
    let arguments = each(1..=action.arity(), |number| format!(", argument_{number}: Term<'_>"));
    let rest = if action.is_late { ", ticket: Ticket) -> Progress" } else { ") -> bool" };
    format!("fn {}(&mut self{arguments}{rest}", action.in_rust())
}

/// What a sensor says.
fn reading_type(sensor: &Method) -> String {
    match sensor.arity() {
        0 => "bool".to_owned(),
        arity => format!("Option<[Reading; {arity}]>"),
    }
}

pub(crate) fn sensor_signature(sensor: &Method) -> String {
    format!("fn {}(&mut self) -> {}", sensor.in_rust(), reading_type(sensor))
}

fn declaration(method: &Method, signature: fn(&Method) -> String) -> String {
    format!("    /// `{}`\n    {};\n", method.comment(), signature(method))
}

fn dispatch(action: &Method) -> String {
    let arguments = each(0..action.arity(), |index| format!(", call.argument({index})"));
    let (functor, ticket) = (action.port.functor.0, if action.is_late { ", ticket" } else { "" });
    let call = format!("Actions::{}(self.0{arguments}{ticket})", action.in_rust());
    format!("            ({functor:#x}, {}) => {call}.into(),\n", action.arity())
}

fn poll(firmware: &Firmware) -> String {
    let words = each(0..firmware.sensor_words(), |word| {
        let flags = || firmware.flags().filter(move |(number, _)| number / 32 == word);
        let mask: u32 = flags().map(|(number, _)| 1 << (number % 32)).sum();
        let reads = each(flags(), |(number, sensor)| {
            format!("\n            | u32::from(Sensors::{}(board)) << {}", sensor.in_rust(), number % 32)
        });
        format!("        let flags = 0{reads};\n        self.0.set_flags({word}, {mask:#x}, flags);\n")
    });
    words
        + &each(firmware.gauges(), |(_, it)| {
            format!("        self.set_{}(Sensors::{}(board));\n", it.name, it.in_rust())
        })
}

fn setter((number, sensor): (usize, &Method)) -> String {
    format!(
        "
    /// Sets `{}`. With `None`, the agent perceives no such fact.
    pub fn set_{}(&mut self, readings: {}) {{
        self.0.set({number}, readings.is_some(), readings.as_ref().map_or(&[], |readings| readings));
    }}
",
        sensor.comment(),
        sensor.name,
        reading_type(sensor)
    )
}

pub(crate) fn source(firmware: &Firmware) -> String {
    let flags = Vec::from_iter(firmware.flags());
    let holes = [
        ("actions", each(&firmware.actions, |action| declaration(action, action_signature))),
        ("sensors", each(&firmware.sensors, |sensor| declaration(sensor, sensor_signature))),
        (
            "flags",
            each(&flags, |(number, it)| format!("    /// `{}`\n    {} = {number},\n", it.comment(), it.variant())),
        ),
        ("all_flags", listed(flags.len(), |at| format!("Flag::{}", flags[at].1.variant()))),
        ("dispatch", each(&firmware.actions, dispatch)),
        ("poll", poll(firmware)),
        ("setters", each(firmware.gauges(), setter)),
    ];
    fill(include_str!("../templates/agent.rs.in"), firmware, &holes)
}
