//! An explanation as text: an argument a line, and its defeaters indented below it.

use std::io::{self, Write};

use crate::defeasible::{Attack, Defeat, Node, Reply};

/// Beyond this depth lines are numbered and no longer indented, as the text would grow with its square.
const DEEPEST_INDENT: usize = 32;

pub(super) const PRUNED: &str = "pruned: each argument is shown up to its first undefeated defeater";

pub(super) fn mark(node: &Node) -> &'static str {
    if node.is_defeated { "[D]" } else { "[U]" }
}

pub(super) fn attack(Attack { kind, at }: &Attack) -> String {
    match kind {
        Defeat::Proper => format!("proper defeater at {at}"),
        Defeat::Blocking => format!("blocking defeater at {at}"),
        Defeat::Assumption => format!("proper defeater at not {at}"),
    }
}

pub(super) fn conflicts(reply: &Reply) -> String {
    format!("in conflict: {}", reply.conflicts.iter().map(|facts| facts.join(" and ")).collect::<Vec<_>>().join("; "))
}

pub(super) fn write(reply: &Reply, output: &mut impl Write) -> io::Result<()> {
    if !reply.conflicts.is_empty() {
        writeln!(output, "  {}", conflicts(reply))?;
    }
    if reply.set_aside.iter().any(|facts| !facts.is_empty()) {
        writeln!(output, "  set aside: {}", reply.set_aside.concat().join(", "))?;
    }
    for tree in &reply.trees {
        let mut depths = Vec::new();
        for node in &tree.nodes {
            let depth = node.parent.map_or(1, |parent| depths[parent] + 1);
            depths.push(depth);
            let level = if depth > DEEPEST_INDENT { format!("{depth}: ") } else { String::new() };
            write!(output, "{}{level}{} {}", "  ".repeat(depth.min(DEEPEST_INDENT)), mark(node), node.claim)?;
            node.attack.iter().try_for_each(|it| write!(output, ", {}", attack(it)))?;
            match node.rules.is_empty() {
                true => writeln!(output, ": in the strict part")?,
                false => writeln!(output, ": {}.", node.rules.join(". "))?,
            }
        }
    }
    if reply.trees.iter().any(|tree| tree.is_pruned) { writeln!(output, "  {PRUNED}") } else { Ok(()) }
}
