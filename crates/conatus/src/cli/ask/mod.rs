//! `conatus ask`

mod drawing;
mod outline;

use std::io::{self, BufRead, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use conatus_syntax::delp::{Query, decode, is_blank, parse_query};
use serde::Serialize;

use super::{Status, problems};
use crate::defeasible::{Answer, Budget, Program, Reply};

#[derive(Args)]
pub(super) struct Ask {
    /// A .delp program
    file: PathBuf,
    /// A literal, or `[[+(clauses), *(clauses), -(clauses)], literal]`; without any, one a line from standard input
    #[arg(value_name = "QUERY")]
    queries: Vec<String>,
    /// Show the marked dialectical trees, as text or with `--explain=json` or `--explain=svg`
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    explain: Option<Format>,
    /// Change what each query may use: `work=STEPS` or `memory=WORDS`; may be repeated
    #[arg(long = "limit", value_name = "NAME=N", value_parser = parse_limit)]
    limits: Vec<Allowance>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
}

/// One part of a [`Budget`].
#[derive(Clone, Copy)]
pub(super) enum Allowance {
    Work(u64),
    Memory(u32),
}

pub(super) fn parse_limit(text: &str) -> Result<Allowance, String> {
    let most = Budget::default().memory;
    let allowance = match text.split_once('=') {
        Some(("work", steps)) => steps.parse().ok().map(Allowance::Work),
        Some(("memory", words)) => words.parse().ok().filter(|&words| words <= most).map(Allowance::Memory),
        _ => None,
    };
    allowance.ok_or_else(|| format!("write work=N, or memory=N with N up to {most}"))
}

/// Loads a program, or shows why it cannot.
pub(super) fn load(file: &Path, budget: Budget, limits: &[Allowance]) -> Result<Program, Status> {
    let budget = limits.iter().fold(budget, |budget, limit| match *limit {
        Allowance::Work(work) => Budget { work, ..budget },
        Allowance::Memory(memory) => Budget { memory, ..budget },
    });
    Program::load(file).map(|program| program.with_budget(budget)).map_err(|error| {
        problems::write_to_stderr(&error.to_string());
        Status::UnusableInput
    })
}

/// The queries of one command, and how they have gone.
struct Session<'a> {
    program: &'a Program,
    format: Option<Format>,
    output: BufWriter<io::StdoutLock<'static>>,
    /// For a drawing, which holds them all.
    replies: Vec<(String, Reply)>,
    status: Result<(), Status>,
}

impl Ask {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let (program, output) =
            (load(&self.file, Budget::default(), &self.limits)?, BufWriter::new(io::stdout().lock()));
        let mut session =
            Session { program: &program, format: self.explain, output, replies: Vec::new(), status: Ok(()) };
        match session.answer_all(self) {
            Ok(()) => session.status,
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Status::Interrupted),
            Err(error) => {
                problems::show_error(&format!("cannot read the queries or write the answers: {error}"));
                Err(Status::UnusableInput)
            }
        }
    }
}

impl Session<'_> {
    fn answer_all(&mut self, Ask { queries, .. }: &Ask) -> io::Result<()> {
        queries.iter().try_for_each(|query| self.answer(query.trim(), "query", 0))?;
        let (mut input, mut line, mut number) = (io::BufReader::new(io::stdin()), Vec::new(), 0);
        while queries.is_empty() && input.read_until(b'\n', &mut line)? > 0 {
            let text = decode(&std::mem::take(&mut line));
            if !is_blank(&text) {
                self.answer(text.trim(), "standard input", number)?;
            }
            // Whoever writes the queries may be waiting for this answer.
            if !input.buffer().contains(&b'\n') {
                self.output.flush()?;
            }
            number += 1;
        }
        if self.format == Some(Format::Svg) {
            self.output.write_all(drawing::svg(&self.replies).as_bytes())?;
        }
        self.output.flush()
    }

    fn answer(&mut self, text: &str, source: &str, lines_before: usize) -> io::Result<()> {
        let query = match parse_query(text) {
            Ok(query) => query,
            Err(mut error) => {
                self.output.flush()?;
                let (span, padded) = (error.span.range(), "\n".repeat(lines_before) + text);
                error.span = conatus_syntax::ast::Span::new(span.start + lines_before, span.end + lines_before);
                problems::show_in_text(&[error], Path::new(source), &padded);
                self.status = Err(Status::UnusableInput);
                return Ok(());
            }
        };
        let Program { loaded, budget } = self.program;
        let reply = if self.format.is_some() { loaded.explain(&query, *budget) } else { loaded.ask(&query, *budget) };
        match self.format {
            Some(Format::Json) => {
                #[derive(Serialize)]
                struct Line<'a> {
                    query: &'a str,
                    #[serde(flatten)]
                    reply: &'a Reply,
                }
                serde_json::to_writer(&mut self.output, &Line { query: text, reply: &reply })?;
                writeln!(self.output)?;
            }
            Some(Format::Svg) => self.replies.push((text.to_owned(), reply.clone())),
            _ => self.write_lines(text, &query, &reply)?,
        }
        self.remark(text, &reply)
    }

    fn write_lines(&mut self, text: &str, query: &Query<'_>, reply: &Reply) -> io::Result<()> {
        let (goal, instances) = (query.goal.span.range(), reply.instances.as_deref().unwrap_or_default());
        for instance in instances {
            writeln!(self.output, "{}{instance}{} {}", &text[..goal.start], &text[goal.end..], reply.answer)?;
        }
        if instances.is_empty() {
            writeln!(self.output, "{text} {}", reply.answer)?;
        }
        if self.format.is_some() { outline::write(reply, &mut self.output) } else { Ok(()) }
    }

    /// Says on standard error what the answer alone does not.
    fn remark(&mut self, text: &str, reply: &Reply) -> io::Result<()> {
        let remark = match (reply.answer, reply.limit.as_deref()) {
            (Answer::Invalid, _) if self.format.is_none() => format!("note: {}", outline::conflicts(reply)),
            (_, Some("explanation")) => format!("error: the trees of {text} are too large to show"),
            (_, Some(limit)) => format!("error: {text} ran out of {limit}; `--limit {limit}=N` changes that limit"),
            _ => return Ok(()),
        };
        self.status = self.status.and(if reply.answer == Answer::Limit { Err(Status::LimitReached) } else { Ok(()) });
        self.output.flush()?;
        writeln!(io::stderr(), "{remark}")
    }
}
