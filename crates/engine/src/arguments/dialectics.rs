//! Dialectical trees, searched depth first along the acceptable argumentation lines.

use bytemuck::{Pod, Zeroable};

use super::attacks::Threat;
use super::records::{Argument, Literal, Rule, mark};
use super::workspace::{Id, Keyed, Reasoner, Stack};
use crate::fault::Result;

/// Where one argument defeats another. It may do so in several ways at once.
#[derive(Clone, Copy)]
pub struct Defeat {
    /// It proves this literal, which the other assumes to be false.
    pub assumption: Option<Id<Literal>>,
    /// It is better than the other's sub-argument for this literal.
    pub proper: Option<Id<Literal>>,
    /// It is neither better nor worse than the other's sub-argument for this literal.
    pub blocking: Option<Id<Literal>>,
}

impl Defeat {
    /// Whether it is a proper defeat.
    pub fn is_proper(&self) -> bool {
        self.assumption.is_some() || self.proper.is_some()
    }
}

/// A move of the search through a tree.
#[derive(Clone, Copy)]
pub enum Visit {
    /// It comes to a root, or to a defeater of the node that it is at.
    Enter(Id<Argument>, Option<Defeat>),
    /// It has marked the node that it is at, and goes back to the parent.
    Leave {
        /// The mark.
        is_defeated: bool,
    },
}

/// Watches a search.
pub trait Visitor {
    /// Whether the search leaves a node at its first undefeated child, and a literal at its first undefeated root.
    fn prunes(&self) -> bool;

    /// Takes note of a move. An error ends the search.
    fn visit(&mut self, reasoner: &Reasoner<'_>, visit: Visit) -> Result<()>;
}

/// Wants only the answer.
impl Visitor for () {
    fn prunes(&self) -> bool {
        true
    }

    fn visit(&mut self, _: &Reasoner<'_>, _: Visit) -> Result<()> {
        Ok(())
    }
}

/// An argument of the line, and how far the search for its defeaters has got.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    argument: Id<Argument>,
    flags: u32,
    /// The height of the trail before the argument joined its side.
    height: u32,
    threat: Id<Threat>,
    /// The argument for the threat's rival that was tried out of turn, and the last that was tried in turn.
    champion: Id<Argument>,
    last: Id<Argument>,
}

impl Node {
    const WORDS: u32 = size_of::<Node>() as u32 / 4;
    const BLOCKS: u32 = 1;
    const HAS_CHILD: u32 = 2;
    const DEFEATED: u32 = 4;
}

