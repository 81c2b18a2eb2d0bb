//! Seeded random plan libraries without recursion, and their text as CAN and as AgentSpeak.

use crate::support::Random;

/// A bit for each of [`BELIEFS`].
pub(super) type Beliefs = u8;

/// Actions change the first two, and only `+r` and `-r` change the last.
pub(super) const BELIEFS: [&str; 3] = ["p", "q", "r"];
pub(super) const GOALS: [&str; 4] = ["g", "h", "i", "j"];

/// A belief by its number, and whether it is to be there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Literal(pub(super) usize, pub(super) bool);

impl Literal {
    pub(super) fn holds(self, beliefs: Beliefs) -> bool {
        ((beliefs >> self.0) & 1 == 1) == self.1
    }

    fn text(self) -> String {
        format!("{}{}", if self.1 { "" } else { "not " }, BELIEFS[self.0])
    }
}

fn condition(literal: Option<Literal>) -> String {
    literal.map_or("true".to_owned(), Literal::text)
}

pub(super) struct Action {
    pub(super) name: &'static str,
    pub(super) precondition: Option<Literal>,
    effect: Literal,
}

impl Action {
    /// The beliefs after it, if it can be done.
    pub(super) fn apply(&self, beliefs: Beliefs) -> Option<Beliefs> {
        let Literal(belief, is_added) = self.effect;
        let after = (beliefs & !(1 << belief)) | (u8::from(is_added) << belief);
        self.precondition.is_none_or(|literal| literal.holds(beliefs)).then_some(after)
    }
}

