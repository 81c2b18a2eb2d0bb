//! What each operation does, by the parts of a state that it looks at.
//!
//! An operation is a function of what it reads. So its results form a tree: a node asks a state for one part, and a
//! leaf has the effects for all states that answer alike. The engine runs once a leaf, however many states reach it.

use conatus_engine::ActionId;
use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::facts::Block;
use super::state::{Running, State};
use crate::roster::Seat;

/// A node with more answers than this has them hashed.
const MOST_LISTED: usize = 6;
/// What a node takes beside its answer.
const NODE_BYTES: usize = 128;

/// Something to be worked out from a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Begin,
    Turn(Seat),
    /// The end of an agent's job.
    Finish(Seat, u32),
    Event,
    Notice(usize),
    /// Ticks pass for an agent.
    Age(Seat, u64),
    /// Ticks pass for the notices.
    AgeNotices(u64),
    Deliver(Seat, u32),
    /// A fact has changed since the world drew for an agent.
    Wake(Seat),
    /// A state formula, by number. It has one effect if it holds, and otherwise none.
    Judge(usize),
}

impl Operation {
    /// The agent that it is about.
    #[inline(always)]
    pub(super) fn seat(self) -> Option<Seat> {
        use Operation::*;
        if let Turn(seat) | Finish(seat, _) | Age(seat, _) | Deliver(seat, _) | Wake(seat) = self {
            Some(seat)
        } else {
            None
        }
    }
}

/// A part of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// The facts in a mask.
    Facts(u32),
    AllFacts,
    Mind(Seat),
    AllMinds,
    Tickets,
    LastStep,
    Deadlock,
}

/// One way in which an operation changes a state.
#[derive(Default)]
pub(super) struct Effect {
    pub(super) choices: Box<[u32]>,
    pub(super) facts: Box<[Block]>,
    /// Each seat whose mind changes, that mind, and how many turns it has taken ahead.
    pub(super) minds: Box<[(Seat, u32, u32)]>,
    pub(super) mail: Box<[(Seat, u32)]>,
    pub(super) cancelled: Box<[ActionId]>,
    /// A new society, and the seats that have been left.
    pub(super) society: Option<Box<(u32, Vec<Seat>)>>,
    pub(super) started: Option<Running>,
    pub(super) last_step: u32,
    pub(super) acts: bool,
    /// The minds that queries could see in the course of a turn.
    pub(super) glimpses: Box<[u32]>,
    /// How many of them came before it had changed the world or the agents.
    pub(super) early_glimpses: usize,
    /// Whether it has changed a fact, even one that it has changed back.
    pub(super) wakes: bool,
}

type Answer = Box<[u64]>;

enum Node {
    Few(Question, Vec<(Answer, u32)>),
    Many(Question, FxHashMap<Answer, u32>),
    Leaf(Box<[Effect]>),
}

/// A state with all that can be asked of it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) state: &'a State,
    pub(super) is_deadlock: bool,
}

impl Subject<'_> {
    #[inline(always)]
    fn answer(self, question: Question, catalogue: &Catalogue, answer: &mut Vec<u64>) {
        answer.clear();
        let Question::Facts(mask) = question else { return self.answer_rarely(question, catalogue, answer) };
        let mask = &catalogue.facts.masks[mask as usize];
        for &block in &self.state.facts {
            let bits = mask.select(block);
            if bits != 0 {
                answer.extend_from_slice(&[bits, block.index.into()]);
            }
        }
    }

    #[inline(never)]
    fn answer_rarely(self, question: Question, catalogue: &Catalogue, answer: &mut Vec<u64>) {
        let state = self.state;
        match question {
            Question::Facts(_) | Question::AllFacts => {
                answer.extend(state.facts.iter().flat_map(|block| [block.bits, block.index.into()]));
            }
            Question::Mind(seat) => answer.push(state.minds[seat.0 as usize].into()),
            Question::AllMinds => answer.extend(state.minds.iter().map(|&mind| u64::from(mind))),
            Question::Tickets => answer.extend(catalogue.tickets(state).into_iter().map(u64::from)),
            Question::LastStep => answer.push(state.last_step.into()),
            Question::Deadlock => answer.push(self.is_deadlock.into()),
        }
    }

    #[inline(always)]
    fn root(self, operation: Operation) -> Root {
        (operation, self.state.society, operation.seat().map_or(0, |seat| self.state.minds[seat.0 as usize]))
    }
}

