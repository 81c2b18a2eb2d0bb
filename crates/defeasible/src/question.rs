//! A query whose context is data, as a library, a client or an agent has it.

use conatus_syntax::Diagnostic;
use conatus_syntax::delp::{Operator, Query, parse_clause, parse_query};
use serde::{Deserialize, Serialize};

/// One operation of a context. Each clause is text, as a `.delp` file has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    /// `+` adds the clauses, and hides each fact whose complement is among them.
    #[serde(rename = "+")]
    Override(Vec<String>),
    /// `*` adds the clauses, except for each fact whose complement is present.
    #[serde(rename = "*")]
    Supplement(Vec<String>),
    /// `-` hides the clauses.
    #[serde(rename = "-")]
    Hide(Vec<String>),
}

/// A query, its context, and whether the trees are wanted. A text converts into one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    query: String,
    #[serde(default)]
    context: Vec<Operation>,
    #[serde(default)]
    pub(crate) explain: bool,
}

impl<T: Into<String>> From<T> for Question {
    fn from(query: T) -> Self {
        Question::new(query)
    }
}

impl Question {
    /// A literal, or a whole contextual query such as `[[+(wet)], slippery]`.
    pub fn new(query: impl Into<String>) -> Self {
        Question { query: query.into(), context: Vec::new(), explain: false }
    }

    /// Adds an operation after those that it has.
    #[must_use]
    pub fn with(mut self, operation: Operation) -> Self {
        self.context.push(operation);
        self
    }

    /// Asks for the dialectical trees too.
    #[must_use]
    pub fn explained(self) -> Self {
        Question { explain: true, ..self }
    }

    pub(crate) fn parse(&self) -> Result<Query<'_>, String> {
        let mut query = parse_query(&self.query).map_err(|error| describe("query", &self.query, &error))?;
        for operation in &self.context {
            let (operator, texts) = match operation {
                Operation::Override(texts) => (Operator::Override, texts),
                Operation::Supplement(texts) => (Operator::Supplement, texts),
                Operation::Hide(texts) => (Operator::Hide, texts),
            };
            let clauses = texts.iter().map(|text| parse_clause(text).map_err(|error| describe("clause", text, &error)));
            query.context.push((operator, clauses.collect::<Result<_, _>>()?));
        }
        Ok(query)
    }
}

fn describe(what: &str, text: &str, error: &Diagnostic) -> String {
    const MOST_SHOWN: usize = 60;
    let shown: String = text.chars().take(MOST_SHOWN).collect();
    let (more, column) =
        (if shown.len() < text.len() { "..." } else { "" }, text[..error.span.range().start].chars().count());
    let hint = error.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
    format!("in the {what} `{shown}{more}`, at character {}: {error}{hint}", column + 1)
}
