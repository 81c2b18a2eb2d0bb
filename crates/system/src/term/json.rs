//! Terms as JSON, which is how a recording and an environment's process have them.

use conatus_engine::Number;
use serde::de::Error;
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Literal, Term};

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Term::Number(value) => match Number::from(*value) {
                Number::Whole(whole) => out.serialize_i64(whole),
                Number::Real(real) if real.is_finite() => out.serialize_f64(real),
                beyond_json => out.collect_map([("number", beyond_json.to_string())]),
            },
            Term::String(text) => text.serialize(out),
            Term::List(items) => items.serialize(out),
            Term::Literal(literal) => literal.serialize(out),
            Term::Variable(name) => out.collect_map([("variable", name)]),
        }
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_map(None)?;
        fields.serialize_entry("name", &self.name)?;
        fields.serialize_entry("args", &self.arguments)?;
        if !self.annotations.is_empty() {
            fields.serialize_entry("annotations", &self.annotations)?;
        }
        if let Some(namespace) = &self.namespace {
            fields.serialize_entry("namespace", namespace)?;
        }
        if self.negated {
            fields.serialize_entry("negated", &true)?;
        }
        fields.end()
    }
}

fn term(value: Value) -> Result<Term, String> {
    Ok(match value {
        Value::Null => return Err("null is not a term".into()),
        Value::Bool(truth) => truth.into(),
        Value::Number(number) => Term::Number(number.as_f64().ok_or("a number is out of range")?),
        Value::String(text) => Term::String(text),
        Value::Array(items) => Term::List(terms(items)?),
        Value::Object(fields) => match (fields.len(), fields.get("variable"), fields.get("number")) {
            (1, Some(Value::String(name)), _) => Term::Variable(name.clone()),
            (1, _, Some(Value::String(text))) => {
                Term::Number(text.parse().map_err(|_| format!("{text:?} is not a number"))?)
            }
            _ => Term::Literal(literal(fields)?),
        },
    })
}

fn terms(values: Vec<Value>) -> Result<Vec<Term>, String> {
    values.into_iter().map(term).collect()
}

fn literal(mut fields: Map<String, Value>) -> Result<Literal, String> {
    let Some(Value::String(name)) = fields.remove("name") else {
        return Err("a literal needs a string as its `name`".into());
    };
    let mut literal = Literal::atom(name);
    for (key, value) in fields {
        match (&*key, value) {
            ("args", Value::Array(items)) => literal.arguments = terms(items)?,
            ("annotations", Value::Array(items)) => literal.annotations = terms(items)?,
            ("namespace", Value::String(name)) => literal.namespace = Some(name),
            ("negated", Value::Bool(negated)) => literal.negated = negated,
            ("args" | "annotations" | "namespace" | "negated", _) => {
                return Err(format!("the `{key}` of a literal has the wrong type"));
            }
            _ => return Err(format!("a literal has no field `{key}`")),
        }
    }
    Ok(literal)
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        term(Value::deserialize(input)?).map_err(D::Error::custom)
    }
}

/// Where only a literal can stand, a string is its text.
impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Term::deserialize(input)? {
            Term::Literal(literal) => Ok(literal),
            Term::String(text) => text.parse().map_err(D::Error::custom),
            _ => Err(D::Error::custom("a literal is needed")),
        }
    }
}
