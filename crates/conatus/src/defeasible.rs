//! Defeasible logic programs, and the reasons for their answers.
//!
//! ```
//! use conatus::defeasible::{Answer, Operation, Program, Question};
//!
//! let program = Program::parse("open.  visit -< open.  ~visit -< open, crowded.")?;
//! assert_eq!(program.ask("visit")?.answer, Answer::Yes);
//!
//! let question = Question::new("visit").with(Operation::Override(vec!["crowded".into()]));
//! let reply = program.ask(question.explained())?;
//! assert_eq!(reply.answer, Answer::No);
//! assert_eq!(reply.trees[0].nodes[1].rules, ["~visit -< crowded, open"]);
//! # Ok::<(), conatus::Error>(())
//! ```

use std::path::Path;

use annotate_snippets::Renderer;
use conatus_compiler::{Disk, Files};
pub use conatus_defeasible::{Answer, Attack, Budget, Defeat, Node, Operation, Question, Reply, Tree};
use conatus_syntax::delp::decode;

use crate::{Error, problems};

/// Facts, strict rules and defeasible rules. Asking changes nothing, so threads can share one.
pub struct Program {
    pub(crate) loaded: conatus_defeasible::Program,
    pub(crate) budget: Budget,
}

impl Program {
    /// Reads a `.delp` file.
    ///
    /// # Errors
    /// It cannot be read, or has errors.
    pub fn load(path: impl AsRef<Path>) -> Result<Program, Error> {
        let path = path.as_ref();
        let bytes =
            Disk.read(path).map_err(|error| Error(format!("error: cannot read {}: {error}", path.display())))?;
        Program::parse_file(&decode(&bytes), path)
    }

    /// Reads the text of a `.delp` file.
    ///
    /// # Errors
    /// It has errors.
    pub fn parse(text: &str) -> Result<Program, Error> {
        Program::parse_file(text, Path::new("program"))
    }

    fn parse_file(text: &str, path: &Path) -> Result<Program, Error> {
        let describe = |errors: Vec<_>| Error(problems::describe_in_text(&errors, path, text, &Renderer::plain()));
        Ok(Program { loaded: conatus_defeasible::Program::parse(text).map_err(describe)?, budget: Budget::default() })
    }

    /// Sets what each query may use. One that needs more is answered with [`Answer::Limit`].
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Program { budget, ..self }
    }

    /// Answers a question, or the text of a query.
    ///
    /// # Errors
    /// The query, or a clause of its context, does not parse.
    pub fn ask(&self, question: impl Into<Question>) -> Result<Reply, Error> {
        self.loaded.answer(&question.into(), self.budget).map_err(Error)
    }
}
