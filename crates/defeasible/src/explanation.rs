//! Writing down the trees that the reasoner searches.

use conatus_engine::arguments::{self, Argument, Id, Literal, Reasoner, Visit, Visitor};
use conatus_engine::image::Limit;
use conatus_engine::{Agent, Host, Result, Storage, Word};
use conatus_syntax::delp::{self, Clause};

use crate::reply::{Answer, Attack, Defeat, Node, Reply, Tree};

/// How many nodes the trees of a query may have before they are pruned.
const MOST_WHOLE_NODES: usize = 1_000;
/// How many nodes and literals pruned trees may have.
const MOST_ITEMS: usize = 2_000_000;

/// Gives the text of a literal.
type Namer<'a> = dyn FnMut(Id<Literal>) -> Result<String> + 'a;
/// A head, and each literal of the body with whether it is an assumption.
type Rule = (Id<Literal>, Vec<(Id<Literal>, bool)>);

/// A [`Node`] whose literals have no text yet.
struct Sketch {
    parent: Option<usize>,
    claim: Id<Literal>,
    rules: Vec<Rule>,
    attack: Option<(Defeat, Id<Literal>)>,
    is_defeated: bool,
}

fn rule_text((head, body): &Rule, name: &mut Namer<'_>) -> Result<String> {
    let mut body: Vec<_> =
        body.iter().map(|&(own, is_assumption)| Ok((name(own)?, is_assumption))).collect::<Result<_>>()?;
    body.sort_by_cached_key(|(text, is_assumption)| {
        (*is_assumption, text.trim_start_matches('~').split('(').next().map(str::to_owned), text.clone())
    });
    let verbatim =
        |name| delp::Literal { negated: false, name, arguments: Default::default(), span: Default::default() };
    let (head, body) = (name(*head)?, body.iter().map(|(text, is_assumption)| (verbatim(text), *is_assumption)));
    Ok(Clause { is_defeasible: true, head: verbatim(&head), body: body.collect() }.to_string())
}

impl Sketch {
    fn node(&self, name: &mut Namer<'_>) -> Result<Node> {
        Ok(Node {
            parent: self.parent,
            claim: name(self.claim)?,
            // A rule is grounded after those that it rests on, so this puts the conclusion first.
            rules: self.rules.iter().rev().map(|rule| rule_text(rule, name)).collect::<Result<_>>()?,
            attack: self.attack.map(|(kind, at)| name(at).map(|at| Attack { kind, at })).transpose()?,
            is_defeated: self.is_defeated,
        })
    }
}

pub(crate) struct Recorder {
    prunes: bool,
    trees: Vec<Vec<Sketch>>,
    tree: Vec<Sketch>,
    current: Option<usize>,
    nodes: usize,
    items: usize,
}

impl Recorder {
    pub(crate) fn new(prunes: bool) -> Self {
        Recorder { prunes, trees: Vec::new(), tree: Vec::new(), current: None, nodes: 0, items: 0 }
    }

    pub(crate) fn finish(self, name: &mut Namer<'_>) -> Result<Vec<Tree>> {
        let tree = |sketches: &Vec<Sketch>| {
            let nodes = sketches.iter().map(|sketch| sketch.node(name)).collect::<Result<_>>()?;
            Ok(Tree { nodes, is_pruned: self.prunes })
        };
        self.trees.iter().map(tree).collect()
    }

    fn node(&self, reasoner: &Reasoner<'_>, argument: Id<Argument>, defeat: Option<arguments::Defeat>) -> Sketch {
        let rules = reasoner.rules(argument).map(|rule| (reasoner.head(rule), reasoner.body(rule).collect())).collect();
        let attack = defeat.and_then(|defeat| {
            (defeat.proper.map(|at| (Defeat::Proper, at)))
                .or(defeat.assumption.map(|at| (Defeat::Assumption, at)))
                .or(defeat.blocking.map(|at| (Defeat::Blocking, at)))
        });
        Sketch { parent: self.current, claim: reasoner.claim(argument), rules, attack, is_defeated: false }
    }
}

/// What an agent's own theory makes of a resolved literal, with the trees, unless that is not defeasible.
///
/// # Errors
/// One of the agent's limits was reached.
pub fn explain_belief<S: Storage>(
    agent: &mut Agent<S>,
    host: &mut dyn Host<S>,
    literal: Word,
) -> Result<Option<Reply>> {
    let Some(answer) = agent.defeasible_answer(host, literal)?.map(Answer::from) else { return Ok(None) };
    if answer == Answer::Invalid {
        return Ok(Some(Reply::of(answer)));
    }
    let mut trees =
        |prunes| agent.argue(host, literal, || Recorder::new(prunes), |recorder, name| recorder.finish(name));
    Ok(Some(Reply { trees: trees(false).or_else(|_| trees(true))?, ..Reply::of(answer) }))
}

impl Visitor for Recorder {
    fn prunes(&self) -> bool {
        self.prunes
    }

    fn visit(&mut self, reasoner: &Reasoner<'_>, visit: Visit) -> Result<()> {
        match (visit, self.current) {
            (Visit::Enter(argument, defeat), _) => {
                self.nodes += 1;
                self.items += 1 + reasoner.rules(argument).map(|rule| 1 + reasoner.body(rule).count()).sum::<usize>();
                if self.items > MOST_ITEMS || (!self.prunes && self.nodes > MOST_WHOLE_NODES) {
                    return Err(Limit::TermSize.into());
                }
                self.tree.push(self.node(reasoner, argument, defeat));
                self.current = Some(self.tree.len() - 1);
            }
            (Visit::Leave { is_defeated }, Some(current)) => {
                (self.tree[current].is_defeated, self.current) = (is_defeated, self.tree[current].parent);
                if self.current.is_none() {
                    self.trees.push(std::mem::take(&mut self.tree));
                }
            }
            (Visit::Leave { .. }, None) => {}
        }
        Ok(())
    }
}
