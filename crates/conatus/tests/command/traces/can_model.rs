//! CAN by its own small-step rules, with nothing of the engine, of graphs or of the translation.
//!
//! It is eager: a step that cannot run may be scheduled, and then fails its plan at once.

use std::collections::{BTreeSet, HashSet};

use super::libraries::{ACTIONS, Beliefs, Body, Library, Literal};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Program {
    Done,
    Failed,
    /// Its only step is to fail.
    Doomed,
    Action(usize),
    /// The plans not yet tried, and what is left of the one that is being tried.
    Event(Vec<usize>, Option<Box<Program>>),
    Sequence(Box<[Program; 2]>),
    Parallel(Box<[Program; 2]>),
    /// Success, event and failure; and once it is adopted, what is left of this round.
    Goal(Literal, usize, Literal, Option<Box<Program>>),
}

/// The action if there is one, the beliefs afterwards, and what is left to do.
type Step = (Option<&'static str>, Beliefs, Program);

impl Library {
    fn event(&self, event: usize) -> Program {
        Program::Event((0..self.plans.len()).filter(|&plan| self.plans[plan].event == event).collect(), None)
    }

    fn program(&self, body: &Body) -> Program {
        let both = |parts: &[Body; 2]| Box::new(parts.each_ref().map(|part| self.program(part)));
        match body {
            Body::Action(action) => Program::Action(*action),
            Body::Event(event) => self.event(*event),
            Body::Sequence(parts) => Program::Sequence(both(parts)),
            Body::Parallel(parts) => Program::Parallel(both(parts)),
            Body::Goal(success, event, failure) => Program::Goal(*success, *event, *failure, None),
            Body::Prs(text) => unreachable!("`{text}` is not CAN"),
        }
    }

    fn steps(&self, program: &Program, beliefs: Beliefs) -> Vec<Step> {
        let inside = |part: &Program, wrap: &dyn Fn(Program) -> Program| {
            Vec::from_iter(
                self.steps(part, beliefs).into_iter().map(|(action, after, rest)| (action, after, wrap(rest))),
            )
        };
        let steps = match program {
            Program::Done | Program::Failed | Program::Doomed => Vec::new(),
            Program::Action(action) => {
                let action = &ACTIONS[*action];
                Vec::from_iter(action.apply(beliefs).map(|after| (Some(action.name), after, Program::Done)))
            }
            Program::Event(untried, Some(body)) => {
                inside(body, &|rest| Program::Event(untried.clone(), Some(rest.into())))
            }
            Program::Event(untried, None) => {
                let applies = |&&plan: &&usize| self.plans[plan].context.is_none_or(|context| context.holds(beliefs));
                let select = |&plan: &usize| {
                    let others = untried.iter().copied().filter(|&other| other != plan).collect();
                    (None, beliefs, Program::Event(others, Some(self.program(&self.plans[plan].body).into())))
                };
                untried.iter().filter(applies).map(select).collect()
            }
            Program::Sequence(parts) => inside(&parts[0], &|rest| Program::Sequence([rest, parts[1].clone()].into())),
            Program::Parallel(parts) => [
                inside(&parts[0], &|rest| Program::Parallel([rest, parts[1].clone()].into())),
                inside(&parts[1], &|rest| Program::Parallel([parts[0].clone(), rest].into())),
            ]
            .concat(),
            Program::Goal(success, event, failure, round) => {
                let wrap = |rest: Program| Program::Goal(*success, *event, *failure, Some(rest.into()));
                round
                    .as_ref()
                    .map_or_else(|| vec![(None, beliefs, wrap(self.event(*event)))], |round| inside(round, &wrap))
            }
        };
        if steps.is_empty() { vec![(None, beliefs, Program::Failed)] } else { steps }
    }

    /// Passes success and failure upward.
    fn settle(&self, program: Program, beliefs: Beliefs) -> Program {
        let pair = |parts: [Program; 2], join: fn(_) -> Program| match parts.map(|part| self.settle(part, beliefs)) {
            [Program::Failed, _] | [_, Program::Failed] => Program::Failed,
            [Program::Done, rest] | [rest, Program::Done] => rest,
            parts => join(Box::new(parts)),
        };
        match program {
            Program::Event(untried, Some(body)) => match self.settle(*body, beliefs) {
                Program::Done => Program::Done,
                Program::Failed => Program::Event(untried, None),
                rest => Program::Event(untried, Some(rest.into())),
            },
            Program::Sequence(parts) => pair(*parts, Program::Sequence),
            Program::Parallel(parts) => pair(*parts, Program::Parallel),
            Program::Goal(success, _, _, Some(_)) if success.holds(beliefs) => Program::Done,
            Program::Goal(_, _, failure, Some(_)) if failure.holds(beliefs) => Program::Doomed,
            Program::Goal(success, event, failure, Some(round)) => {
                let rest =
                    Some(self.settle(*round, beliefs)).filter(|rest| !matches!(rest, Program::Done | Program::Failed));
                Program::Goal(success, event, failure, Some(rest.unwrap_or_else(|| self.event(event)).into()))
            }
            program => program,
        }
    }

    /// The lines that `conatus traces --bound` must print.
    pub(super) fn can_traces(&self, bound: usize) -> BTreeSet<String> {
        let mut pending = vec![(Vec::new(), self.beliefs, self.event(0))];
        let (mut seen, mut lines) = (HashSet::new(), BTreeSet::new());
        while let Some((trace, beliefs, program)) = pending.pop() {
            let mut list = |end| _ = lines.insert([&[end], &trace[..]].concat().join(" "));
            match program {
                Program::Done => list("ok:"),
                Program::Failed => list("fail:"),
                _ => {
                    for (action, after, rest) in self.steps(&program, beliefs) {
                        let next =
                            (Vec::from_iter(trace.iter().copied().chain(action)), after, self.settle(rest, after));
                        if next.0.len() > bound {
                            list("cut:");
                        } else if seen.insert(next.clone()) {
                            pending.push(next);
                        }
                    }
                }
            }
        }
        // Where every run goes on to loop without an action, the actions so far have a line of their own.
        let traces = BTreeSet::from_iter(seen.into_iter().map(|(trace, ..)| trace));
        for trace in traces.iter().filter(|trace| !trace.is_empty()) {
            let is_listed =
                ["ok:", "fail:", "cut:"].iter().any(|end| lines.contains(&format!("{end} {}", trace.join(" "))));
            if !is_listed && !traces.iter().any(|other| other.len() > trace.len() && other.starts_with(trace)) {
                lines.insert(format!("stuck: {}", trace.join(" ")));
            }
        }
        lines
    }
}
