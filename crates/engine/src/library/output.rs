//! Actions that print, and what a host needs to print more.

use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Host;
use crate::image::Word;
use crate::queries::Flow;
use crate::storage::Storage;
use crate::terms::{ListBuilder, Style};

impl<S: Storage> Agent<S> {
    pub(super) fn print(&mut self, host: &mut dyn Host<S>, call: Word, ends_line: bool) -> Result<Flow> {
        let line = self.terms.unnoted_text(|terms| terms.show_arguments(call, 0))?;
        host.print(self.terms.text_of(line), ends_line);
        Ok(Flow::Go)
    }

    /// The value of a variable of the plan or rule that is running, for [`Host::serve`].
    pub fn variable_value(&self, name: &str) -> Option<Word> {
        let mut variables = self.variables(self.roots.search.environment);
        variables.find(|&(own, _)| self.terms.text_of(own) == name).map(|(_, value)| value)
    }

    /// A list of `[name, value]` for each bound variable of an environment.
    pub(super) fn bindings(&mut self, environment: crate::storage::Ref<crate::queries::Environment>) -> Result<Word> {
        let mut bindings = ListBuilder::default();
        for position in 0.. {
            let Some((name, value)) = self.variables(environment).nth(position) else { break };
            if !self.terms.follow(value).is_variable() {
                let binding = self.terms.list(&[name, value])?;
                bindings.push(&mut self.terms, binding)?;
            }
        }
        Ok(bindings.finish())
    }

    pub(super) fn print_variables(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let bindings = self.bindings(self.roots.search.environment)?;
        self.terms.for_each_item(bindings, |terms, mut binding| {
            let [name, value] = [(); 2].map(|()| terms.next_item(&mut binding).unwrap_or(Word::NIL));
            let line = terms.compose_string(|terms| {
                terms.write_text_of(name)?;
                terms.write("=")?;
                terms.write_term(value, Style::Source)
            })?;
            host.print(terms.text_of(line), true);
            Ok(())
        })?;
        Ok(Flow::Go)
    }

    pub(super) fn print_plans(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let trigger = (self.terms.arity(call) == 1).then(|| self.trigger_argument(host, call, 0)).transpose()?;
        let plans = self.relevant_plans(trigger)?;
        self.print_clauses(host, plans)
    }

    pub(super) fn print_rules(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let beliefs = self.beliefs()?;
        let rules = self.terms.filter_map(beliefs, |terms, belief| Ok(terms.quotation(belief).map(|_| belief)))?;
        self.print_clauses(host, rules)
    }

    fn print_clauses(&mut self, host: &mut dyn Host<S>, clauses: Word) -> Result<Flow> {
        self.terms.for_each_item(clauses, |terms, clause| {
            let line = terms.show_clause(clause)?;
            host.print(terms.text_of(line), true);
            Ok(())
        })?;
        Ok(Flow::Go)
    }
}
