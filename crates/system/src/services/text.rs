//! Actions that format text, or match it against a regular expression.

use conatus_compiler::Verbosity;
use conatus_engine::image::{Action, Limit};
use conatus_engine::{Fault, Host, Result, Style};
use regex_lite::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::{Call, format};
use crate::host::TurnHost;

/// How many compiled expressions are kept.
const MOST_PATTERNS: usize = 64;
const QUIET_LEVELS: [&str; 3] = ["fine", "finer", "finest"];

/// The regular expressions that have been used lately.
#[derive(Clone, Default)]
pub(crate) struct Patterns(FxHashMap<String, Regex>);

impl Patterns {
    pub(super) fn get(&mut self, pattern: &str) -> std::result::Result<&Regex, String> {
        if !self.0.contains_key(pattern) {
            if self.0.len() == MOST_PATTERNS {
                self.0.clear();
            }
            let regex =
                Regex::new(pattern).map_err(|error| format!("\"{pattern}\" is not a regular expression: {error}"))?;
            self.0.insert(pattern.to_owned(), regex);
        }
        Ok(&self.0[pattern])
    }
}

/// Appends Java's replacement: `$1` is a group, and a backslash quotes the next character.
fn expand(replacement: &str, groups: &Captures<'_>, output: &mut String) {
    let mut characters = replacement.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.peek().and_then(|next| next.to_digit(10))) {
            ('$', Some(group)) => {
                characters.next();
                output.push_str(groups.get(group as usize).map_or("", |found| found.as_str()));
            }
            ('\\', _) => output.extend(characters.next()),
            _ => output.push(character),
        }
    }
}

/// `.replace`, and `.delete` with a pattern.
pub(super) fn replace(patterns: &mut Patterns, call: &mut Call<'_>, action: Action) -> Result<bool> {
    let (text, pattern, replacement) = match action {
        Action::Replace => (call.text(0)?, call.text(1)?, call.text(2)?),
        _ => (call.text(1)?, call.text(0)?, String::new()),
    };
    let longest = call.terms().image().limit(Limit::TextLength) as usize;
    let is_plain =
        |text: &str| text.chars().all(|character| character.is_alphanumeric() || " _,;:/-\"'".contains(character));
    if is_plain(&pattern) && !replacement.contains(['$', '\\']) && (text.len() + 1) * replacement.len() <= longest {
        return call.conclude(|terms| terms.string(&text.replace(&pattern, &replacement)));
    }
    let (mut result, mut end) = (String::new(), 0);
    for groups in patterns.get(&pattern).map_err(|problem| call.complain(problem))?.captures_iter(&text) {
        let whole = groups.get(0).map_or(end..end, |found| found.range());
        result.push_str(&text[end..whole.start]);
        expand(&replacement, &groups, &mut result);
        if result.len() > longest {
            return Err(Limit::TextLength.into());
        }
        end = whole.end;
    }
    call.conclude(|terms| terms.string(&(result + &text[end..])))
}

pub(super) fn puts(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let template = call.argument(0)?;
    if !call.terms().is_string(template) {
        return Err(Fault::WrongArguments);
    }
    let template = call.text(0)?;
    let (mut text, mut rest) = (String::new(), &*template);
    while let Some((before, (name, after))) =
        rest.split_once("#{").and_then(|(before, after)| Some((before, after.split_once('}')?)))
    {
        text.push_str(before);
        match call.agent.variable_value(name).map(|value| call.terms().show(value, Style::Text)).transpose()? {
            Some(value) => text.push_str(call.terms().text_of(value)),
            None => text.push_str(&rest[before.len()..rest.len() - after.len()]),
        }
        rest = after;
    }
    text.push_str(rest);
    if call.arity() == 2 {
        return call.conclude(|terms| terms.string(&text));
    }
    print(host, call, &text, true)
}

fn print(host: &mut TurnHost<'_>, call: &mut Call<'_>, text: &str, ends_line: bool) -> Result<bool> {
    if text.len() > call.terms().image().limit(Limit::TextLength) as usize {
        return Err(Limit::TextLength.into());
    }
    host.print(text, ends_line);
    Ok(true)
}

pub(super) fn printf(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let mut values = Vec::new();
    for index in 1..call.arity() {
        let term = call.argument(index)?;
        values.push(match call.terms().as_number(term) {
            Some(number) => format::Value::Number(number),
            None => format::Value::Text(
                call.terms().show(term, Style::Line).map(|text| call.terms().text_of(text).to_owned())?,
            ),
        });
    }
    let text = format::format(&call.text(0)?, &values).map_err(|problem| call.complain(problem))?;
    print(host, call, &text, false)
}

pub(super) fn log(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    if host.system.roster[host.seat].verbosity == Verbosity::Full || !QUIET_LEVELS.contains(&&*call.text(0)?) {
        let term = call.term;
        let line = call.terms().show_arguments(term, 1)?;
        host.print(call.terms().text_of(line), true);
    }
    Ok(true)
}
