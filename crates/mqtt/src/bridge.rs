//! Devices' own topics as percepts and actions, with plain JSON or text as their payloads.

use std::collections::HashMap;
use std::str::FromStr;

use conatus_system::{FromTerm, Literal, Percepts, Term};
use serde_json::Value;

use crate::topics::can_publish_to;

/// How many topics may have a percept at once.
const MOST_READINGS: usize = 100_000;

/// `NAME=FILTER`: the last payload on each matching topic is a percept of all the host's agents.
#[derive(Clone)]
pub struct PerceptRoute {
    name: String,
    pub(crate) filter: String,
}

/// `NAME=TOPIC`: an action of that name publishes. Its first arguments fill the topic's `+` levels.
#[derive(Clone)]
pub struct ActionRoute {
    pub(crate) name: String,
    topic: String,
}

fn split(route: &str) -> Result<(String, String), String> {
    let is_atom = |name: &str| name.parse() == Ok(Literal::atom(name)) && !name.contains('.');
    let (name, topic) =
        route.split_once('=').filter(|(name, _)| is_atom(name)).ok_or("write NAME=TOPIC, with an atom as NAME")?;
    Ok((name.to_owned(), topic.to_owned()))
}

fn is_pattern(topic: &str) -> bool {
    can_publish_to(&topic.split('/').map(|level| if level == "+" { "_" } else { level }).collect::<Vec<_>>().join("/"))
}

impl FromStr for PerceptRoute {
    type Err = String;

    fn from_str(route: &str) -> Result<Self, String> {
        let (name, filter) = split(route)?;
        let is_filter = is_pattern(filter.strip_suffix("/#").unwrap_or(&filter));
        is_filter.then_some(PerceptRoute { name, filter }).ok_or("`+` must be a whole level, and `/#` the end".into())
    }
}

impl FromStr for ActionRoute {
    type Err = String;

    fn from_str(route: &str) -> Result<Self, String> {
        let (name, topic) = split(route)?;
        is_pattern(&topic)
            .then_some(ActionRoute { name, topic })
            .ok_or("the only wildcard here is `+`, as a whole level".into())
    }
}

impl PerceptRoute {
    /// What the wildcards stand for, if the topic matches.
    pub(crate) fn captures(&self, topic: &str) -> Option<Vec<Term>> {
        let (mut levels, mut captures) = (topic.split('/'), Vec::new());
        for pattern in self.filter.split('/') {
            match pattern {
                "#" => captures.push(levels.by_ref().collect::<Vec<_>>().join("/").into()),
                "+" => captures.push(levels.next()?.into()),
                _ => _ = levels.next().filter(|level| *level == pattern)?,
            }
        }
        levels.next().is_none().then_some(captures)
    }
}

impl ActionRoute {
    /// The topic and the payload of an action.
    pub(crate) fn publication(&self, action: &Literal) -> Result<(String, Vec<u8>), String> {
        let mut arguments = action.arguments.iter();
        let mut fill = || match arguments.next().map(|argument| (argument, text_of(argument))) {
            Some((_, level)) if can_publish_to(&level) && !level.contains('/') => Ok(level),
            Some((argument, _)) => Err(format!("{argument} cannot be a level of a topic")),
            None => Err(format!("{} needs an argument for each `+` in {}", self.name, self.topic)),
        };
        let levels = self.topic.split('/').map(|level| if level == "+" { fill() } else { Ok(level.to_owned()) });
        let topic = levels.collect::<Result<Vec<_>, _>>()?.join("/");
        let payload = match arguments.as_slice() {
            [] => String::new(),
            [only] => text_of(only),
            several => Value::from_iter(several.iter().map(to_json)).to_string(),
        };
        Ok((topic, payload.into_bytes()))
    }
}

fn text_of(term: &Term) -> String {
    match to_json(term) {
        Value::String(text) => text,
        value => value.to_string(),
    }
}

fn to_json(term: &Term) -> Value {
    let field = |item: &Term| match item {
        Term::Literal(Literal { name, arguments, .. }) if name == "field" && arguments.len() == 2 => {
            Some((String::from_term(&arguments[0])?, to_json(&arguments[1])))
        }
        _ => None,
    };
    match term {
        Term::Number(number) if number.is_finite() => serde_json::json!(term),
        Term::String(text) => text.as_str().into(),
        Term::List(items) => match items.iter().map(field).collect::<Option<_>>().filter(|_| !items.is_empty()) {
            Some(fields) => Value::Object(fields),
            None => items.iter().map(to_json).collect(),
        },
        _ if *term == Term::atom("null") => Value::Null,
        _ => bool::from_term(term).map_or_else(|| term.to_string().into(), Value::Bool),
    }
}

