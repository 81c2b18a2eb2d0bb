//! Text to trees with spans. This crate does not know what a program means.
//!
//! The parsers accept any text and take linear time. Those for whole files always give a tree, with every problem
//! found beside it. `Display` prints a tree as text that parses to the same tree.
//!
//! ```
//! let parsed = conatus_syntax::parse_source("+!greet(N):(N>0)<-.print(N).");
//! assert!(!parsed.has_errors());
//! assert_eq!(parsed.tree.items[0].to_string(), "+!greet(N) : N > 0 <- .print(N).");
//! ```

pub mod ast;
pub mod can;
mod decode;
pub mod delp;
mod diagnostic;
mod format;
mod highlight;
mod lexer;
mod line_index;
mod operator;
mod parser;
mod print;
pub mod project;
pub mod query;
mod quoted;
mod token;
mod walk;
mod word_at;

pub use decode::decode;
pub use diagnostic::{Diagnostic, Parsed, Severity};
pub use format::{Language, format};
pub use highlight::highlight;
pub use line_index::LineIndex;
pub use parser::{parse_literals, parse_plan, parse_source, parse_term, parse_trigger};
pub use project::parser::parse_project;
pub use walk::{Node, is_anonymous};
pub use word_at::word_at;
