//! A graph as instructions: a table of its arcs, and then the code of each transition.

use conatus_engine::image::Op;
use conatus_syntax::ast::Transition;

use super::{Assembler, Label};
use crate::net::Net;

impl Assembler<'_> {
    pub(super) fn graph(&mut self, transitions: &[Transition], next: Label) {
        let net = Net::new(transitions);
        net.problems().into_iter().for_each(|problem| self.pool.report(self.origin.file, problem));
        let (base, end) = (self.code.len(), self.label());
        let labels: Vec<_> =
            transitions.iter().map(|transition| (self.entry(&transition.body, end), self.label())).collect();
        self.op(Op::Graph, transitions.len() as u32);
        self.code.push(net.states.len() as u32);
        labels.iter().flat_map(|&(entry, arcs)| [entry, arcs]).for_each(|label| self.distance(base, label));
        let loops = net.loop_arcs();
        for (transition, (arcs, &(_, label))) in net.arcs.iter().zip(&labels).enumerate() {
            self.place(label);
            let outputs =
                arcs.outputs.iter().map(|&state| state << 1 | usize::from(loops.contains(&(transition, state))));
            let counts = [arcs.inputs.len(), arcs.outputs.len()].into_iter();
            self.code.extend(counts.chain(arcs.inputs.iter().copied()).chain(outputs).map(|number| number as u32));
        }
        self.op_to(Op::Next, next);
        transitions
            .iter()
            .zip(labels)
            .for_each(|(transition, (entry, _))| self.block(&transition.body, Some(entry), end));
        self.place(end);
        self.op(Op::Arrive, 0);
    }
}
