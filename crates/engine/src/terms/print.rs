//! Terms as text, in Jason's notation.

use super::{Flavor, Number, Parts, Shape, Terms};
use crate::fault::Result;
use crate::image::{Action, Function, Name, Word};
use crate::storage::{Kind, Storage};
use crate::target::{part, reaches};

/// How the top of a term is printed. Below the top all styles are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// As in a program.
    Source,
    /// As in a file: quoted code has no braces, and strings have their escapes.
    Bare,
    /// A string has no quotes.
    Text,
    /// As `.print` does: a string has no quotes, and a free variable is marked.
    Line,
    /// As `Source`, but every variable whose name starts with `_` is numbered afresh.
    Likeness,
}

numbered! {
    /// What remains to be printed of a word.
    enum Task {
        Term,
        /// A list's item or a comparison's side, where `not` needs parentheses.
        Operand,
        /// Quoted code without its braces.
        Code,
        /// The text of an atom.
        Name,
        /// One of [`MARKS`].
        Mark,
        /// What follows an item of a list.
        Tail,
        /// What follows a step of a body.
        Rest,
        /// The remaining plans of a block.
        Plans,
    }
}

const MARKS: [&str; 17] =
    [",", ", ", ")", "]", "}", " }", " ", "::", "~", "[", "->", " : ", " <: ", " <- ", " :- ", ". { ", ". "];

/// A term under way.
struct Printing {
    depth: u32,
    /// The names given to variables so far.
    names: Word,
    unnamed: u32,
    /// Whether strings are written so that they parse again. Jason prints them as they are.
    escapes: bool,
    renumbers: bool,
}

fn escape(text: &str, write: &mut dyn FnMut(char)) {
    for character in text.chars() {
        if matches!(character, '"' | '\n') {
            write('\\');
        }
        write(if character == '\n' { 'n' } else { character });
    }
}

impl<S: Storage> Terms<S> {
    /// A term as a string.
    pub fn show(&mut self, term: Word, style: Style) -> Result<Word> {
        let term = self.resolve(term)?;
        if self.is_string(term) && matches!(style, Style::Text | Style::Line) {
            return Ok(term);
        }
        self.compose_string(|terms| terms.write_term(term, style))
    }

    /// A fact, or a quoted rule or plan, as a source file has it.
    pub fn show_clause(&mut self, clause: Word) -> Result<Word> {
        let has_block = self.plan_parts(clause).is_some_and(|plan| plan.sub_plans != Word::NIL);
        self.compose_string(|terms| {
            terms.write_term(clause, Style::Bare)?;
            terms.write(if has_block { "" } else { "." })
        })
    }

    /// Whether two terms are written alike, the names of their variables included, unless they start with `_`.
    pub(crate) fn print_alike(&mut self, left: Word, right: Word) -> Result<bool> {
        let (left, right) = (self.show(left, Style::Likeness)?, self.show(right, Style::Likeness)?);
        Ok(self.bytes_of(left) == self.bytes_of(right))
    }

    /// The arguments of a call from `first` on, as `.print` shows them.
    pub fn show_arguments(&mut self, call: Word, first: usize) -> Result<Word> {
        let write = |terms: &mut Self, index| terms.write_term(terms.argument(call, index), Style::Line);
        self.compose_string(|terms| (first..terms.arity(call)).try_for_each(|index| write(terms, index)))
    }

    pub(crate) fn write_term(&mut self, term: Word, style: Style) -> Result<()> {
        let term = self.resolve(term)?;
        if let Some(number) = self.as_number(term) {
            return self.write_number(number);
        }
        if self.is_string(term) && matches!(style, Style::Text | Style::Line) {
            return self.write_text_of(term);
        }
        // Each variable is bound to its printed name for a while, so that it prints alike wherever it occurs.
        self.without_binding(|terms| {
            terms.walk(|terms, base| {
                let (escapes, renumbers) = (style == Style::Bare, style == Style::Likeness);
                let mut printing = Printing { depth: 0, names: Word::NIL, unnamed: 0, escapes, renumbers };
                terms.queue(&printing, &[(if style == Style::Bare { Task::Code } else { Task::Term }, term)])?;
                while let Some([task, word, depth]) = terms.pop(base) {
                    printing.depth = depth;
                    terms.visit(depth)?;
                    terms.print_task(Task::from_number(task).unwrap_or(Task::Term), Word(word), &mut printing)?;
                }
                Ok(())
            })
        })?;
        if style == Style::Line && term.is_variable() { self.write("<no-value>") } else { Ok(()) }
    }

    fn write_number(&mut self, number: Number) -> Result<()> {
        self.write_formatted(format_args!("{number}"))
    }

    /// Leaves tasks to be done in this order, before all that were left earlier.
    fn queue(&mut self, printing: &Printing, tasks: &[(Task, Word)]) -> Result<()> {
        tasks.iter().rev().try_for_each(|&(task, word)| {
            let is_nested = matches!(task, Task::Term | Task::Operand | Task::Code);
            self.push([task as u32, word.0, printing.depth + u32::from(is_nested)])
        })
    }

