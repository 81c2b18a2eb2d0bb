//! The grammar of a project file. Sections may come in any order, and recovery resumes at the next entry or section.

use super::cursor::Cursor;
use super::{Agent, Class, Project, Text};
use crate::ast::Span;
use crate::diagnostic::{Diagnostic, Parsed, Reported, check_length, excerpt};
use crate::quoted::unify_line_endings;
use crate::token::TokenKind;

type Attempt<T> = Result<T, Reported>;

const SECTIONS: [&str; 7] =
    ["infrastructure", "environment", "executionControl", "agents", "directives", "classpath", "aslSourcePath"];
const AGENT_KEYWORDS: [&str; 4] = ["agentClass", "agentArchClass", "beliefBaseClass", "at"];
const OUTLINE: &str = "a project looks like `MAS name { agents: bob; }`";

/// Parses a `.mas2j` file. Entries with errors are left out of the tree.
pub fn parse_project(text: &str) -> Parsed<Project> {
    let mut project = Project::default();
    if let Err(error) = check_length(text.len()) {
        return Parsed::new(project, vec![error]);
    }
    let mut cursor = Cursor::new(text);
    cursor.project(&mut project);
    Parsed::new(Project { comments: cursor.comments, ..project }, cursor.findings.diagnostics)
}

impl Cursor<'_> {
    fn project(&mut self, project: &mut Project) {
        if self.header(project).is_err() {
            self.skip_to_section();
        }
        while !self.at_project_end() {
            if self.section(project).is_err() {
                self.skip_to_section();
            }
        }
        if self.expect("}", "a project ends with the brace that closes `MAS name {`").is_ok()
            && !self.at(TokenKind::End)
        {
            let warning = Diagnostic::warning(self.token.span, "text after the project's closing brace is ignored");
            self.findings.diagnostics.push(warning.with_hint("remove it, or move it inside the braces"));
        }
    }

    fn header(&mut self, project: &mut Project) -> Attempt<()> {
        self.expect("MAS", OUTLINE)?;
        project.name = self.word("the project's name", OUTLINE)?;
        self.expect("{", OUTLINE)
    }

    fn at_project_end(&self) -> bool {
        self.at(TokenKind::CloseBrace) || self.at(TokenKind::End)
    }

    fn at_section(&self) -> bool {
        self.at(TokenKind::Atom) && self.peek() == TokenKind::Colon
    }

    fn at_section_end(&self) -> bool {
        self.at_project_end() || self.at_section()
    }

    fn skip_to_section(&mut self) {
        while !self.at_section_end() {
            self.advance();
        }
    }

    fn section(&mut self, project: &mut Project) -> Attempt<()> {
        let name = self.spelling();
        if !SECTIONS.contains(&name) {
            let reported = self.unexpected("a section", &format!("the sections are `{}:`", SECTIONS.join(":`, `")));
            self.advance();
            return Err(reported);
        }
        let span = self.advance();
        self.expect(":", "a colon follows the name of a section")?;
        match name {
            "agents" => self.entries(&mut project.agents, Self::agent),
            "directives" => self.entries(&mut project.directives, Self::directive),
            "classpath" => self.entries(&mut project.classpath, Self::path),
            "aslSourcePath" => self.entries(&mut project.source_paths, Self::path),
            _ => {
                let class = self.class()?;
                // Where the environment or controller runs matters only to a distributed infrastructure.
                if self.eat("at") {
                    self.host()?;
                }
                self.eat(";");
                let slot = match name {
                    "infrastructure" => &mut project.infrastructure,
                    "environment" => &mut project.environment,
                    _ => &mut project.execution_control,
                };
                self.set_once(slot, class, span);
            }
        }
        Ok(())
    }

    /// The entries of one section. Each ends with a semicolon.
    fn entries<T>(&mut self, entries: &mut Vec<T>, read: fn(&mut Self) -> Attempt<T>) {
        while !self.at_section_end() {
            match read(self) {
                Ok(entry) => entries.push(entry),
                Err(Reported) => {
                    while !self.at_section_end() && !self.eat(";") {
                        self.advance();
                    }
                }
            }
        }
    }

    fn semicolon(&mut self) -> Attempt<()> {
        if self.eat(";") {
            return Ok(());
        }
        if !self.token.starts_line && !self.at_section_end() {
            return Err(self.unexpected("`;`", "each entry ends with `;`"));
        }
        let error = Diagnostic::error(self.after_previous(), "missing `;` at the end of this entry");
        self.report(error.with_hint("add `;` here"));
        Ok(())
    }

    fn set_once<T>(&mut self, slot: &mut Option<T>, value: T, keyword: Span) {
        if slot.replace(value).is_some() {
            let message = format!("{} is given twice", excerpt(&self.source[keyword.range()]));
            self.findings
                .diagnostics
                .push(Diagnostic::warning(keyword, message).with_hint("the last one counts; remove the other"));
        }
    }

    fn agent(&mut self) -> Attempt<Agent> {
        let mut agent = Agent { name: self.word("an agent's name", OUTLINE)?, ..Agent::default() };
        agent.file = self.file();
        loop {
            let keyword = self.token.span;
            if self.eat("[") {
                self.options(&mut agent.options)?;
            } else if self.eat("#") {
                let count = self.count(keyword)?;
                self.set_once(&mut agent.count, count, keyword);
            } else if self.eat("agentClass") {
                let class = self.class()?;
                self.set_once(&mut agent.agent_class, class, keyword);
            } else if self.eat("agentArchClass") {
                agent.architectures.push(self.class()?);
            } else if self.eat("beliefBaseClass") {
                let class = self.class()?;
                self.set_once(&mut agent.belief_base, class, keyword);
            } else if self.eat("at") {
                let host = self.host()?;
                self.set_once(&mut agent.host, host, keyword);
            } else {
                break;
            }
        }
        self.semicolon()?;
        agent.span = agent.name.span.to(self.previous);
        Ok(agent)
    }

    fn file(&mut self) -> Option<Text> {
        if self.at(TokenKind::String) {
            return Some(self.unquoted());
        }
        // On a new line, a bare name is more likely the next agent after a missing semicolon.
        let is_file = self.at(TokenKind::Atom)
            && !AGENT_KEYWORDS.contains(&self.spelling())
            && !self.at_section()
            && (!self.token.starts_line || self.spelling().contains(['.', '/']));
        is_file.then(|| self.take())
    }

    fn count(&mut self, hash: Span) -> Attempt<(u32, Span)> {
        match self.spelling().parse() {
            Ok(count) => Ok((count, hash.to(self.advance()))),
            Err(_) => Err(self.unexpected("a number of agents", &format!("write a whole number up to {}", u32::MAX))),
        }
    }

    /// `name=value, ..]`
    fn options(&mut self, options: &mut Vec<(Text, Text)>) -> Attempt<()> {
        let hint = "options look like `[beliefs=\"a, b\", verbose=0]`";
        loop {
            let name = self.word("an option's name", hint)?;
            self.expect("=", hint)?;
            let value = if self.at(TokenKind::String) {
                let Text { text, span } = self.unquoted();
                Text { text: unify_line_endings(&text).replace("\\\"", "\""), span }
            } else {
                self.balanced("a value", hint)?
            };
            options.push((name, value));
            if !self.eat(",") {
                return self.expect("]", hint);
            }
        }
    }

    fn directive(&mut self) -> Attempt<(Text, Class)> {
        let hint = "a directive is declared as `name = pkg.Class;`";
        let name = self.word("a directive's name", hint)?;
        self.expect("=", hint)?;
        let class = self.class()?;
        self.semicolon()?;
        Ok((name, class))
    }

    fn path(&mut self) -> Attempt<Text> {
        let path = self.string("a path in quotes", "write it like `\"src/agents\";`")?;
        self.semicolon()?;
        Ok(path)
    }

    fn host(&mut self) -> Attempt<Text> {
        self.string("a host in quotes", "write it like `at \"host\"`")
    }

    fn class(&mut self) -> Attempt<Class> {
        let hint = "a class is written `pkg.Name` or `pkg.Name(argument, ..)`";
        let mut class = Class { name: self.word("a class name", hint)?, arguments: Vec::new() };
        if self.eat("(") && !self.eat(")") {
            class.arguments.push(self.balanced("an argument", hint)?);
            while self.eat(",") {
                class.arguments.push(self.balanced("an argument", hint)?);
            }
            self.expect(")", hint)?;
        }
        Ok(class)
    }

    /// The text up to the next comma or closing bracket that is not inside brackets of its own.
    fn balanced(&mut self, expected: &str, hint: &str) -> Attempt<Text> {
        use TokenKind::*;
        let start = self.token.span;
        let mut awaited = Vec::new();
        loop {
            match self.token.kind {
                OpenParen => awaited.push(")"),
                OpenBracket => awaited.push("]"),
                Comma if awaited.is_empty() => break,
                CloseParen | CloseBracket if awaited.last() == Some(&self.spelling()) => drop(awaited.pop()),
                CloseParen | CloseBracket | CloseBrace | Semicolon | Colon | End => break,
                UnclosedString | UnclosedAtom | UnclosedComment => break,
                _ => {}
            }
            self.advance();
        }
        match awaited.last() {
            Some(closing) => Err(self.unexpected(&format!("`{closing}`"), hint)),
            None if self.token.span == start => Err(self.unexpected(expected, hint)),
            None => Ok(self.text(start.to(self.previous))),
        }
    }

    fn word(&mut self, expected: &str, hint: &str) -> Attempt<Text> {
        if self.at(TokenKind::Atom) && !self.at_section() {
            Ok(self.take())
        } else {
            Err(self.unexpected(expected, hint))
        }
    }

    fn string(&mut self, expected: &str, hint: &str) -> Attempt<Text> {
        if self.at(TokenKind::String) { Ok(self.unquoted()) } else { Err(self.unexpected(expected, hint)) }
    }

    fn take(&mut self) -> Text {
        let span = self.advance();
        self.text(span)
    }

    fn unquoted(&mut self) -> Text {
        let Span { start, end } = self.advance();
        self.text(Span { start: start + 1, end: end - 1 })
    }
}
