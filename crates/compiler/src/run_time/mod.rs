//! Code that an agent makes while it runs. It is compiled like any other, into the agent's own heap.

mod lift;
mod pool;

use std::sync::Arc;

use conatus_engine::image::{Name, OTHER_PREDICATE, routine};
use conatus_engine::{Compile, Fault, Result, Storage, Terms, Word};
use conatus_syntax::ast::{Rule, Span, Term, TermKind};
use conatus_syntax::{Diagnostic, parse_plan, parse_term, parse_trigger};

use crate::Build;
use crate::assemble::{Assembler, Initial, Origin};
use crate::expand::{self, Functions, Module};
use crate::link::{Origins, label_plans};
use crate::sources::{Problem, Reader};
use lift::{Lifter, Variables};
use pool::HeapPool;

/// What an agent that is created at run time starts from.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Birth {
    /// The number of its program.
    pub program: u32,
    /// The file that it must include first, if its program does not have that already.
    pub file: Option<String>,
}

/// Private namespaces of a file that is included at run time are numbered from here, beyond those of any image.
const RUN_TIME_PRIVATES: u32 = 1 << 20;

impl Build {
    /// How to start an agent from a file, or from none.
    ///
    /// # Errors
    /// The file cannot be read or has an error, which the text describes.
    pub fn birth(&self, file: Option<&str>) -> std::result::Result<Birth, String> {
        if let Some(&(_, program)) = self.spawnable.iter().find(|(name, _)| Some(&**name) == file) {
            return Ok(Birth { program, file: None });
        }
        let program = self.blank_program.ok_or("the project does not name this file in a call of .create_agent")?;
        file.map(|file| self.load(file, Name::Default.text(), 0)).transpose()?;
        Ok(Birth { program, file: file.map(str::to_owned) })
    }

    /// Does the work of [`Host::compile`](conatus_engine::Host::compile) for an agent that was born like this.
    pub fn compile<S: Storage>(
        &self,
        birth: &Birth,
        terms: &mut Terms<S>,
        what: Compile,
        source: Word,
    ) -> Result<Word> {
        let origin = self.origin(birth, terms);
        let mut lifter = Lifter::new(terms, if what == Compile::Body { Variables::Shared } else { Variables::Renamed });
        match what {
            Compile::Plan => lifter.plan(source).and_then(|plan| lifter.assemble(origin, |it| it.plan(&plan).routine)),
            Compile::Rule => lifter.rule(source).and_then(|rule| lifter.assemble(origin, |it| it.rule(&rule).routine)),
            Compile::Body => lifter.steps(source).and_then(|steps| lifter.assemble(origin, |it| it.inline(&steps))),
            Compile::Include => self.include(birth, terms, source),
            Compile::TermText | Compile::PlanText | Compile::TriggerText => match parse(what, terms.text_of(source)) {
                Ok(term) => {
                    HeapPool::new(terms, Vec::new()).assemble(|pool| Assembler::new(pool, origin).quotation(&term))
                }
                Err(problem) => Err(terms.complain(format_args!("the text does not parse: {problem}"))),
            },
        }
    }

    /// The routine of a rule, which does just what it would in the program's source.
    ///
    /// # Errors
    /// The rule does not compile, or there is no room for it.
    pub fn compile_rule<S: Storage>(&self, birth: &Birth, terms: &mut Terms<S>, rule: &Rule) -> Result<Word> {
        let loaded = birth.file.as_deref().map(|file| self.load(file, Name::Default.text(), RUN_TIME_PRIVATES));
        let loaded = loaded.transpose().map_err(|problem| terms.complain(format_args!("{problem}")))?;
        let mut origin = self.origin(birth, terms);
        origin.functions = loaded.as_ref().map_or(origin.functions, |(module, _)| &module.functions);
        HeapPool::new(terms, Vec::new()).assemble(|pool| Assembler::new(pool, origin).rule(rule).routine)
    }

