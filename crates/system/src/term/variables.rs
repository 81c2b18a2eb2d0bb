//! The variables of a term that is in an agent.

use std::collections::BTreeSet;

use conatus_engine::{Parts, Result, Shape, Word};

use crate::Terms;

/// A list of the variables of a term that have no value.
pub(crate) fn free_variables(terms: &mut Terms, term: Word) -> Result<Word> {
    let (mut pending, mut seen, mut free) = (vec![term], BTreeSet::new(), Vec::new());
    while let Some(term) = pending.pop() {
        let term = terms.resolve(term)?;
        match terms.shape(term) {
            _ if !seen.insert(term) => {}
            Shape::Variable => free.push(term),
            Shape::List => {
                let mut rest = term;
                pending.extend(terms.next_item(&mut rest).map(|first| [first, rest]).into_iter().flatten());
            }
            Shape::Literal | Shape::Expression(_) => {
                let Parts { core, namespace, annotations, .. } = terms.parts(term);
                pending.extend([namespace, annotations]);
                pending.extend(if core.is_variable() { std::slice::from_ref(&core) } else { terms.arguments(core) });
            }
            _ => {}
        }
    }
    terms.list(&free)
}