fn from_json(value: Value) -> Term {
    match value {
        Value::Null => Term::atom("null"),
        Value::Bool(truth) => truth.into(),
        Value::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
        Value::String(text) => text.into(),
        Value::Array(items) => Term::List(items.into_iter().map(from_json).collect()),
        Value::Object(fields) => {
            let field = |(key, value): (String, _)| Literal::new("field", [key.into(), from_json(value)]).into();
            Term::List(fields.into_iter().map(field).collect())
        }
    }
}

/// Devices publish JSON, and also bare words such as `ON`.
fn read(payload: &[u8]) -> Result<Term, String> {
    let text = str::from_utf8(payload).map_err(|error| error.to_string())?;
    match serde_json::from_str(text) {
        Ok(value) => Ok(from_json(value)),
        Err(error) if text.trim_start().starts_with(['{', '[']) => Err(error.to_string()),
        Err(_) => Ok(text.into()),
    }
}

/// The percept that each topic has given under each name.
#[derive(Default)]
pub(crate) struct Readings(HashMap<(String, String), Literal>);

impl Readings {
    /// The change that a payload makes, if its topic matches. An empty one takes the percept away.
    pub(crate) fn update(
        &mut self,
        route: &PerceptRoute,
        topic: &str,
        payload: &[u8],
    ) -> Result<Option<Percepts>, String> {
        let Some(mut arguments) = route.captures(topic) else { return Ok(None) };
        let key = (route.name.clone(), topic.to_owned());
        if payload.is_empty() {
            return Ok(self.0.remove(&key).map(|earlier| Percepts::for_all().without(earlier)));
        } else if self.0.len() >= MOST_READINGS && !self.0.contains_key(&key) {
            return Err(format!("{MOST_READINGS} topics have a percept already"));
        }
        arguments.push(read(payload)?);
        let percept = Literal::new(&route.name, arguments);
        percept.check_depth()?;
        let earlier = self.0.insert(key, percept.clone()).filter(|earlier| *earlier != percept);
        Ok(Some(earlier.into_iter().fold(Percepts::for_all(), Percepts::without).with(percept)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn publish(route: &str, action: &str) -> Result<String, String> {
        let (topic, payload) = route.parse::<ActionRoute>()?.publication(&action.parse().unwrap())?;
        Ok(format!("{topic} {}", String::from_utf8(payload).unwrap()))
    }

    #[test]
    fn actions_give_plain_payloads() {
        assert_eq!(publish("set=home/+/lamp", "set(hall, on)").unwrap(), "home/hall/lamp on");
        assert_eq!(publish("go=base", "go(1, 0.5, \"a\", true)").unwrap(), r#"base [1,0.5,"a",true]"#);
        assert_eq!(publish("go=+", "go(7, [field(x, 1), field(\"y\", [null])])").unwrap(), r#"7 {"x":1,"y":[null]}"#);
        assert_eq!(publish("ping=a", "ping").unwrap(), "a ");
    }

    #[test]
    fn an_argument_cannot_reach_another_topic() {
        for action in ["set(\"a/b\", 1)", "set(\"#\", 1)", "set(\"+\", 1)", "set(\"\", 1)", "set"] {
            assert!(publish("set=home/+", action).is_err(), "{action}");
        }
        assert!(
            ["set=a/#", "set=a+", "Set=a", "set", "set="].iter().all(|route| route.parse::<ActionRoute>().is_err())
        );
    }

    #[test]
    fn payloads_become_terms() {
        let shown = |payload: &[u8]| read(payload).map(|term| term.to_string());
        assert_eq!(
            shown(br#"{"t": 21.5, "ok": [true, null]}"#).unwrap(),
            r#"[field("ok",[true,null]),field("t",21.5)]"#
        );
        assert_eq!(shown(b".stopMAS").unwrap(), "\".stopMAS\"");
        assert!(shown(b"{\"t\":").is_err() && shown(b"\xff").is_err());
    }

    #[test]
    fn wildcards_are_arguments() {
        let route: PerceptRoute = "seen=site/+/cam/#".parse().unwrap();
        assert_eq!(route.captures("site/hall/cam/1/left"), Some(vec!["hall".into(), "1/left".into()]));
        assert_eq!(route.captures("site/hall/lamp"), None);
    }
}
