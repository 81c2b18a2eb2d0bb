//! A path of a search, as the moves that make it.

use conatus_system::explore::{Expansion, Move, Mover};

use crate::search::Search;
use crate::store::Node;

/// A run that shows why a query holds or fails.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// From the start.
    pub moves: Vec<Move>,
    /// Where the moves begin that repeat for ever, if the run is endless. With none after it, nothing happens any more.
    pub loop_start: Option<usize>,
    /// Whether nothing has to happen after the last move.
    pub is_quiet: bool,
}

impl Search<'_> {
    /// The best way to a node, and then these steps.
    pub(crate) fn trace(&self, node: Node, then: &[(Mover, Node)]) -> Trace {
        let (path, mut trace) = (self.frontier.path_to(node), Trace::default());
        let (mut expansion, mut state) = (Expansion::with_moves(), None);
        self.space.expand(state, &mut expansion);
        let steps = path.iter().map(|&node| (None, node)).chain(then.iter().map(|&(mover, node)| (Some(mover), node)));
        for (mover, node) in steps {
            if mover.is_some() && trace.loop_start.is_none() {
                trace.loop_start = Some(trace.moves.len());
            }
            state = Some(self.store.key(node).state);
            let steps = expansion.steps().enumerate();
            let fitting =
                steps.filter(|(_, (step, next))| Some(*next) == state && mover.is_none_or(|mover| mover == step.mover));
            let best = fitting.min_by_key(|(_, (step, _))| (self.settings.objective.cost(*step), step.acts));
            trace.moves.extend(best.into_iter().flat_map(|(number, _)| expansion.moves_of(number)).cloned());
            self.space.expand(state, &mut expansion);
        }
        trace.is_quiet = expansion.steps().any(|(step, _)| step.mover == Mover::Nobody);
        trace
    }
}
