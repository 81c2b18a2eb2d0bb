//! Beliefs with a key, as in Jason's `IndexedBB`: a new fact takes the place of the one with the same key.
//!
//! A key is declared by a fact such as `conatus::key(boss(key, any))`.

use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Name, Word};
use crate::storage::Storage;
use crate::terms::{ListBuilder, Parts};

impl<S: Storage> Agent<S> {
    /// Removes the facts that have the key of this one. As in Jason, that raises no event.
    #[cold]
    pub(crate) fn displace_by_key(&mut self, fact: Parts) -> Result<()> {
        let (namespace, key) = (self.terms.atom("conatus")?, self.terms.atom("key")?);
        let any = self.terms.variable(Name::Anonymous.word())?;
        let declaration = Parts { namespace, ..Parts::plain(self.terms.structure(key, &[any])?) };
        self.for_each_fact(declaration, |agent, _, clause| {
            let form = agent.terms.argument(agent[clause].body, 0);
            let Some(core) = agent.key_pattern(form, key, fact.core)? else { return Ok(()) };
            agent.for_each_fact(Parts { core, ..fact }, |agent, relation, rival| {
                if agent.terms.unifiable(core, agent[rival].body)? {
                    agent.remove_clause(relation, rival)?;
                }
                Ok(())
            })
        })
    }

    /// The core with a free variable for each argument that is not of its key, if the form is of its predicate.
    fn key_pattern(&mut self, form: Word, key: Word, core: Word) -> Result<Option<Word>> {
        let (functor, arity) = (self.terms.functor(core), self.terms.arity(core));
        if arity == 0 || arity != self.terms.arity(form) || !self.terms.same_atom(functor, self.terms.functor(form)) {
            return Ok(None);
        }
        let mut arguments = ListBuilder::default();
        for index in 0..arity {
            let argument = match self.terms.same_atom(self.terms.argument(form, index), key) {
                true => self.terms.argument(core, index),
                false => self.terms.variable(Name::Anonymous.word())?,
            };
            arguments.push(&mut self.terms, argument)?;
        }
        self.terms.structure_from(functor, arguments.finish()).map(Some)
    }
}
