//! Terms as owned values, for whatever is outside the agents.

mod json;
mod text;
mod typed;
mod variables;
mod words;

pub(crate) use text::CONNECTIVES;
pub use text::ParseError;
pub use typed::FromTerm;
pub(crate) use variables::free_variables;
pub(crate) use words::{export_literal, export_unless_code};

/// How deep a term may nest when it enters or leaves an agent. At this depth its JSON can still be read back.
const DEEPEST: usize = 60;

/// A value of AgentSpeak. It parses from, and displays as, the text that a program would have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Term {
    /// `3`, `-0.5`
    Number(f64),
    /// `"text"`
    String(String),
    /// `[a, 1]`
    List(Vec<Term>),
    /// An atom or a structure: `north`, `at(1, 2)`. A formula is a structure named after its operator.
    Literal(Literal),
    /// A free variable. Within one term, variables of one name are the same, except for `_`.
    Variable(String),
}

/// `namespace::~name(arguments)[annotations]`, of which only the name is needed.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// Its namespace, unless that is the default one.
    pub namespace: Option<String>,
    /// Whether it has the strong negation `~`.
    pub negated: bool,
    /// Its name as a program writes it, so a quoted atom keeps its quotes.
    pub name: String,
    /// Its arguments. An atom has none.
    pub arguments: Vec<Term>,
    /// Its annotations.
    pub annotations: Vec<Term>,
}

impl Literal {
    /// `name(arguments)`
    pub fn new(name: impl Into<String>, arguments: impl IntoIterator<Item: Into<Term>>) -> Self {
        Literal { arguments: arguments.into_iter().map(Into::into).collect(), ..Literal::atom(name) }
    }

    /// A literal that is only a name.
    pub fn atom(name: impl Into<String>) -> Self {
        Literal { namespace: None, negated: false, name: name.into(), arguments: Vec::new(), annotations: Vec::new() }
    }

    /// The argument at an index, counted from 0, as a Rust value.
    ///
    /// # Errors
    /// There is no such argument, or it has another type. The text suits [`Action::fail`](crate::Action::fail).
    pub fn argument<T: FromTerm>(&self, index: usize) -> Result<T, String> {
        let (name, position) = (&self.name, index + 1);
        let term = self.arguments.get(index).ok_or_else(|| format!("{name} has no argument {position}"))?;
        T::from_term(term).ok_or_else(|| format!("argument {position} of {name} must be {}, not {term}", T::expected()))
    }

    fn fits(&self, levels: usize) -> bool {
        self.arguments.iter().chain(&self.annotations).all(|part| part.fits(levels))
    }

    /// Whether it is shallow enough to enter an agent.
    #[doc(hidden)]
    pub fn check_depth(&self) -> Result<(), String> {
        if self.fits(DEEPEST - 1) { Ok(()) } else { Err(too_deep()) }
    }
}

impl Term {
    /// An atom, such as `north`.
    pub fn atom(name: impl Into<String>) -> Self {
        Term::Literal(Literal::atom(name))
    }

    fn fits(&self, levels: usize) -> bool {
        levels.checked_sub(1).is_some_and(|below| match self {
            Term::List(items) => items.iter().all(|item| item.fits(below)),
            Term::Literal(literal) => literal.fits(below),
            Term::Number(_) | Term::String(_) | Term::Variable(_) => true,
        })
    }

    pub(crate) fn check_depth(&self) -> Result<(), String> {
        if self.fits(DEEPEST) { Ok(()) } else { Err(too_deep()) }
    }
}

fn too_deep() -> String {
    format!("a term that enters or leaves an agent can nest at most {DEEPEST} levels deep")
}
