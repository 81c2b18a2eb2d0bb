//! DeLP by brute force: each definition is one function, over ground rules and sets that are bits.

use conatus_defeasible::Answer;

/// Literal `n` is bit `n`, and its complement is bit `n ^ 1`.
pub(crate) type Literals = u32;
/// Defeasible rule `n` is bit `n`.
type Rules = u32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rule {
    pub(crate) head: Literals,
    pub(crate) body: Literals,
    pub(crate) assumptions: Literals,
}

#[derive(Clone, Copy)]
struct Argument {
    rules: Rules,
    claim: Literals,
}

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) strict: Vec<Rule>,
    pub(crate) defeasible: Vec<Rule>,
    /// Stronger and weaker, if priorities are the criterion.
    pub(crate) priorities: Option<Vec<(Rule, Rule)>>,
    arguments: Vec<Argument>,
    /// For each attacker and target, whether it is a proper and whether a blocking defeater.
    defeats: Vec<Vec<(bool, bool)>>,
}

pub(crate) fn complement(literals: Literals) -> Literals {
    (literals & 0x5555_5555) << 1 | (literals >> 1 & 0x5555_5555)
}

fn is_contradictory(literals: Literals) -> bool {
    literals & complement(literals) != 0
}

/// In increasing order, so each comes after its own subsets.
fn subsets(set: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(0), move |&last: &u32| Some(last.wrapping_sub(set) & set).filter(|&next| next != 0))
}

impl Model {
    fn members(&self, rules: Rules) -> impl Iterator<Item = &Rule> {
        self.defeasible.iter().enumerate().filter(move |(number, _)| rules >> number & 1 == 1).map(|(_, rule)| rule)
    }

    fn closure(&self, mut known: Literals, rules: Rules, with_facts: bool) -> Literals {
        loop {
            let usable = self.strict.iter().filter(|rule| with_facts || rule.body != 0).chain(self.members(rules));
            let more = usable.filter(|rule| rule.body & !known == 0).fold(known, |all, rule| all | rule.head);
            if more == std::mem::replace(&mut known, more) {
                return known;
            }
        }
    }

    /// Drops the rules that can never fire, and says how many defeasible ones are left.
    pub(crate) fn simplify(&mut self) -> usize {
        let mut derivable = 0;
        for _ in 0..Literals::BITS {
            let rules = self.strict.iter().chain(&self.defeasible);
            derivable = rules.filter(|rule| rule.body & !derivable == 0).fold(0, |all, rule| all | rule.head);
        }
        self.defeasible.retain(|rule| rule.body & !derivable == 0);
        self.defeasible.sort();
        self.defeasible.dedup();
        self.defeasible.len()
    }

    pub(crate) fn find_arguments_and_defeats(&mut self) {
        for rules in 0..1 << self.defeasible.len() {
            let closure = self.closure(0, rules, true);
            if is_contradictory(closure) || self.members(rules).any(|rule| rule.assumptions & closure != 0) {
                continue;
            }
            for claim in (0..Literals::BITS).map(|bit| 1 << bit).filter(|claim| closure & claim != 0) {
                if !self.arguments.iter().any(|known| known.claim == claim && known.rules & !rules == 0) {
                    self.arguments.push(Argument { rules, claim });
                }
            }
        }
        let row = |&attacker: &Argument| self.arguments.iter().map(|&target| self.defeat(attacker, target)).collect();
        self.defeats = self.arguments.iter().map(row).collect();
    }

    fn prevails(&self, x: Argument, y: Argument) -> bool {
        if let Some(priorities) = &self.priorities {
            return self
                .members(x.rules)
                .any(|&high| self.members(y.rules).any(|&low| priorities.contains(&(high, low))));
        }
        let activates = |given, rules, claim| self.closure(given, rules, false) & claim != 0;
        subsets(self.closure(0, Rules::MAX, true))
            .filter(|&given| activates(given, x.rules, x.claim) && !activates(given, 0, x.claim))
            .all(|given| activates(given, y.rules, y.claim))
    }

    fn defeat(&self, attacker: Argument, target: Argument) -> (bool, bool) {
        let mut is_proper = self.members(target.rules).any(|rule| rule.assumptions & attacker.claim != 0);
        let mut is_blocking = false;
        for &part in self.arguments.iter().filter(|part| part.rules & !target.rules == 0) {
            if is_contradictory(self.closure(attacker.claim | part.claim, 0, true)) {
                let (wins, loses) = (self.prevails(attacker, part), self.prevails(part, attacker));
                is_proper |= wins && !loses;
                is_blocking |= wins == loses;
            }
        }
        (is_proper, is_blocking)
    }

    fn extends(&self, line: &[usize], new: usize) -> bool {
        let ((is_proper, is_blocking), rules) = (self.defeats[new][line[line.len() - 1]], self.arguments[new].rules);
        let follows_blocker = matches!(*line, [.., target, last] if self.defeats[last][target].1);
        let side = line.iter().rev().skip(1).step_by(2).fold(rules, |all, &own| all | self.arguments[own].rules);
        (is_proper || (is_blocking && !follows_blocker))
            && line.iter().all(|&earlier| rules & !self.arguments[earlier].rules != 0)
            && !is_contradictory(self.closure(0, side, true))
    }

    /// Whether the last node of a line is undefeated, and how many nodes its whole tree has.
    fn mark(&self, line: &[usize]) -> (bool, usize) {
        let children = (0..self.arguments.len()).filter(|&child| self.extends(line, child));
        let marks = children.map(|child| self.mark(&[line, &[child]].concat()));
        marks.fold((true, 1), |(is_undefeated, nodes), child| (is_undefeated && !child.0, nodes + child.1))
    }

    /// The mark and the size of each tree for a claim.
    pub(crate) fn trees(&self, claim: Literals) -> Vec<(bool, usize)> {
        let roots = (0..self.arguments.len()).filter(|&root| self.arguments[root].claim == claim);
        roots.map(|root| self.mark(&[root])).collect()
    }

    /// Whether the strict rules are contradictory with just these facts.
    pub(crate) fn conflict(&self, facts: Literals) -> bool {
        is_contradictory(self.closure(facts, 0, false))
    }

    /// The answer for a literal whose names the program has.
    pub(crate) fn answer(&self, claim: Literals) -> Answer {
        let is_warranted = |claim| self.trees(claim).iter().any(|tree| tree.0);
        match () {
            () if is_contradictory(self.closure(0, 0, true)) => Answer::Invalid,
            () if is_warranted(claim) => Answer::Yes,
            () if is_warranted(complement(claim)) => Answer::No,
            () => Answer::Undecided,
        }
    }
}