    fn print_task(&mut self, task: Task, word: Word, printing: &mut Printing) -> Result<()> {
        if task == Task::Mark {
            return self.write(MARKS[word.0 as usize]);
        }
        let mut term = self.resolve(word)?;
        match task {
            Task::Name => self.write_text_of(term),
            Task::Tail if term == Word::NIL => self.write("]"),
            Task::Tail => self.print_items(if self.heap.is(term, Kind::Cons) { "," } else { "|" }, term, printing),
            Task::Rest if term == Name::EmptyBody.word() => Ok(()),
            Task::Rest => self.write("; ").and_then(|()| self.print_code(term, printing)),
            Task::Plans => match self.next_item(&mut term) {
                Some(plan) => self.queue(printing, &[(Task::Code, plan), self.plan_end(plan), (Task::Plans, term)]),
                None => self.write("}"),
            },
            Task::Code => self.print_code(term, printing),
            Task::Operand if self.is_named(term, Name::Not, 1) => {
                self.write("(")?;
                self.queue(printing, &[(Task::Term, term), mark(")")])
            }
            Task::Term | Task::Operand | Task::Mark => self.print_term(term, printing),
        }
    }

    /// A plan with sub-plans ends with their closing brace, and any other with a dot.
    fn plan_end(&self, plan: Word) -> (Task, Word) {
        mark(if self.plan_parts(self.follow(plan)).is_some_and(|plan| plan.sub_plans != Word::NIL) {
            " "
        } else {
            ". "
        })
    }

    fn print_items(&mut self, before: &str, mut list: Word, printing: &Printing) -> Result<()> {
        self.write(before)?;
        match self.next_item(&mut list) {
            Some(head) => self.queue(printing, &[(Task::Operand, head), (Task::Tail, list)]),
            None => self.queue(printing, &[(Task::Term, list), mark("]")]),
        }
    }

    fn print_term(&mut self, term: Word, printing: &mut Printing) -> Result<()> {
        match self.shape(term) {
            Shape::Number(number) => self.write_number(number),
            Shape::String => {
                self.write("\"")?;
                if printing.escapes { self.write_transformed(term, escape) } else { self.write_text_of(term) }?;
                self.write("\"")
            }
            Shape::List if term == Word::NIL => self.write("[]"),
            Shape::List => self.print_items("[", term, printing),
            Shape::Variable => self.print_variable(term, printing),
            Shape::Collection if reaches(part::COLLECTIONS) => self.print_collection(term, printing),
            Shape::Collection => Ok(()),
            Shape::Expression(Function::Negate) => {
                self.write("(-")?;
                self.queue(printing, &[(Task::Term, self.argument(term, 0)), mark(")")])
            }
            Shape::Expression(function) if function.is_operator() => {
                self.print_infix(term, matches!(function, Function::Div | Function::Mod), printing)
            }
            Shape::Literal if self.heap.is(term, Kind::Literal) => self.print_parts(self.parts(term), printing),
            Shape::Literal | Shape::Expression(_) => self.print_core(term, printing),
        }
    }

    fn print_variable(&mut self, variable: Word, printing: &mut Printing) -> Result<()> {
        let mut name = self.variable_name(variable);
        let is_unnamed = matches!(Name::of(name), Some(Name::Anonymous | Name::Unread))
            || (printing.renumbers && self.bytes_of(name).starts_with(b"_"));
        if is_unnamed || self.contains(printing.names, name)? {
            printing.unnamed += 1;
            name = self.compose(Kind::Atom, |terms| terms.write_formatted(format_args!("_{}", printing.unnamed)))?;
        } else {
            printing.names = self.cons(name, printing.names)?;
        }
        self.fill(variable, 0, name)?;
        self.write_text_of(name)
    }

    fn print_parts(&mut self, parts: Parts, printing: &Printing) -> Result<()> {
        if parts.annotations != Word::NIL {
            let annotations = match parts.annotations.is_variable() {
                true => [mark("["), (Task::Tail, parts.annotations)],
                false => [(Task::Name, Name::Empty.word()), (Task::Term, parts.annotations)],
            };
            self.queue(printing, &annotations)?;
        }
        self.queue(printing, &[(Task::Term, parts.core)])?;
        if parts.negated {
            self.queue(printing, &[mark("~")])?;
        }
        if parts.namespace != Name::Default.word() {
            self.queue(printing, &[(Task::Term, parts.namespace), mark("::")])?;
        }
        Ok(())
    }

