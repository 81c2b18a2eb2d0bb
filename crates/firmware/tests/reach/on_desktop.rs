use conatus_compiler::{Build, Signature};
use conatus_engine::image::{Action, Limit};
use conatus_engine::{
    ActionId, Agent, Growing, Host, Message, Mishap, Moment, Needs, Outcome, Parcel, Parts, Result, Shape, Terms, Turn,
    Word,
};

use crate::scene::{Scene, TURNS};

struct Desktop {
    scene: Scene,
    name: String,
    own_mail: Vec<conatus_engine::Package>,
    has_stopped: bool,
}

fn show(terms: &mut Terms<Growing>, term: Word) -> String {
    let mut term = terms.resolve(term).unwrap();
    let (core, shape) = (terms.core(term), terms.shape(term));
    let own = match shape {
        Shape::Number(number) => number.real().to_string(),
        Shape::String => format!("{:?}", terms.text_of(term)),
        Shape::Literal => terms.text_of(terms.functor(core)).to_owned(),
        _ => String::new(),
    };
    let mut parts = terms.arguments(core).to_vec();
    parts.extend(std::iter::from_fn(|| terms.next_item(&mut term)));
    format!("{own}({})", Vec::from_iter(parts.into_iter().map(|part| show(terms, part))).join(","))
}

fn outcome(has_succeeded: bool) -> Outcome {
    if has_succeeded { Outcome::Succeeded } else { Outcome::Failed(Word::NO_TEXT) }
}

impl Host<Growing> for Desktop {
    fn now(&mut self) -> u64 {
        self.scene.now
    }

    fn act(&mut self, terms: &mut Terms<Growing>, action: Word, id: ActionId) -> Outcome {
        let result = self.scene.act(show(terms, action), if self.scene.has_late_actions { id.0 } else { 0 });
        for argument in terms.arguments(terms.core(action)).to_vec().into_iter().filter(|_| result != Some(false)) {
            if terms.resolve(argument).unwrap().is_variable() {
                terms.unify(argument, Word::int(7)).unwrap();
            }
        }
        result.map_or(Outcome::Pending, outcome)
    }

    fn puts_off(&mut self, _: Option<Action>) -> bool {
        true
    }

    fn moment(&mut self, agent: &mut Agent<Growing>, _: Moment) {
        agent.beliefs().unwrap();
    }

    fn cancel(&mut self, id: ActionId) {
        self.scene.cancel(id.0);
    }

    fn overflowed(&mut self, limit: Limit) {
        self.scene.overflows.push(format!("overflow {limit:?}"));
    }

    fn print(&mut self, text: &str, _: bool) {
        self.scene.log.push(text.to_owned());
    }

    fn mishap(&mut self, mishap: Mishap, _: u32) {
        self.scene.log.push(format!("{mishap:?}"));
    }

    fn send(&mut self, receiver: Option<&[u8]>, message: Parcel<'_>) -> bool {
        let is_own = receiver == Some(self.name.as_bytes());
        self.own_mail.extend(is_own.then(|| conatus_engine::Package::new(message)));
        is_own
    }

    fn forward(&mut self, terms: &mut Terms<Growing>, receiver: Option<Word>, message: Message) -> Result<bool> {
        let receiver = receiver.map(|name| terms.text_of(name).to_owned());
        let content = show(terms, message.content);
        self.scene.log.push(format!("{receiver:?} {} {content}", terms.text_of(message.performative)));
        Ok(true)
    }

    fn random(&mut self) -> Result<f64> {
        Ok(f64::from(self.scene.random()) / 4294967296.0)
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        Ok((self.random()? * f64::from(count)) as u32)
    }

    fn serve(&mut self, _: &mut Agent<Growing>, action: Action, _: Word) -> Result<bool> {
        self.has_stopped = action == Action::StopMas;
        Ok(true)
    }
}

fn literal(terms: &mut Terms<Growing>, Signature { name, negated, arity }: &Signature, value: i32) -> Word {
    let functor = terms.atom(name).unwrap();
    let core = terms.structure(functor, &vec![Word::int(value); *arity]).unwrap();
    terms.literal(Parts { negated: *negated, ..Parts::plain(core) }).unwrap()
}

/// How a host runs the engine. None may change what an agent does, or what that costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Plain,
    /// As the checker does.
    Traced,
    /// As the checker does for `--bounds`, with a collection after each turn.
    Measured,
    /// As the inspector does.
    Followed,
    /// As another thread does.
    Ahead,
}

/// What an agent does and spends in each turn, and what it needs if it is measured.
pub(crate) fn run(scene: Scene, build: &Build, mail: &[(&str, &str)], mode: Mode) -> (Vec<String>, Needs) {
    let mut needs = Needs::default();
    let name = build.entries[0].names().next().unwrap();
    let mut agent = Agent::<Growing>::new(build.image.clone(), 0, &name).unwrap();
    match mode {
        Mode::Traced => agent.trace(),
        Mode::Measured => agent.measure(),
        Mode::Followed => agent.follow(true),
        Mode::Plain | Mode::Ahead => {}
    }
    let (mut told, mut host) =
        (scene.readings.clone(), Desktop { scene, name, own_mail: Vec::new(), has_stopped: false });
    for &(performative, name) in mail {
        let content = literal(agent.terms(), &Signature { name: name.into(), negated: false, arity: 1 }, 1);
        let [sender, performative] = ["hub", performative].map(|text| agent.terms().atom(text).unwrap());
        agent.deliver_from(sender, performative, content).unwrap();
    }
    for _ in 0..TURNS {
        host.scene
            .change()
            .into_iter()
            .for_each(|(id, has_succeeded)| agent.finish_action(ActionId(id), outcome(has_succeeded)));
        let said = host.scene.readings.clone();
        for (view, is_present) in [(&told, false), (&said, true)] {
            for (sensor, port) in host.scene.sensors.iter().enumerate().filter(|&(at, _)| told[at] != said[at]) {
                let Some(value) = view[sensor] else { continue };
                let percept = literal(agent.terms(), &port.signature, value);
                if is_present { agent.perceive_in_order(percept) } else { agent.withdraw_percept(percept, &[]) }
                    .unwrap();
            }
        }
        told = said;
        let turn = match mode {
            Mode::Ahead => {
                agent.turn_ahead(&mut host).unwrap().unwrap_or_else(|| agent.finish_turn(&mut host).unwrap())
            }
            _ => agent.turn(&mut host).unwrap(),
        };
        let goes_on = host.scene.spend(agent.fuel_used());
        host.own_mail.drain(..).for_each(|message| agent.deliver(message.parcel()).unwrap());
        if mode == Mode::Measured {
            needs = needs.max(agent.take_needs().unwrap());
            agent.compact().unwrap();
        }
        match turn {
            _ if host.has_stopped || !goes_on => break,

            Turn::Idle if !agent.has_work() => host.scene.rest(agent.next_deadline()),
            Turn::Idle | Turn::Busy | Turn::OutOfFuel => {}
        }
    }
    (host.scene.log, needs)
}