impl Reasoner<'_> {
    /// Leaves the instances of a goal that can be derived as the results. Grounding must be done.
    pub fn find_derivable(&mut self, goal: Id<Literal>) -> Result<()> {
        self.truncate(Stack::Results, 0);
        self.for_each_answer(goal, |this, instance| this.push(Stack::Results, instance))
    }

    /// Leaves the warranted instances of a goal as the results. Grounding must be done.
    pub fn find_warranted(&mut self, goal: Id<Literal>) -> Result<()> {
        self.truncate(Stack::Results, 0);
        self.for_each_answer(goal, |this, instance| {
            if this.is_warranted(instance, &mut ())? { this.push(Stack::Results, instance) } else { Ok(()) }
        })
    }

    /// Whether a ground goal, or an instance of an open one, is warranted. Grounding must be done.
    pub fn is_warranted(&mut self, literal: Id<Literal>, visitor: &mut dyn Visitor) -> Result<bool> {
        if self.has(literal, mark::KNOWN) {
            self.spell(literal.0)?;
            let (empty, _) = self.intern(Keyed::Argument)?;
            visitor.visit(self, Visit::Enter(empty, None))?;
            return visitor.visit(self, Visit::Leave { is_defeated: false }).map(|()| true);
        }
        let (mut last, mut is_warranted) = (Id::NONE, false);
        while !(is_warranted && visitor.prunes())
            && let Some(root) = self.argument_after(literal, last)?
        {
            is_warranted |= self.is_undefeated(root, visitor)?;
            last = root;
        }
        Ok(is_warranted)
    }

    fn is_undefeated(&mut self, root: Id<Argument>, visitor: &mut dyn Visitor) -> Result<bool> {
        let mut is_undefeated = self.extend_line(root, None, visitor)?;
        while let Some(node) = self.top::<Node>(Stack::Agenda) {
            let is_settled = self[node].flags & Node::DEFEATED != 0 && visitor.prunes();
            if !is_settled && let Some(attacker) = self.next_attacker(node)? {
                let Node { argument, threat, flags, .. } = self[node];
                if !self.is_repetition(attacker)?
                    && let Some(defeat) = self.defeat(attacker, argument, threat)?
                    && (defeat.is_proper() || flags & Node::BLOCKS == 0)
                {
                    self.extend_line(attacker, Some(defeat), visitor)?;
                }
            } else {
                is_undefeated = self.shorten_line(self[node])?;
                visitor.visit(self, Visit::Leave { is_defeated: !is_undefeated })?;
            }
        }
        Ok(is_undefeated)
    }

    fn next_attacker(&mut self, node: Id<Node>) -> Result<Option<Id<Argument>>> {
        while let Some(Threat { rival, next, .. }) = self[node].threat.get().map(|threat| self[threat]) {
            self.spend(1)?;
            let (Node { champion, last, .. }, case) = (self[node], self.case(rival)?);
            if champion == Id::NONE && last == Id::NONE && self[case].champion != Id::NONE {
                self[node].champion = self[case].champion;
                return Ok(Some(self[case].champion));
            }
            match self.argument_after(rival, last)? {
                Some(attacker) => self[node].last = attacker,
                None => self[node] = Node { threat: next, champion: Id::NONE, last: Id::NONE, ..self[node] },
            }
            if let Some(attacker) = self[node].last.get().filter(|&attacker| attacker != champion) {
                return Ok(Some(attacker));
            }
        }
        Ok(None)
    }

    /// Whether the rules of an argument are among those of one in the line.
    fn is_repetition(&mut self, argument: Id<Argument>) -> Result<bool> {
        self.spend(self.support(argument).len() as u32)?;
        if self.rules(argument).any(|rule| self[rule].count == 1) {
            return Ok(false);
        }
        // Most repetitions answer the argument just before.
        for address in self.span(Stack::Agenda).step_by(Node::WORDS as usize).rev() {
            let earlier = self[Id::<Node>::new(address)].argument;
            self.spend(self.support(earlier).len() as u32)?;
            // Both are sorted.
            let mut theirs = self.rules(earlier);
            if self.rules(argument).all(|rule| theirs.any(|other| other == rule)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The closure of the side whose turn it is.
    fn side(&self) -> u32 {
        mark::SIDES[(self.height(Stack::Agenda) / Node::WORDS % 2) as usize]
    }

    /// Adds an argument to the line if it is concordant with its side, and says whether it is.
    fn extend_line(
        &mut self,
        argument: Id<Argument>,
        defeat: Option<Defeat>,
        visitor: &mut dyn Visitor,
    ) -> Result<bool> {
        let height = self.height(Stack::Trail);
        if !self.assume_argument(argument, self.side())? {
            self.retract(height, self.side());
            return Ok(false);
        }
        for address in self.support(argument) {
            let rule = self.at::<Rule>(address);
            self[rule].count += 2;
        }
        let flags = if defeat.is_some_and(|defeat| defeat.blocking.is_some()) { Node::BLOCKS } else { 0 };
        let threat = self.threats(argument)?;
        self.push(Stack::Agenda, Node { argument, flags, height, threat, ..Node::zeroed() })?;
        visitor.visit(self, Visit::Enter(argument, defeat)).map(|()| true)
    }

    /// Takes the last node off the line, and says whether it is undefeated.
    fn shorten_line(&mut self, Node { argument, flags, height, .. }: Node) -> Result<bool> {
        self.pop::<Node>(Stack::Agenda);
        self.retract(height, self.side());
        for address in self.support(argument) {
            let rule = self.at::<Rule>(address);
            self[rule].count -= 2;
        }
        if flags & Node::HAS_CHILD == 0 {
            let case = self.case(self.claim(argument))?;
            self[case].champion = argument;
        }
        let is_undefeated = flags & Node::DEFEATED == 0;
        if let Some(parent) = self.top::<Node>(Stack::Agenda) {
            self[parent].flags |= Node::HAS_CHILD | if is_undefeated { Node::DEFEATED } else { 0 };
        }
        Ok(is_undefeated)
    }
}
