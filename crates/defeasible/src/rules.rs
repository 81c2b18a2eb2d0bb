//! Rules whose names have become numbers, and their layout as the engine's theory.

use conatus_engine::arguments::theory::{CONSTANT, Column, FREE, Field, Kind, Role, as_variable, shape, variable};

/// A literal of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// What it is to the rule.
    pub role: Role,
    /// Its predicate, and then its arguments.
    pub words: Vec<u32>,
}

/// A rule or a priority. Its variables are numbered from zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// What it says.
    pub kind: Kind,
    /// Each head, followed by its body.
    pub parts: Vec<Part>,
}

/// A predicate together with its negation. The first of a theory is [`CONSTANT`].
#[derive(Clone, Copy, Debug)]
pub struct Predicate {
    /// How many arguments it has.
    pub arity: usize,
    /// Whether a contradiction about it makes the program invalid.
    pub is_checked: bool,
    /// Whether code may answer a call of it, which then needs its arguments in the order written.
    pub is_computed: bool,
}

impl Part {
    fn variables(&self) -> impl Iterator<Item = u32> {
        self.words[1..].iter().filter_map(|&argument| as_variable(argument))
    }

    fn key(&self) -> u32 {
        self.words.get(1).copied().filter(|&first| as_variable(first).is_none()).unwrap_or(FREE)
    }
}

impl Rule {
    /// Whether it has a variable that ranges over all constants.
    pub fn is_unbound(&self) -> bool {
        self.bound_variables().contains(&false)
    }

    /// For each variable, whether a premise or a test binds it.
    fn bound_variables(&self) -> Vec<bool> {
        let mut bound =
            vec![false; self.parts.iter().flat_map(Part::variables).max().map_or(0, |last| last + 1) as usize];
        let premises = self.parts.iter().filter(|part| matches!(part.role, Role::Premise | Role::Test));
        premises.flat_map(Part::variables).for_each(|number| bound[number as usize] = true);
        bound
    }
}

/// The theory of these rules.
pub fn lay_out<'a>(
    rules: impl IntoIterator<Item = &'a Rule>,
    predicates: &[Predicate],
    uses_priorities: bool,
) -> Vec<u32> {
    let cell =
        |predicate: u32, column: Column| Field::ALL.len() + predicate as usize * Column::ALL.len() + column as usize;
    let count = 2 * predicates.len() as u32;
    let (mut words, mut entries) = (vec![0; cell(count, Column::Shape)], Vec::new());
    (words[Field::UsesPriorities as usize], words[Field::Predicates as usize]) = (uses_priorities.into(), count);
    for number in 0..count {
        let Predicate { arity, is_checked, is_computed } = predicates[number as usize / 2];
        words[cell(number, Column::Shape)] = (arity as u32) << shape::ARITY_SHIFT
            | if is_checked { shape::CHECKED } else { 0 }
            | if is_computed { shape::COMPUTED } else { 0 };
    }
    for rule in rules.into_iter().filter(|rule| uses_priorities || rule.kind != Kind::Priority) {
        let (start, bound) = (words.len() as u32, rule.bound_variables());
        words.extend([rule.kind as u32, bound.len() as u32]);
        let unbound = (0..).zip(&bound).filter(|(_, is_bound)| !**is_bound);
        let ranges: Vec<_> =
            unbound.map(|(number, _)| Part { role: Role::Test, words: vec![CONSTANT, variable(number)] }).collect();
        let with_test = |is_test| rule.parts.iter().filter(move |part| (part.role == Role::Test) == is_test);
        for (position, part) in with_test(false).chain(&ranges).chain(with_test(true)).enumerate() {
            let entry = [part.key(), start, words.len() as u32];
            if position == 0 {
                entries.push((cell(part.words[0], Column::Heads), entry));
            } else if rule.kind == Kind::Strict && part.role == Role::Premise {
                entries.push((cell(part.words[0], Column::Premises), entry));
            }
            words.extend([part.words[0], (part.words.len() as u32 - 1) << 8 | part.role as u32]);
            words.extend(&part.words[1..]);
        }
        words.extend([0, Role::End as u32]);
    }
    entries.sort_unstable();
    for index in entries.chunk_by(|left, right| left.0 == right.0) {
        words[index[0].0] = words.len() as u32;
        words.push(index.len() as u32);
        words.extend(index.iter().flat_map(|(_, entry)| entry));
    }
    words
}
