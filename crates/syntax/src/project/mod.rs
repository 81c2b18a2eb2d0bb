//! The tree of a `.mas2j` project file.

pub(crate) mod cursor;
pub(crate) mod parser;

use crate::ast::Span;

/// A name, path or value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// What it says.
    pub text: String,
    /// Where it stands. If `text` leaves out quotes, so does this.
    pub span: Span,
}

/// `pkg.Name(arguments)`: a Java class or an infrastructure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    /// The name, with its package.
    pub name: Text,
    /// Each argument as written, with any quotes and brackets.
    pub arguments: Vec<Text>,
}

/// One entry under `agents:`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agent {
    /// The agent's name, or the stem of the names if there is a `count`.
    pub name: Text,
    /// The source file, if the entry names one.
    pub file: Option<Text>,
    /// `[name=value, ..]`, in source order. A string value has no quotes, and `\"` in it is decoded.
    pub options: Vec<(Text, Text)>,
    /// `#3`
    pub count: Option<(u32, Span)>,
    /// `agentClass C`
    pub agent_class: Option<Class>,
    /// Each `agentArchClass C`.
    pub architectures: Vec<Class>,
    /// `beliefBaseClass C`
    pub belief_base: Option<Class>,
    /// `at "host"`, without the quotes.
    pub host: Option<Text>,
    /// From the name to the semicolon.
    pub span: Span,
}

/// A parsed `.mas2j` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Project {
    /// The name after `MAS`.
    pub name: Text,
    /// `infrastructure:`
    pub infrastructure: Option<Class>,
    /// `environment:`
    pub environment: Option<Class>,
    /// `executionControl:`
    pub execution_control: Option<Class>,
    /// `agents:`
    pub agents: Vec<Agent>,
    /// `directives:`, each a name and its class.
    pub directives: Vec<(Text, Class)>,
    /// `classpath:`, without quotes and with backslashes as written.
    pub classpath: Vec<Text>,
    /// `aslSourcePath:`, without quotes and with backslashes as written.
    pub source_paths: Vec<Text>,
    /// Every comment, delimiters included, in source order.
    pub comments: Vec<Span>,
}
