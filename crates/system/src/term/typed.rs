//! Terms to and from plain Rust values.

use super::{Literal, Term};

/// A type that an argument of an action or a function can have.
pub trait FromTerm: Sized {
    /// What the term must be, for an error message: "a number".
    fn expected() -> String;

    /// The value, if the term is of this type.
    fn from_term(term: &Term) -> Option<Self>;
}

macro_rules! from_term {
    ($type:ty, $expected:expr, $pattern:pat => $value:expr) => {
        impl FromTerm for $type {
            fn expected() -> String {
                $expected.into()
            }

            fn from_term(term: &Term) -> Option<Self> {
                if let $pattern = term { $value } else { None }
            }
        }
    };
}

macro_rules! whole_numbers {
    ($($type:ty: $expected:literal),*) => {$(
        from_term!($type, $expected, Term::Number(value) => {
            Self::try_from(*value as i128).ok().filter(|_| value.fract() == 0.0)
        });

        impl From<$type> for Term {
            fn from(value: $type) -> Self {
                Term::Number(value as f64)
            }
        }
    )*};
}

whole_numbers!(
    i32: "a whole number of 32 bits",
    i64: "a whole number",
    u32: "a whole number of 32 bits, from 0 up",
    usize: "a whole number from 0 up"
);
from_term!(f64, "a number", Term::Number(value) => Some(*value));
from_term!(Literal, "a literal", Term::Literal(literal) => Some(literal.clone()));
from_term!(bool, "true or false", Term::Literal(literal) => bare_name(literal)?.parse().ok());

fn bare_name(literal: &Literal) -> Option<&str> {
    (literal.arguments.is_empty() && !literal.negated).then_some(&literal.name)
}

impl FromTerm for String {
    fn expected() -> String {
        "a string or an atom".into()
    }

    fn from_term(term: &Term) -> Option<Self> {
        match term {
            Term::String(text) => Some(text.clone()),
            Term::Literal(literal) => bare_name(literal).map(str::to_owned),
            _ => None,
        }
    }
}

impl FromTerm for Term {
    fn expected() -> String {
        "a term".into()
    }

    fn from_term(term: &Term) -> Option<Self> {
        Some(term.clone())
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn expected() -> String {
        format!("a list in which each item is {}", T::expected())
    }

    fn from_term(term: &Term) -> Option<Self> {
        if let Term::List(items) = term { items.iter().map(T::from_term).collect() } else { None }
    }
}

macro_rules! into_term {
    ($($type:ty: $make:expr),*) => {$(
        impl From<$type> for Term {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

into_term!(
    f64: Term::Number,
    String: Term::String,
    &str: |text: &str| Term::String(text.to_owned()),
    Literal: Term::Literal,
    bool: |truth: bool| Term::atom(truth.to_string()),
    (): |()| Term::from(true)
);

impl<T: Into<Term>> From<Vec<T>> for Term {
    fn from(items: Vec<T>) -> Self {
        Term::List(items.into_iter().map(Into::into).collect())
    }
}
