//! `.ask`: its arguments as a question, and a reply as its results.

use conatus_defeasible::{Budget, Operation, Question, Reply};
use conatus_engine::Word;
use conatus_engine::image::Limit;
use conatus_syntax::delp::parse_clause;

use crate::Terms;
use crate::system::System;
use crate::term::{Literal, Term, export_literal};

/// A call of `.ask`.
pub(crate) struct Request {
    /// The name of a file, or the address of a server.
    pub(crate) program: String,
    pub(crate) question: Question,
    call: Literal,
}

/// A name as a `.delp` text has it. An agent needs quotes round a capital, as in `'Flies'(tina)`.
fn unquoted(name: &str) -> &str {
    name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(name)
}

/// A string as it is, or a literal without its namespace and annotations.
fn clause_text(clause: &Term) -> Result<String, String> {
    match clause {
        Term::String(text) => Ok(text.clone()),
        Term::Literal(Literal { name, negated, arguments, .. }) => {
            Ok(Literal { negated: *negated, ..Literal::new(unquoted(name), arguments.clone()) }.to_string())
        }
        other => Err(format!("{other} is neither a literal nor the text of a clause")),
    }
}

/// `override(List)`, `supplement(List)` or `hide(List)`.
fn operation(item: &Term) -> Option<Result<Operation, String>> {
    let Term::Literal(Literal { name, arguments, negated: false, .. }) = item else { return None };
    let [Term::List(clauses)] = &arguments[..] else { return None };
    let make = match &**name {
        "override" => Operation::Override,
        "supplement" => Operation::Supplement,
        "hide" => Operation::Hide,
        _ => return Some(Err(format!("`{name}` is not `override`, `supplement` or `hide`"))),
    };
    Some(clauses.iter().map(clause_text).collect::<Result<_, _>>().map(make))
}

fn literals(texts: &[String]) -> Result<Term, String> {
    let literal = |text: &String| {
        let tree = parse_clause(text).ok().map(|clause| clause.head.to_tree().to_string());
        tree.and_then(|it| it.parse().ok()).ok_or_else(|| format!("the reply has `{text}` where a literal must stand"))
    };
    texts.iter().map(literal).collect::<Result<_, _>>().map(Term::List)
}

impl Request {
    pub(crate) fn of(terms: &mut Terms, call: Word) -> Result<Request, String> {
        let mut call = export_literal(terms, call)?;
        let (program, context): (String, Vec<Term>) = (call.argument(0)?, call.argument(1)?);
        let mut question = Question::new(clause_text(&call.argument(2)?)?);
        // The clauses between two operations are one `override`.
        for items in context.chunk_by(|left, right| operation(left).is_none() && operation(right).is_none()) {
            let clauses = || items.iter().map(clause_text).collect::<Result<_, _>>().map(Operation::Override);
            question = question.with(operation(&items[0]).unwrap_or_else(clauses)?);
        }
        call.arguments.fill(Term::Variable("_".into()));
        Ok(Request { program, question, call })
    }

    /// The call with the results of a reply, and with nothing said about its other arguments.
    pub(crate) fn answered(mut self, reply: &Reply) -> Result<Literal, String> {
        let details = match &reply.instances {
            Some(instances) => literals(instances)?,
            None => Term::List(reply.conflicts.iter().map(|facts| literals(facts)).collect::<Result<_, _>>()?),
        };
        let results = [Term::atom(reply.answer.to_string().to_lowercase()), details];
        self.call.arguments.iter_mut().skip(3).zip(results).for_each(|(argument, result)| *argument = result);
        Ok(self.call)
    }
}

impl System {
    fn reply_from_file(&self, request: &Request, terms: &Terms) -> Result<Reply, String> {
        let budget =
            Budget { work: terms.image().limit(Limit::Work).into(), memory: terms.image().limit(Limit::Memory) };
        let missing = || format!("there is no .delp file `{}` among those that the project names", request.program);
        self.build.defeasible_program(&request.program).ok_or_else(missing)?.answer(&request.question, budget)
    }

    /// The reply that a call of `.ask` gets from a file, with its trees.
    pub fn explain_ask(&self, terms: &mut Terms, call: Word) -> Option<Reply> {
        let request = Request::of(terms, call).ok()?;
        self.reply_from_file(&Request { question: request.question.explained(), ..request }, terms).ok()
    }

    /// Answers a call of `.ask` that names a file, within the agent's own limits.
    pub(crate) fn ask_file(&self, terms: &mut Terms, call: Word) -> conatus_engine::Result<bool> {
        let answered = Request::of(terms, call).and_then(|request| {
            let reply = self.reply_from_file(&request, terms)?;
            request.answered(&reply)
        });
        let answered = answered.map_err(|problem| terms.complain(format_args!("{problem}")))?.import(terms)?;
        terms.unify(call, answered)
    }
}