/// An operation, a society, and the mind that the operation is about.
type Root = (Operation, u32, u32);

/// Where a tree has no branch yet.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Gap {
    Root(Root),
    Branch(u32, Answer),
}

#[derive(Default)]
pub(super) struct Memo {
    roots: FxHashMap<Root, u32>,
    nodes: Vec<Node>,
    pub(super) bytes: usize,
}

/// Answers are a word or two, for which a call of `memcmp` costs more than the comparison.
#[inline(always)]
fn is_same(left: &[u64], right: &[u64]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left == right)
}

impl Memo {
    /// The effects of an operation, or where they are missing. Each question on the way goes to `asked`.
    #[inline(always)]
    fn descend(
        &self,
        operation: Operation,
        subject: Subject<'_>,
        catalogue: &Catalogue,
        answer: &mut Vec<u64>,
        mut asked: impl FnMut(Question),
    ) -> Result<&[Effect], Gap> {
        let root = subject.root(operation);
        let mut at = *self.roots.get(&root).ok_or(Gap::Root(root))?;
        loop {
            let next = match &self.nodes[at as usize] {
                Node::Leaf(effects) => return Ok(effects),
                Node::Few(question, branches) => {
                    asked(*question);
                    subject.answer(*question, catalogue, answer);
                    branches.iter().find(|(own, _)| is_same(own, answer)).map(|&(_, next)| next)
                }
                Node::Many(question, branches) => {
                    asked(*question);
                    subject.answer(*question, catalogue, answer);
                    branches.get(&answer[..]).copied()
                }
            };
            at = next.ok_or_else(|| Gap::Branch(at, answer[..].into()))?;
        }
    }

    #[inline]
    pub(super) fn effects(
        &self,
        operation: Operation,
        subject: Subject<'_>,
        catalogue: &Catalogue,
        answer: &mut Vec<u64>,
    ) -> Result<&[Effect], Gap> {
        self.descend(operation, subject, catalogue, answer, |_| {})
    }

    /// Keeps the effects that an operation had on a state, of which it looked at these parts.
    pub(super) fn keep(
        &mut self,
        operation: Operation,
        subject: Subject<'_>,
        catalogue: &Catalogue,
        mut questions: Vec<Question>,
        effects: Box<[Effect]>,
    ) {
        let mut answer = Vec::new();
        let asked = |question| questions.retain(|&own| own != question);
        let Err(mut gap) = self.descend(operation, subject, catalogue, &mut answer, asked) else { return };
        for question in questions {
            subject.answer(question, catalogue, &mut answer);
            gap = Gap::Branch(self.fill(gap, Node::Few(question, Vec::with_capacity(1))), answer[..].into());
            self.bytes += 8 * answer.len();
        }
        self.bytes += effects.len() * (size_of::<Effect>() + 64);
        self.fill(gap, Node::Leaf(effects));
    }

    fn fill(&mut self, gap: Gap, node: Node) -> u32 {
        let number = self.nodes.len() as u32;
        self.nodes.push(node);
        self.bytes += NODE_BYTES;
        match gap {
            Gap::Root(root) => _ = self.roots.insert(root, number),
            Gap::Branch(parent, answer) => match &mut self.nodes[parent as usize] {
                Node::Few(_, branches) if branches.len() < MOST_LISTED => branches.push((answer, number)),
                Node::Few(question, branches) => {
                    self.nodes[parent as usize] =
                        Node::Many(*question, branches.drain(..).chain([(answer, number)]).collect());
                }
                Node::Many(_, branches) => _ = branches.insert(answer, number),
                Node::Leaf(_) => {}
            },
        }
        number
    }
}
