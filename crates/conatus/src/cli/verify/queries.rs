//! The queries of the command line and of `.q` files.

use std::path::PathBuf;
use std::rc::Rc;

use conatus_compiler::{Disk, Files};
use conatus_syntax::ast::Span;
use conatus_syntax::query::{Query, parse_query, query_lines};
use conatus_syntax::{Diagnostic, decode};

use crate::cli::Status;
use crate::cli::run::unusable;
use crate::problems;

struct Origin {
    path: PathBuf,
    text: String,
}

impl Origin {
    /// Shows problems with the query that starts here.
    fn show(&self, start: u32, found: Vec<Diagnostic>) {
        let placed: Vec<_> = found.into_iter().map(|own| Diagnostic { span: own.span.after(start), ..own }).collect();
        problems::show_in_text(&placed, &self.path, &self.text);
    }
}

/// A query, and where it stands.
pub(super) struct Written {
    pub(super) query: Query,
    origin: Rc<Origin>,
    span: Span,
}

impl Written {
    pub(super) fn text(&self) -> &str {
        &self.origin.text[self.span.range()]
    }

    pub(super) fn show(&self, doubts: Vec<Diagnostic>) {
        self.origin.show(self.span.start, doubts);
    }
}

pub(super) fn read(values: &[String]) -> Result<Vec<Written>, Status> {
    let (mut queries, mut has_errors) = (Vec::new(), false);
    for value in values {
        let (origin, spans) = if value.ends_with(".q") {
            let bytes = Disk.read(value.as_ref()).map_err(|error| unusable(format!("cannot read {value}: {error}")))?;
            let origin = Origin { path: value.into(), text: decode(&bytes).tree };
            let spans = query_lines(&origin.text);
            (origin, spans)
        } else {
            (Origin { path: "query".into(), text: value.clone() }, vec![Span::new(0, value.len())])
        };
        if spans.is_empty() {
            return Err(unusable(format!("{value} has no query")));
        }
        let origin = Rc::new(origin);
        for span in spans {
            match parse_query(&origin.text[span.range()]) {
                Ok(query) => queries.push(Written { query, origin: Rc::clone(&origin), span }),
                Err(error) => {
                    origin.show(span.start, vec![error]);
                    has_errors = true;
                }
            }
        }
    }
    if has_errors { Err(Status::UnusableInput) } else { Ok(queries) }
}
