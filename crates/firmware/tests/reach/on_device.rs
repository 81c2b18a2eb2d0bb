use conatus_compiler::Port;

use crate::device::{Board, Call, Device, Message, Overflow, Place, Progress, Reading, Term, Ticket, Value, Wake};
use crate::scene::{Scene, TURNS};

struct Wired<'a>(&'a mut Scene, &'a [Port]);

fn show(term: Term<'_>) -> String {
    let parts = Vec::from_iter(term.parts().map(show)).join(",");
    let own = term.real().map(|number| number.to_string()).or(term.string().map(|text| format!("{text:?}")));
    format!("{}({parts})", own.as_deref().or(term.name()).unwrap_or_default())
}

impl Board for Wired<'_> {
    fn act(&mut self, functor: u32, arity: usize, call: Call<'_>, ticket: Ticket) -> Progress {
        let port = self.1.iter().find(|port| (port.functor.0, port.signature.arity) == (functor, arity));
        let arguments = Vec::from_iter((0..arity).map(|index| show(call.argument(index)))).join(",");
        (0..arity).map(|index| call.argument(index)).filter(|term| term.is_free()).for_each(|term| term.answer(7));
        let name = &port.expect("the board has a method for each action").signature.name;
        self.0.act(format!("{name}({arguments})"), ticket.0).map_or(Progress::Later, Progress::from)
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.0.cancel(ticket.0);
    }

    fn now(&mut self) -> u64 {
        self.0.now
    }

    fn random(&mut self) -> u32 {
        self.0.random()
    }

    fn print(&mut self, text: &str, _: bool) {
        self.0.log.push(text.to_owned());
    }

    fn send(&mut self, message: Message<'_>) -> bool {
        self.0.log.push(format!("{:?} {} {}", message.receiver, message.performative, show(message.content)));
        true
    }

    fn overflowed(&mut self, what: Overflow) {
        self.0.overflows.push(format!("overflow {what:?}"));
    }

    fn failed(&mut self, _: Place) {
        self.0.log.push("Failure".into());
    }

    fn warned(&mut self, _: Place) {
        self.0.log.push("Warning".into());
    }
}

pub(crate) fn run(mut scene: Scene, actions: &[Port], mail: &[(&str, &str)]) -> Vec<String> {
    let mut device = Box::new(Device::UNBORN);
    for &(performative, name) in mail {
        device.receive(["hub", performative], &Value::Structure(name, &[Value::Integer(1)]), [None; 2]).unwrap();
    }
    for _ in 0..TURNS {
        scene.change().into_iter().for_each(|(ticket, has_succeeded)| device.finish(Ticket(ticket), has_succeeded));
        for (sensor, (port, reading)) in scene.sensors.iter().zip(&scene.readings).enumerate() {
            let readings = reading.map(|value| vec![Reading::Integer(value); port.signature.arity]);
            device.set(sensor, readings.is_some(), &readings.unwrap_or_default());
        }
        let wake = device.step(&mut Wired(&mut scene, actions));
        let goes_on = scene.spend(device.fuel_used());
        match wake {
            _ if !goes_on => break,
            Wake::Now => {}
            Wake::At(deadline) => scene.rest(Some(deadline)),
            Wake::OnInput => scene.rest(None),
            Wake::Stopped => break,
            Wake::Stuck => return [scene.log, vec!["stuck".into()]].concat(),
        }
    }
    scene.log
}
