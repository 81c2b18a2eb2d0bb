//! The internal actions that the engine leaves to its host.

mod agents;
mod files;
mod format;
mod memory;
mod testing;
mod text;

use conatus_compiler::Verbosity;
use conatus_engine::image::Action;
use conatus_engine::{Fault, Number, Result, Style, Word};

use crate::host::TurnHost;
use crate::observer::TestEvent;
use crate::random::Random;
use crate::{Agent, Terms};
pub(crate) use agents::{tell_of_offer, tell_of_shutdown};
pub(crate) use text::Patterns;

/// The version of Jason whose dialect this is.
const DIALECT: &str = "3.3.2";

/// A call of an internal action.
struct Call<'a> {
    agent: &'a mut Agent,
    term: Word,
}

impl Call<'_> {
    fn terms(&mut self) -> &mut Terms {
        self.agent.terms()
    }

    fn arity(&mut self) -> usize {
        self.agent.terms().arguments(self.term).len()
    }

    fn argument(&mut self, index: usize) -> Result<Word> {
        self.agent.terms().resolved_argument(self.term, index)
    }

    /// A string without its quotes, or any other term as it prints.
    fn text(&mut self, index: usize) -> Result<String> {
        let term = Some(self.argument(index)?).filter(|term| !term.is_variable()).ok_or(Fault::WrongArguments)?;
        let text = self.terms().show(term, Style::Text)?;
        Ok(self.terms().text_of(text).to_owned())
    }

    /// A whole number, or zero if the argument is left out.
    fn whole(&mut self, index: usize) -> Result<i64> {
        if index >= self.arity() {
            return Ok(0);
        }
        let term = self.argument(index)?;
        self.terms().as_number(term).map(Number::whole).ok_or(Fault::WrongArguments)
    }

    fn answer(&mut self, index: usize, result: Word) -> Result<bool> {
        let argument = self.argument(index)?;
        self.terms().unify(argument, result)
    }

    /// Unifies the last argument with what `make` gives.
    fn conclude(&mut self, make: impl FnOnce(&mut Terms) -> Result<Word>) -> Result<bool> {
        let (last, result) = (self.arity() - 1, make(self.terms())?);
        self.answer(last, result)
    }

    /// Unifies the last argument with a list of atoms or strings.
    fn conclude_with_list<'t>(
        &mut self,
        texts: impl Iterator<Item = &'t str>,
        make: fn(&mut Terms, &str) -> Result<Word>,
    ) -> Result<bool> {
        self.conclude(|terms| {
            let items = texts.map(|text| make(terms, text)).collect::<Result<Vec<_>>>()?;
            terms.list(&items)
        })
    }

    /// Unifies each argument with a number.
    fn answer_with_numbers(&mut self, numbers: &[i16]) -> Result<bool> {
        let mut arguments = 0..self.arity();
        arguments.try_fold(true, |held, index| Ok(held && self.answer(index, Word::int(numbers[index].into()))?))
    }

    fn complain(&mut self, problem: impl std::fmt::Display) -> Fault {
        self.terms().complain(format_args!("{problem}"))
    }
}

/// The date and the time, from the year down to the millisecond.
fn calendar(system: &mut crate::System) -> [i16; 7] {
    let now = system.time.calendar();
    let [month, day, hour, minute, second] =
        [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(i16::from);
    [now.year(), month, day, hour, minute, second, now.millisecond()]
}

/// Carries out an action if it needs nothing of the system but a place for its patterns.
pub(crate) fn serve_alone(
    patterns: &mut Patterns,
    agent: &mut Agent,
    action: Action,
    term: Word,
) -> Option<Result<bool>> {
    matches!(action, Action::Replace | Action::Delete)
        .then(|| text::replace(patterns, &mut Call { agent, term }, action))
}

pub(crate) fn serve(host: &mut TurnHost<'_>, agent: &mut Agent, action: Action, term: Word) -> Result<bool> {
    let call = &mut Call { agent, term };
    match action {
        Action::Ask => host.system.ask_file(call.terms(), term),
        Action::Puts => text::puts(host, call),
        Action::Printf => text::printf(host, call),
        Action::Log => text::log(host, call),

        Action::Verbose => {
            host.system.roster[host.seat].verbosity = Verbosity::of_level(call.whole(0)?);
            Ok(true)
        }
        Action::SetRandomSeed => {
            let member = &mut host.system.roster[host.seat];
            (member.random, member.is_seeded) = (Random::new(call.whole(0)? as u64), true);
            Ok(true)
        }
        Action::Time => {
            let now = host.system.consult("calendar", calendar)?;
            call.answer_with_numbers(&now[3..])
        }
        Action::Date => {
            let now = host.system.consult("calendar", calendar)?;
            call.answer_with_numbers(&now[..3])
        }
        Action::NanoTime => {
            let now = host.system.consult("nanoseconds", |system| system.time.nanoseconds())?;
            call.conclude(|terms| terms.number(now))
        }
        Action::Version => call.conclude(|terms| terms.string(DIALECT)),
        Action::SaveAgent => files::save_agent(host, call),
        Action::ListFiles => files::list_files(host, call),
        Action::TestPass => testing::tell(host, TestEvent::Passed),
        Action::TestFail => testing::fail(host, call),
        Action::TestDone => testing::tell(host, TestEvent::Done),
        Action::StopMas => agents::stop(host, call),
        Action::AllNames => call.conclude_with_list(host.system.all_names().into_iter(), Terms::atom),
        Action::CreateAgent => agents::create(host, call),
        Action::Clone => agents::clone(host, call),
        Action::KillAgent => agents::kill(host, call),
        Action::DfRegister | Action::DfDeregister | Action::DfSearch | Action::DfSubscribe => {
            agents::use_directory(host, call, action)
        }
        _ => serve_alone(&mut host.system.patterns, call.agent, action, term).unwrap_or(Err(Fault::Unsupported)),
    }
}
