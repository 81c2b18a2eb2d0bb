//! The internal actions and functions that a host registers.

use std::fmt::Display;

use conatus_compiler::Settings;
use conatus_engine::image::{Action, Function};
use conatus_engine::{Fault, Word};
use serde::{Deserialize, Serialize};

use crate::Terms;
use crate::system::System;
use crate::term::{FromTerm, Literal, Term, export_literal};

/// What a [`Callback`] returns: a value that converts into a [`Term`], or a `Result` of one.
pub trait Reply {
    /// The value, or the message of the error.
    fn into_result(self) -> Result<Term, String>;
}

impl<T: Into<Term>> Reply for T {
    fn into_result(self) -> Result<Term, String> {
        Ok(self.into())
    }
}

impl<T: Into<Term>, E: Display> Reply for Result<T, E> {
    fn into_result(self) -> Result<Term, String> {
        self.map(Into::into).map_err(|error| error.to_string())
    }
}

/// A closure with up to six parameters, each a [`FromTerm`], that returns a [`Reply`].
pub trait Callback<Parameters>: Send + 'static {
    /// How many parameters it has.
    const ARITY: usize;

    /// Calls it with the arguments of a literal.
    fn call(&mut self, call: &Literal) -> Result<Term, String>;
}

macro_rules! callback {
    ($($parameter:ident $index:literal)*) => {
        impl<R: Reply, $($parameter: FromTerm,)* F> Callback<($($parameter,)*)> for F
        where
            F: FnMut($($parameter),*) -> R + Send + 'static,
        {
            const ARITY: usize = <[usize]>::len(&[$($index),*]);

            fn call(&mut self, _call: &Literal) -> Result<Term, String> {
                self($(_call.argument::<$parameter>($index)?),*).into_result()
            }
        }
    };
}

callback!();
callback!(P0 0);
callback!(P0 0 P1 1);
callback!(P0 0 P1 1 P2 2);
callback!(P0 0 P1 1 P2 2 P3 3);
callback!(P0 0 P1 1 P2 2 P3 3 P4 4);
callback!(P0 0 P1 1 P2 2 P3 3 P4 4 P5 5);

type Body = Box<dyn FnMut(&Literal) -> Result<Term, String> + Send>;

/// An internal action or a function of the host.
pub struct Registration {
    name: String,
    arity: usize,
    is_function: bool,
    body: Body,
}

impl Registration {
    /// An internal action, which holds unless it returns `false`.
    pub fn action<P, C: Callback<P>>(name: &str, mut body: C) -> Self {
        let body = Box::new(move |call: &Literal| body.call(call));
        Registration { name: name.to_owned(), arity: C::ARITY, is_function: false, body }
    }

    /// A function. With one more argument, for the value, it is an internal action too.
    pub fn function<P>(name: &str, body: impl Callback<P>) -> Self {
        Registration { is_function: true, ..Registration::action(name, body) }
    }

    /// Tells the compiler of each registration.
    ///
    /// # Errors
    /// A program could not call one of them.
    pub fn declare(all: &[Registration], mut settings: Settings) -> Result<Settings, String> {
        for (index, new @ Registration { name, .. }) in all.iter().enumerate() {
            let refuse = |cause: &str| Err(format!("cannot register `{name}`: {cause}"));
            let actions = Action::ALL.iter().map(|action| action.declaration());
            let mut built_in = actions.chain(Function::ALL.iter().map(|function| function.declaration()));
            if !name.contains('.') || name.starts_with('\'') || name.parse() != Ok(Literal::atom(name)) {
                return refuse("the name must be an atom with a dot in it, such as `robot.beep`");
            } else if built_in.any(|declaration| declaration.name == name) {
                return refuse("that name is built in");
            } else if all[..index].iter().any(|old| old.name == *name && old.call_arity() == new.call_arity()) {
                return refuse("calls with this many arguments already have a meaning");
            }
            settings = match new.is_function {
                true => settings.with_host_function(name, new.arity),
                false => settings.with_host_name(name),
            };
        }
        Ok(settings)
    }

    /// The name by which programs call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn call_arity(&self) -> usize {
        self.arity + usize::from(self.is_function)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Holds(bool),
    Value(Term),
    Error(String),
    Unknown,
}

impl Answer {
    /// Gives the answer to the agent that called.
    pub(crate) fn conclude(self, terms: &mut Terms, call: Word) -> Result<bool, Fault> {
        match (self, terms.arguments(call).last().copied()) {
            (Answer::Holds(holds), _) => Ok(holds),
            (Answer::Value(value), Some(last)) => value.import(terms).and_then(|value| terms.unify(last, value)),
            (Answer::Error(problem), _) => Err(terms.complain(format_args!("{problem}"))),
            (Answer::Value(_) | Answer::Unknown, _) => Err(Fault::UnknownAction),
        }
    }
}

impl System {
    /// Runs the registered body that a call names.
    pub(crate) fn answer(&mut self, terms: &mut Terms, call: Word) -> Answer {
        let (name, arity) = (terms.text_of(terms.functor(call)), terms.arguments(call).len());
        let all = self.outside.iter_mut().flat_map(|outside| &mut outside.registrations);
        let namesakes = all.filter(|registration| registration.name == name);
        let Some(found) = namesakes.min_by_key(|registration| registration.call_arity().abs_diff(arity)) else {
            return Answer::Unknown;
        };
        if found.call_arity() != arity {
            let value = if found.is_function { ", and gives a value" } else { "" };
            return Answer::Error(format!("{name} takes {} argument(s){value}", found.arity));
        }
        let value = export_literal(terms, call).and_then(|call| (found.body)(&call));
        match value.and_then(|value| value.check_depth().map(|()| value)) {
            Ok(value) if found.is_function => Answer::Value(value),
            Ok(value) => Answer::Holds(value != false.into()),
            Err(problem) => Answer::Error(problem),
        }
    }

    pub(crate) fn call_outside(&mut self, terms: &mut Terms, call: Word) -> Result<bool, Fault> {
        self.consult("call", |system| system.answer(terms, call))?.conclude(terms, call)
    }
}
