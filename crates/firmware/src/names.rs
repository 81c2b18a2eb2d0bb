//! Identifiers for what a program names. Any atom gets one that is valid in both Rust and C.

use std::collections::HashSet;

use conatus_compiler::Port;

/// The keywords that `r#` makes identifiers.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type \
    typeof unsafe unsized use virtual where while yield";
/// Those that nothing does.
const PATH_KEYWORDS: [&str; 3] = ["self", "super", "crate"];
/// What a crate or a static library cannot be called.
const TAKEN_CRATES: &str =
    "alloc build bytemuck c conatus core deps examples gcc incremental libm m proc_macro std test";

/// An action or a sensor, and what the board calls it.
pub(crate) struct Method {
    pub(crate) port: Port,
    pub(crate) name: String,
    /// Whether it is an action that may finish later.
    pub(crate) is_late: bool,
}

impl Method {
    pub(crate) fn arity(&self) -> usize {
        self.port.signature.arity
    }

    pub(crate) fn in_rust(&self) -> String {
        format!("{}{}", if is_among(KEYWORDS, &self.name) { "r#" } else { "" }, self.name)
    }

    /// As the variant of an enum.
    pub(crate) fn variant(&self) -> String {
        camel_case(&self.name)
    }

    /// Its signature, in a form that cannot end a comment.
    pub(crate) fn comment(&self) -> String {
        self.port.signature.to_string().escape_default().to_string().replace("\\'", "'")
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

fn camel_case(name: &str) -> String {
    name.split('_').filter(|word| !word.is_empty()).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The letters and digits of a text, with `_` between their runs. It starts with a letter.
fn identifier(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_");
    let is_valid = name.starts_with(char::is_alphabetic) && !PATH_KEYWORDS.contains(&&*name.to_lowercase());
    if is_valid { name } else { format!("the_{name}") }
}

pub(crate) fn crate_name(agent: &str) -> String {
    let name = identifier(agent).to_lowercase();
    if is_among(KEYWORDS, &name) || is_among(TAKEN_CRATES, &name) { name + "_agent" } else { name }
}

/// Where one name has several arities, each with arguments ends in its own. Any other clash is settled by a number.
pub(crate) fn methods(ports: &[Port], is_late: impl Fn(&Port) -> bool) -> Vec<Method> {
    let mut taken = HashSet::new();
    let method = |port: &Port| {
        let own = &port.signature;
        let is_overloaded =
            ports.iter().any(|other| other.signature.name == own.name && other.signature.arity != own.arity);
        let arity = if is_overloaded && own.arity > 0 { own.arity.to_string() } else { String::new() };
        let base = identifier(&format!("{} {} {arity}", if own.negated { "neg" } else { "" }, own.name));
        let mut name = base.clone();
        for number in 2.. {
            if taken.insert(camel_case(&name).to_uppercase()) {
                break;
            }
            name = format!("{base}_v{number}");
        }
        Method { port: port.clone(), name, is_late: is_late(port) }
    };
    ports.iter().map(method).collect()
}