pub(super) const ACTIONS: [Action; 4] = [
    Action { name: "a", precondition: None, effect: Literal(1, true) },
    Action { name: "b", precondition: Some(Literal(1, true)), effect: Literal(0, false) },
    Action { name: "c", precondition: Some(Literal(0, true)), effect: Literal(1, false) },
    Action { name: "d", precondition: None, effect: Literal(0, true) },
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Body {
    Action(usize),
    Event(usize),
    Sequence(Box<[Body; 2]>),
    Parallel(Box<[Body; 2]>),
    /// CAN's `goal(success, event, failure)`.
    Goal(Literal, usize, Literal),
    /// What only PRS has, as AgentSpeak.
    Prs(String),
}

impl Body {
    fn can(&self) -> String {
        match self {
            Body::Action(action) => ACTIONS[*action].name.to_owned(),
            Body::Event(event) => GOALS[*event].to_owned(),
            Body::Sequence(parts) => format!("{}; {}", parts[0].can(), parts[1].can()),
            Body::Parallel(parts) => format!("({} || {})", parts[0].can(), parts[1].can()),
            Body::Goal(success, event, failure) => {
                format!("goal({}, {}, {})", success.text(), GOALS[*event], failure.text())
            }
            Body::Prs(text) => unreachable!("`{text}` is not CAN"),
        }
    }

    fn agentspeak(&self) -> String {
        match self {
            Body::Action(action) => ACTIONS[*action].name.to_owned(),
            Body::Event(event) => format!("!{}", GOALS[*event]),
            Body::Sequence(parts) => format!("{}; {}", parts[0].agentspeak(), parts[1].agentspeak()),
            Body::Parallel(parts) => {
                let [left, right] = parts.each_ref().map(Body::agentspeak);
                format!("graph {{ s -> l, r : true; l -> x : {{ {left} }}; r -> y : {{ {right} }}; x, y -> f : true }}")
            }
            Body::Goal(..) => unreachable!("only CAN has `goal`"),
            Body::Prs(text) => text.clone(),
        }
    }
}

pub(super) struct Plan {
    pub(super) event: usize,
    pub(super) context: Option<Literal>,
    achieves: Option<Literal>,
    pub(super) body: Body,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Can,
    Prs,
}

/// Its one external event is the first of [`GOALS`].
pub(super) struct Library {
    pub(super) beliefs: Beliefs,
    pub(super) plans: Vec<Plan>,
}

struct Generator(Random, Language);

impl Generator {
    fn literal(&mut self, beliefs: usize) -> Literal {
        Literal(self.0.below(beliefs), self.0.below(2) == 0)
    }

    /// A body of so many steps, which posts only events after `event`.
    fn body(&mut self, event: usize, size: usize) -> Body {
        if size > 1 {
            let first = 1 + self.0.below(size - 1);
            let parts = Box::new([self.body(event, first), self.body(event, size - first)]);
            return match self.0.below(5) {
                0 | 1 => Body::Parallel(parts),
                2 if self.1 == Language::Prs => {
                    let [one, other] = parts.each_ref().map(Body::agentspeak);
                    Body::Prs(format!("graph {{ s -> f : {{ {one} }}; s -> f : {{ {other} }} }}"))
                }
                _ => Body::Sequence(parts),
            };
        }
        let later = (event < 2).then(|| event + 1 + self.0.below(3 - event));
        let (changed_by_actions, any) = (self.literal(2), self.literal(3));
        match (self.1, self.0.below(10), later) {
            (_, 0..=1, Some(later)) | (Language::Can, 2..=3, Some(later)) => Body::Event(later),
            (Language::Can, 4, Some(later)) => Body::Goal(changed_by_actions, later, self.literal(2)),
            (Language::Prs, 2, Some(later)) => Body::Prs(format!("preserve ({}) {{ !{} }}", any.text(), GOALS[later])),
            (Language::Prs, 3..=5, Some(later)) => {
                Body::Prs(format!("maintain ({}) {{ !{} }}", changed_by_actions.text(), GOALS[later]))
            }
            (Language::Prs, 6, _) => Body::Prs(format!(".wait({})", any.text())),
            (Language::Prs, 7, _) => Body::Prs(if any.1 { "+r" } else { "-r" }.to_owned()),
            _ => Body::Action(self.0.below(ACTIONS.len())),
        }
    }
}

impl Library {
    pub(super) fn random(seed: u64, language: Language) -> Library {
        let (mut generator, mut plans) = (Generator(Random(seed), language), Vec::new());
        for (event, most_steps) in [3, 2, 2, 2].into_iter().enumerate() {
            for _ in 0..=generator.0.below(2) {
                let context = (generator.0.below(3) == 0).then(|| generator.literal(2));
                let size = 1 + generator.0.below(most_steps);
                let body = generator.body(event, size);
                // Mostly what its one action does, so that repairs often succeed.
                let achieves = (language == Language::Prs && event >= 2).then(|| match body {
                    Body::Action(action) => ACTIONS[action].effect,
                    _ => generator.literal(2),
                });
                plans.push(Plan { event, context, achieves, body });
            }
        }
        Library { beliefs: generator.0.below(4) as Beliefs, plans }
    }

    fn believed(&self) -> impl Iterator<Item = &'static str> {
        (0..BELIEFS.len()).filter(|&belief| Literal(belief, true).holds(self.beliefs)).map(|belief| BELIEFS[belief])
    }

    pub(super) fn can(&self) -> String {
        let mut text = format!("// Initial belief bases\n{}\n", Vec::from_iter(self.believed()).join(", "));
        text += "// External events\ng\n// Plan library\n";
        for Plan { event, context, body, .. } in &self.plans {
            text += &format!("{} : {} <- {}.\n", GOALS[*event], condition(*context), body.can());
        }
        text += "// Actions description\n";
        for Action { name, precondition, effect: Literal(belief, is_added) } in ACTIONS {
            let (deleted, added) = if is_added { ("", BELIEFS[belief]) } else { (BELIEFS[belief], "") };
            text += &format!("{name} : {} <- <{{{deleted}}}, {{{added}}}>\n", condition(precondition));
        }
        text
    }

    /// Each action prints its name. There is no initial goal.
    pub(super) fn agentspeak(&self) -> String {
        let mut text =
            format!("{{ retry }}\n{}\n", String::from_iter(self.believed().flat_map(|belief| [belief, ". "])));
        for Plan { event, context, achieves, body } in &self.plans {
            let achieves = achieves.map(|literal| format!(" achieves {}", literal.text())).unwrap_or_default();
            text += &format!("+!{}{achieves} : {} <- {}.\n", GOALS[*event], condition(*context), body.agentspeak());
        }
        for Action { name, precondition, effect: Literal(belief, is_added) } in ACTIONS {
            let (sign, belief) = (if is_added { '+' } else { '-' }, BELIEFS[belief]);
            text += &format!("action {name} : {} <- {sign}{belief}; .print({name}).\n", condition(precondition));
        }
        text
    }
}
