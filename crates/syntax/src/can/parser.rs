//! Reading a `.can` file.

use super::{Action, Body, Condition, Goal, Library, Name, Plan};
use crate::ast::{MAX_NESTING, Span};
use crate::diagnostic::{Diagnostic, Parsed, check_length, excerpt};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Beliefs,
    Events,
    Plans,
    Actions,
}

const HEADINGS: [(&str, Section); 4] = [
    ("initial belief base", Section::Beliefs),
    ("external event", Section::Events),
    ("plan library", Section::Plans),
    ("actions description", Section::Actions),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    Sign,
    Heading(Section),
    End,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let (kind, length) = if rest.starts_with("//") {
            let line = rest.lines().next().unwrap_or(rest);
            let words = line[2..].trim().trim_end_matches([':', '.']).to_ascii_lowercase();
            let heading = HEADINGS.iter().find(|(title, _)| matches!(words.strip_prefix(title), Some("" | "s")));
            (heading.map(|&(_, section)| Kind::Heading(section)), line.len())
        } else if is_word(first) {
            (Some(Kind::Word), rest.find(|c| !is_word(c)).unwrap_or(rest.len()))
        } else {
            (Some(Kind::Sign), if rest.starts_with("<-") || rest.starts_with("||") { 2 } else { first.len_utf8() })
        };
        let start = text.len() - rest.len();
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], span: Span::new(start, start + length) }));
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: Kind::End, text: "", span: Span::new(end, end) });
    tokens
}

/// Reads a `.can` file, up to its first error.
pub fn parse_can(text: &str) -> Parsed<Library> {
    let mut library = Library::default();
    let outcome =
        check_length(text.len()).and_then(|()| Parser { tokens: tokens(text), position: 0 }.sections(&mut library));
    Parsed::new(library, outcome.err().into_iter().collect())
}

type Attempt<T> = Result<T, Diagnostic>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
}

