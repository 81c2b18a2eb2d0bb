//! What a sender elsewhere may say. Unless it is trusted, nothing in a message may run, or speak in another's name.

use conatus_engine::image::Name;

use super::Letter;
use crate::term::{CONNECTIVES, Literal, Term};

type Verdict = Result<(), String>;

/// The sources that are not agents.
const RESERVED_SENDERS: [&str; 3] = [Name::Own.text(), Name::Percept.text(), "df"];
/// What the engine itself believes, asks or raises.
const RESERVED_NAMES: [Name; 5] =
    [Name::KqmlReceived, Name::SelectOption, Name::JagSleeping, Name::JagAwaking, Name::JagShuttingDown];
const ABOUT_PLANS: [&str; 3] = ["tellHow", "untellHow", "askHow"];
const LONGEST_NAME: usize = 256;

/// The start of a text, safe to show on a terminal.
pub(super) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || "_-".contains(character))
}

/// Whether something elsewhere may go by this name.
pub(super) fn check_name(name: &str) -> Verdict {
    match name {
        _ if RESERVED_SENDERS.contains(&name) => Err(format!("nothing may pose as `{name}`")),
        _ if !is_word(name) || name.len() > LONGEST_NAME => {
            Err(format!("a name has 1 to {LONGEST_NAME} letters, digits, `_` and `-`"))
        }
        _ => Ok(()),
    }
}

/// Whether a message may be given to an agent.
pub(super) fn check(letter: &Letter, is_trusted: bool) -> Verdict {
    let Letter { performative, content, id, answers, .. } = letter;
    [Some(content), id.as_ref(), answers.as_ref()].into_iter().flatten().try_for_each(Term::check_depth)?;
    if !is_word(performative) {
        return Err(format!("{} is not a performative", excerpt(performative)));
    }
    let verdict = match &**performative {
        _ if is_trusted => return Ok(()),
        _ if letter.is_code || ABOUT_PLANS.contains(&&**performative) => Err("it is about plans or rules".to_owned()),
        "askOne" | "askAll" => check_data(content, true).and_then(|()| check_question(content)),
        _ => check_data(content, false),
    };
    let verdict = verdict.and_then(|()| id.iter().chain(answers).try_for_each(|id| check_data(id, false)));
    verdict.map_err(|cause| format!("{cause}, and the project does not trust the sender"))
}

fn check_data(term: &Term, is_question: bool) -> Verdict {
    let check_all = |terms: &[Term]| terms.iter().try_for_each(|term| check_data(term, is_question));
    match term {
        Term::Number(_) | Term::String(_) => Ok(()),
        Term::Variable(name) if is_word(name) => Ok(()),
        Term::Variable(name) => Err(format!("{} is not the name of a variable", excerpt(name))),
        Term::List(items) => check_all(items),
        // It would match the `source(self)` that a plan asks for.
        Term::Literal(literal) if !is_question && literal.annotations.iter().any(is_variable) => {
            Err("an annotation is a free variable".into())
        }
        Term::Literal(literal) => check_names(literal)
            .and_then(|()| check_all(&literal.arguments))
            .and_then(|()| check_all(&literal.annotations)),
    }
}

fn is_variable(term: &Term) -> bool {
    matches!(term, Term::Variable(_))
}

fn check_names(Literal { name, namespace, .. }: &Literal) -> Verdict {
    let is_quoted = || name.starts_with('\'') && name.parse() == Ok(Term::atom(name));
    if let Some(namespace) = namespace.as_ref().filter(|namespace| *namespace == "conatus" || !is_word(namespace)) {
        Err(format!("the namespace {} is private", excerpt(namespace)))
    } else if RESERVED_NAMES.iter().any(|reserved| reserved.text() == name) {
        Err(format!("`{name}` is the agent's own"))
    } else if is_word(name) || CONNECTIVES.contains(&&**name) || is_quoted() {
        Ok(())
    } else if name.contains('.') {
        Err(format!("{} could call an internal action", excerpt(name)))
    } else {
        Err(format!("{} is not an atom", excerpt(name)))
    }
}

/// The agent solves a question, so no part of it may be a variable that an earlier part has bound to a call.
fn check_question(formula: &Term) -> Verdict {
    match formula {
        Term::Literal(Literal { name, arguments, .. }) if ["&", "|", "not"].contains(&&**name) => {
            match arguments.iter().any(is_variable) {
                true => Err("a part of the formula is a variable".into()),
                false => arguments.iter().try_for_each(check_question),
            }
        }
        _ => Ok(()),
    }
}