    fn print_core(&mut self, core: Word, printing: &Printing) -> Result<()> {
        let (functor, arity) = (self.functor(core), self.arity(core));
        match Name::of(functor) {
            Some(Name::EmptyBody) => return self.write("{ }"),
            Some(Name::Step) if self.signed_step(core).is_some() => return self.queue(printing, &[(Task::Code, core)]),
            Some(name) if name.is_quotation() && arity > 0 => {
                self.write("{ ")?;
                return self.queue(printing, &[(Task::Code, core), mark(" }")]);
            }
            Some(name) if name.is_operator() && arity == 2 => return self.print_infix(core, true, printing),
            Some(Name::Not) if arity == 1 => self.write("not ")?,
            _ => self.write_text_of(functor)?,
        }
        let is_statement = Action::of(functor).is_some_and(Action::is_statement);
        for index in (0..arity).rev() {
            let after = mark(if index + 1 == arity { ")" } else { "," });
            let argument = self.argument(core, index);
            let argument = if is_statement { self.lone_step(argument).unwrap_or(argument) } else { argument };
            self.queue(printing, &[(Task::Term, argument), after])?;
        }
        if arity > 0 { self.write("(") } else { Ok(()) }
    }

    /// The step of a block that has just one, without a sign. It needs no braces.
    fn lone_step(&self, block: Word) -> Option<Word> {
        let block = Some(self.core(self.follow(block))).filter(|&block| self.is_named(block, Name::Body, 2))?;
        let (step, rest) = (self.follow(self.argument(block, 0)), self.follow(self.argument(block, 1)));
        (rest == Name::EmptyBody.word() && self.signed_step(step).is_none()).then_some(step)
    }

    fn print_infix(&mut self, core: Word, spaced: bool, printing: &Printing) -> Result<()> {
        let space = if spaced { mark(" ") } else { (Task::Name, Name::Empty.word()) };
        let is_connective = matches!(Name::of(self.functor(core)), Some(Name::And | Name::Or));
        let side = if is_connective { Task::Term } else { Task::Operand };
        let (left, right) = ((side, self.argument(core, 0)), (side, self.argument(core, 1)));
        self.write("(")?;
        self.queue(printing, &[left, space, (Task::Name, self.functor(core)), space, right, mark(")")])
    }

    fn print_collection(&mut self, collection: Word, printing: &Printing) -> Result<()> {
        let flavor = self.flavor(collection);
        let is_queue = matches!(flavor, Some(Flavor::Queue | Flavor::PriorityQueue));
        let (open, between, close) = if is_queue { ("[", ", ", "]") } else { ("{", ",", "}") };
        self.queue(printing, &[mark(close)])?;
        for position in (0..self.members(collection).len()).rev() {
            let member = self.members(collection)[position];
            if flavor == Some(Flavor::Map) {
                let (key, value) = (self.heap.field(member, 0), self.heap.field(member, 1));
                self.queue(printing, &[(Task::Term, key), mark("->"), (Task::Term, value)])?;
            } else {
                self.queue(printing, &[(Task::Term, member)])?;
            }
            if position > 0 {
                self.queue(printing, &[mark(between)])?;
            }
        }
        self.write(open)
    }

    fn print_code(&mut self, code: Word, printing: &mut Printing) -> Result<()> {
        let argument = |index| self.argument(self.core(code), index);
        if self.is_named(code, Name::Body, 2) {
            self.queue(printing, &[(Task::Code, argument(0)), (Task::Rest, argument(1))])
        } else if self.is_named(code, Name::Rule, 2) {
            self.queue(printing, &[(Task::Term, argument(0)), mark(" :- "), (Task::Term, argument(1))])
        } else if let Some((sign, term)) = self.signed_step(code) {
            self.write(sign.text())?;
            self.queue(printing, &[(Task::Term, term)])
        } else if let Some((trigger, literal)) = self.trigger_parts(code) {
            self.write(trigger.sign())?;
            self.queue(printing, &[(Task::Term, literal)])
        } else if let Some(plan) = self.plan_parts(code) {
            let optional = [
                (". { ", Task::Plans, plan.sub_plans, Word::NIL),
                (" <- ", Task::Code, plan.body, Name::EmptyBody.word()),
                (" <: ", Task::Term, plan.condition, Name::Empty.word()),
                (" : ", Task::Term, plan.context, Name::True.word()),
            ];
            for (before, task, part, _) in optional.into_iter().filter(|&(_, _, part, absent)| part != absent) {
                self.queue(printing, &[mark(before), (task, part)])?;
            }
            self.queue(printing, &[(Task::Code, plan.trigger)])?;
            if plan.label == Name::Empty.word() {
                return Ok(());
            }
            self.write("@")?;
            self.queue(printing, &[(Task::Term, plan.label), mark(" ")])
        } else if self.quotation(code).is_some_and(|name| name != Name::EmptyBody) {
            // Only `=..` can give a quotation's functor other arguments.
            self.write_text_of(self.functor(self.core(code)))
        } else {
            self.print_term(code, printing)
        }
    }
}

#[inline(always)]
fn mark(text: &str) -> (Task, Word) {
    let position = MARKS.iter().position(|&mark| mark == text);
    debug_assert!(position.is_some(), "{text:?} is not among the marks");
    (Task::Mark, Word(position.unwrap_or(0) as u32))
}
