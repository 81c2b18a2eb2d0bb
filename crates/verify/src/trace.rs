//! A path of a search, as the moves that make it.

use conatus_system::explore::{Expansion, Move, Mover, Step};

use crate::automaton::Target;
use crate::graph::Label;
use crate::search::Search;
use crate::store::{Key, Node};

/// A run that shows why a query holds or fails.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// From the start.
    pub moves: Vec<Move>,
    /// Where the moves begin that repeat for ever, if the run is endless. With none after it, nothing happens any more.
    pub loop_start: Option<usize>,
    /// Whether nothing has to happen after the last move.
    pub is_quiet: bool,
    /// Whether the query sees what agents believe in the course of a turn.
    pub has_glimpses: bool,
}

impl Search<'_> {
    /// The best way to a node, and then these steps.
    pub(crate) fn trace(&self, node: Node, then: &[(Label, Node)]) -> Trace {
        let (path, mut trace) = (self.frontier.path_to(node), Trace::default());
        let (mut expansion, mut targets) = (Expansion::with_moves(), vec![Target::START]);
        self.space.expand(None, false, &mut expansion);
        let steps = path.iter().map(|&node| (None, node)).chain(then.iter().map(|&(label, node)| (Some(label), node)));
        for (label, node) in steps {
            if label.is_some() && trace.loop_start.is_none() {
                trace.loop_start = Some(trace.moves.len());
            }
            let Key { state, stage, has_overrun } = self.store.key(node);
            let fits = |step: Step| {
                let through = |&first: &Target| self.automaton.targets_through(first, expansion.glimpses(step));
                let is_it = |to: Target| {
                    to.stage == stage
                        && label.is_none_or(|label| label == Label { mover: step.mover, put_off: to.put_off })
                };
                targets.iter().flat_map(through).any(is_it)
            };
            let fitting = expansion.steps().enumerate().filter(|&(_, (step, next))| next == state && fits(step));
            let best = fitting.min_by_key(|(_, (step, _))| (self.settings.objective.cost(*step), step.acts));
            trace.moves.extend(best.into_iter().flat_map(|(number, _)| expansion.moves_of(number)).cloned());
            self.space.expand(Some(state), has_overrun || self.overrun.contains(&node), &mut expansion);
            targets = self.automaton.targets_from(stage, expansion.truths);
        }
        trace.has_glimpses = self.space.tells_minds();
        trace.is_quiet = expansion.steps().any(|(step, _)| step.mover == Mover::Nobody);
        trace
    }
}