    fn origin<S: Storage>(&self, birth: &Birth, terms: &Terms<S>) -> Origin<'_> {
        let selector = [Name::SelectOption.word().0, Name::Default.word().0, 4 << 1];
        let flags = if terms.image().find_predicate(selector) == OTHER_PREDICATE { 0 } else { routine::CONSULTS };
        Origin {
            file: None,
            url: "",
            lines: None,
            functions: &self.functions[birth.program as usize],
            retries: Some(&self.retries[birth.program as usize]),
            offers: false,
            flags,
        }
    }

    fn load(
        &self,
        name: &str,
        namespace: &str,
        privates: u32,
    ) -> std::result::Result<(Module, crate::Sources), String> {
        let mut reader = Reader::new(Arc::clone(&self.files));
        let file = self.search_path.find(name, None, &mut reader).map_err(|problem| problem.message)?;
        let mut module = expand::expand(file, namespace, privates, &self.search_path, &mut reader);
        for (file, span) in module
            .laws
            .iter()
            .map(|(file, law)| (file, law.span))
            .chain(module.plans.iter().filter_map(|(file, plan)| Some((file, plan.achieves.as_ref()?.span))))
        {
            reader.report(
                *file,
                Diagnostic::error(span, "a file that is read at run time cannot have `action` or `achieves`"),
            );
        }
        for place in crate::link::theory::places(&module) {
            let problem = "a file that is read at run time cannot have defeasible rules or `revise`";
            reader.report(place.file, Diagnostic::error(place.span, problem));
        }
        module.add_host_functions(&self.host_functions);
        label_plans(&mut module, false, &self.search_path, &mut reader);
        let (sources, problems) = reader.finish();
        match problems.into_iter().find(Problem::is_error) {
            Some(Problem { file: Some(file), diagnostic }) => {
                Err(format!("{}: {diagnostic}", sources.place(crate::Location { file, span: diagnostic.span })))
            }
            Some(problem) => Err(problem.diagnostic.message),
            None => Ok((module, sources)),
        }
    }

    fn include<S: Storage>(&self, birth: &Birth, terms: &mut Terms<S>, call: Word) -> Result<Word> {
        let name = terms.resolved_argument(call, 0)?;
        let mut namespace = Name::Default.word();
        if terms.arguments(call).len() == 2 {
            namespace = terms.resolved_argument(call, 1)?;
        }
        let name = match name.is_variable() {
            true => birth.file.as_deref(),
            false if terms.is_string(name) && terms.is_atom(namespace) => Some(terms.text_of(name)),
            false => return Err(Fault::WrongArguments),
        };
        let privates = RUN_TIME_PRIVATES + 16 * (conatus_engine::image::hash_text(terms.bytes_of(namespace)) >> 8);
        let loaded = name.map(|name| self.load(name, terms.text_of(namespace), privates)).transpose();
        let (module, sources) =
            loaded.map_err(|problem| terms.complain(format_args!("{problem}")))?.unwrap_or_default();
        let (origins, none) = (Origins::new(&sources, &self.search_path), Functions::default());
        HeapPool::new(terms, Vec::new()).assemble(|pool| {
            let rules = origins.rules(&module, pool);
            let compile = |(file, plan): &(_, _)| {
                let origin = origins.of(Some(*file), &module.functions);
                (origin, Initial::Plan(Assembler::new(pool, origin).plan(plan).routine))
            };
            let plans: Vec<_> = module.plans.iter().map(compile).collect();
            let initials = plans.into_iter().chain(origins.beliefs(&module, &rules)).chain(origins.goals(&module));
            Assembler::new(pool, origins.of(None, &none)).initials(initials, 0)
        })
    }
}

fn parse(what: Compile, text: &str) -> std::result::Result<Term, Diagnostic> {
    let quoted = |kind| Term { kind, span: Span::default() };
    match what {
        Compile::PlanText => parse_plan(text).map(|plan| quoted(TermKind::Plan(plan.into()))),
        Compile::TriggerText => parse_trigger(text).map(|trigger| quoted(TermKind::Trigger(trigger.into()))),
        _ => parse_term(text),
    }
}