impl<'a> Parser<'a> {
    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.ahead(0).text == text;
        self.position += usize::from(is_there);
        is_there
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let token = self.ahead(0);
        let found = if token.kind == Kind::End { "the end of the file".to_owned() } else { excerpt(token.text) };
        Diagnostic::error(token.span, format!("expected {wanted}, found {found}"))
    }

    fn expect(&mut self, sign: &str, form: &str) -> Attempt<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`")).with_hint(form)) }
    }

    fn name(&mut self, what: &str) -> Attempt<Name> {
        let Token { kind, text, span } = self.ahead(0);
        if kind != Kind::Word || text.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.unexpected(what));
        }
        self.position += 1;
        Ok(Name { text: text.into(), span })
    }

    fn separated<T>(&mut self, sign: &str, mut part: impl FnMut(&mut Self) -> Attempt<T>) -> Attempt<Vec<T>> {
        let mut parts = vec![part(self)?];
        while self.eat(sign) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn sections(&mut self, library: &mut Library) -> Attempt<()> {
        let mut section = None;
        loop {
            match (self.ahead(0).kind, section) {
                (Kind::End, _) => return Ok(()),
                (Kind::Heading(next), _) => (section, self.position) = (Some(next), self.position + 1),
                (_, Some(Section::Beliefs)) => self.belief_base(&mut library.beliefs)?,
                (_, Some(Section::Events)) => library.events.extend(self.listed("an event")?),
                (_, Some(Section::Plans)) => library.plans.push(self.plan()?),
                (_, Some(Section::Actions)) => library.actions.push(self.action()?),
                (_, None) => {
                    return Err(self.unexpected("a comment that opens a section").with_hint(
                        "the sections are `// Initial belief bases`, `// External events`, `// Plan library` and \
                         `// Actions description`",
                    ));
                }
            }
        }
    }

    /// A line of beliefs, which may have a number such as `1.` before it.
    fn belief_base(&mut self, beliefs: &mut Vec<Name>) -> Attempt<()> {
        let number = self.ahead(0);
        if number.text.parse::<u32>().is_ok() && self.ahead(1).text == "." {
            if !beliefs.is_empty() {
                return Err(Diagnostic::error(number.span, "a second belief base is not supported")
                    .with_hint("an agent starts with one set of beliefs, so give each base a file of its own"));
            }
            self.position += 2;
            return Ok(());
        }
        beliefs.extend(self.listed("a belief")?);
        Ok(())
    }

    fn listed(&mut self, what: &str) -> Attempt<Vec<Name>> {
        let names = self.separated(",", |parser| parser.name(what))?;
        if self.ahead(0).text == ":" {
            return Err(Diagnostic::error(
                self.ahead(0).span,
                "weighted beliefs and numbered events are not supported",
            )
            .with_hint("list only names here, as in `a, b`"));
        }
        self.eat(".");
        Ok(names)
    }

    /// `: conditions <-`, in which the conditions may be left out.
    fn conditions(&mut self, form: &str) -> Attempt<Vec<Condition>> {
        let is_given = self.eat(":") && self.ahead(0).text != "<-";
        let conditions = if is_given { self.conjunction()? } else { Vec::new() };
        self.expect("<-", form).map(|()| conditions)
    }

    fn conjunction(&mut self) -> Attempt<Vec<Condition>> {
        self.separated("&", |parser| {
            let is_negated = parser.eat("~") || parser.eat("!") || parser.eat("not");
            Ok(Condition { is_negated, belief: parser.name("a belief")? })
        })
    }

    fn plan(&mut self) -> Attempt<Plan> {
        const FORM: &str = "a plan is written `event : belief & belief <- a; b || c.`";
        let (event, context, body) = (self.name("the event of a plan")?, self.conditions(FORM)?, self.body(0)?);
        self.expect(".", FORM).map(|()| Plan { event, context, body })
    }

    fn body(&mut self, depth: usize) -> Attempt<Body> {
        let joined =
            |mut parts: Vec<Body>, join: fn(_) -> Body| if parts.len() == 1 { parts.remove(0) } else { join(parts) };
        let branches = self.separated("||", |parser| {
            parser.separated(";", |parser| parser.step(depth)).map(|steps| joined(steps, Body::Sequence))
        })?;
        Ok(joined(branches, Body::Parallel))
    }

    fn step(&mut self, depth: usize) -> Attempt<Body> {
        let first = self.ahead(0);
        if first.text == "goal" && self.ahead(1).text == "(" {
            self.position += 2;
            return self.goal().map(Body::Goal);
        }
        if !self.eat("(") {
            return self.name("an action or an event").map(Body::Call);
        }
        if depth == MAX_NESTING {
            return Err(Diagnostic::error(first.span, format!("parentheses nest more than {MAX_NESTING} deep")));
        }
        let body = self.body(depth + 1)?;
        self.expect(")", "each `(` needs its `)`").map(|()| body)
    }

    /// What follows `goal(`.
    fn goal(&mut self) -> Attempt<Goal> {
        const FORM: &str = "a declarative goal is written `goal(success, event, failure)`";
        let success = self.conjunction()?;
        let means = self.expect(",", FORM).and_then(|()| self.name("an event"))?;
        let failure = self.expect(",", FORM).and_then(|()| self.conjunction())?;
        self.expect(")", FORM).map(|()| Goal { success, means, failure })
    }

    fn action(&mut self) -> Attempt<Action> {
        const FORM: &str = "an action is written `name : belief & belief <- <{deleted}, {added}>`";
        let (name, precondition) = (self.name("the name of an action")?, self.conditions(FORM)?);
        let mut set_after = |sign| {
            self.expect(sign, FORM)?;
            self.expect("{", FORM)?;
            let is_empty = self.ahead(0).text == "}";
            let names = if is_empty { Vec::new() } else { self.separated(",", |parser| parser.name("a belief"))? };
            self.expect("}", FORM).map(|()| names)
        };
        let (deleted, added) = (set_after("<")?, set_after(",")?);
        self.expect(">", FORM)?;
        self.eat(".");
        Ok(Action { name, precondition, deleted, added })
    }
}
