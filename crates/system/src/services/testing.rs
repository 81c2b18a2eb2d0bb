//! The actions with which a test reports to whoever watches the run.

use conatus_engine::{Result, Style};

use super::Call;
use crate::host::TurnHost;
use crate::incident::{show, spot};
use crate::observer::{TestEvent, Verdict};

pub(super) fn tell(host: &mut TurnHost<'_>, event: TestEvent) -> Result<bool> {
    host.observer.test_event(&host.system.roster[host.seat].name, event);
    Ok(true)
}

pub(super) fn fail(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let mut shown = |index, style| call.argument(index).map(|term| show(call.terms(), term, style));
    let words = shown(0, Style::Text)?;
    let verdict = match call.arity() {
        1 => Verdict::Message(words),
        3 => {
            let mut shown = |index| call.argument(index).map(|term| show(call.terms(), term, Style::Source));
            Verdict::Mismatch { expected: words + &shown(1)?, actual: shown(2)? }
        }
        _ => return Err(conatus_engine::Fault::WrongArguments),
    };
    let spot = call.agent.caller_place().map(|place| spot(call.terms(), place, &host.system.build.debug));
    tell(host, TestEvent::Failed { spot, verdict })
}
