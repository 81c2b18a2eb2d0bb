//! Actions on what all agents share: who exists, the directory, and whether the run goes on.

use std::path::Path;
use std::sync::Arc;

use conatus_engine::image::{Action, Name, Trigger};
use conatus_engine::{Result, Word};

use super::Call;
use crate::host::TurnHost;
use crate::roster::Seat;
use crate::schedule::Alarm;
use crate::system::Ending;
use crate::{Agent, Terms};

/// Gives something to an agent, which may be the caller.
fn give(
    host: &mut TurnHost<'_>,
    call: &mut Call<'_>,
    seat: Seat,
    gift: impl FnOnce(&mut Agent) -> Result<()>,
) -> Result<()> {
    if seat == host.seat {
        return gift(call.agent);
    }
    host.give(seat, gift);
    Ok(())
}

/// Sets an alarm, and tells agents how long they have left.
fn give_notice(
    host: &mut TurnHost<'_>,
    call: &mut Call<'_>,
    alarm: Alarm,
    ticks: i64,
    seats: impl Iterator<Item = Seat>,
) -> Result<bool> {
    let tick = host.system.time.now().saturating_add(ticks.unsigned_abs());
    host.system.schedule.set_alarm(tick, alarm);
    host.system.probe.iter().for_each(|probe| probe.notes().has_given_notice = true);
    for seat in seats {
        // The notice comes after the initial goals, whether or not the agent has had a turn.
        host.system.begin_agent(seat, host.observer);
        give(host, call, seat, |agent| tell_of_shutdown(agent, ticks))?;
    }
    Ok(true)
}

pub(crate) fn tell_of_shutdown(agent: &mut Agent, ticks: i64) -> Result<()> {
    let ticks = agent.terms().number(ticks)?;
    let notice = agent.terms().structure(Name::JagShuttingDown.word(), &[ticks])?;
    agent.post_event(Trigger::Added, notice)
}

pub(super) fn stop(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let (delay, status) = (call.whole(0)?, call.whole(1)?);
    let status = u8::try_from(status).map_err(|_| call.complain("an exit status is a number from 0 to 255"))?;
    if delay > 0 {
        host.system.announce_stop(status, delay);
        let seats = host.system.roster.all_seats();
        return give_notice(host, call, Alarm::Stop { status }, delay, seats);
    }
    host.system.ending = Some(Ending::Stopped { status });
    Ok(true)
}

pub(super) fn kill(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let name = call.text(0)?;
    let Some(seat) = host.system.roster.find(name.as_bytes()) else {
        let refusal =
            |place| Err(call.complain(format!("{name} runs at the host {place}, and only there can it be killed")));
        return host.system.remote_host_of(&name).map_or(Ok(false), refusal);
    };
    if let Some(path) = host.system.belief_file(seat).map(Path::to_owned) {
        let victim = host.system.roster[seat].agent.as_deref().unwrap_or(call.agent);
        let text = victim.has_started().then(|| super::memory::facts(victim));
        let saved = host.system.consult("write", |_| text.map_or(Ok(()), |text| super::memory::write(text, &path)))?;
        saved.map_err(|problem| call.complain(problem))?;
    }
    match call.whole(1)? {
        delay @ 1.. => return give_notice(host, call, Alarm::Kill(seat), delay, std::iter::once(seat)),
        _ if seat == host.seat => host.is_leaving = true,
        _ => host.system.dismiss(seat),
    }
    Ok(true)
}

pub(super) fn create(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let file = (call.arity() > 1).then(|| call.text(1)).transpose()?;
    if call.arity() > 2 {
        refuse_java_classes(call)?;
    }
    let is_unnamed = call.argument(0)?.is_variable();
    let stem = file.as_deref().and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or("agent");
    let name = host.system.free_name(&if is_unnamed { stem.to_owned() } else { call.text(0)? });
    let birth = host.system.build.birth(file.as_deref()).map_err(|problem| call.complain(problem))?;
    let agent = Agent::new(Arc::clone(&host.system.build.image), birth.program, &name);
    host.system.admit(&name, agent, birth, Default::default()).map_err(|problem| call.complain(problem))?;
    let name = call.terms().atom(&name)?;
    Ok(!is_unnamed || call.answer(0, name)?)
}

fn refuse_java_classes(call: &mut Call<'_>) -> Result<()> {
    let options = call.argument(2)?;
    let check = |terms: &mut Terms, option: Word| {
        let Some(&class) = terms.arguments(terms.core(option)).first() else { return Ok(()) };
        let class = terms.resolve(class)?;
        match terms.text_of(class).to_owned() {
            class if conatus_compiler::is_stock_class(&class) => Ok(()),
            class => Err(terms.complain(format_args!("`{class}` is a Java class, which cannot run here"))),
        }
    };
    call.terms().for_each_item(options, check).map(drop)
}

pub(super) fn clone(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let (name, parent) = (host.system.free_name(&call.text(0)?), &host.system.roster[host.seat]);
    let (birth, verbosity) = (parent.birth.clone(), parent.verbosity);
    let clone = call.agent.offspring(&name).and_then(|clone| host.system.withdraw_inherited(call.agent.name(), clone));
    let seat = host.system.admit(&name, clone, birth, verbosity).map_err(|problem| call.complain(problem))?;
    host.system.world.iter_mut().for_each(|world| world.inherit(host.seat, seat));
    Ok(true)
}

pub(super) fn use_directory(host: &mut TurnHost<'_>, call: &mut Call<'_>, action: Action) -> Result<bool> {
    let (service, own) = (call.text(0)?, host.seat);
    let system = &mut *host.system;
    let name = Arc::clone(&system.roster[own].name);
    match action {
        Action::DfRegister => {
            system.announce_service(&service, &name, true);
            for subscriber in system.directory.register(&service, own) {
                give(host, call, subscriber, |agent| tell_of_offer(agent, &name, &service))?;
            }
        }
        Action::DfSubscribe => {
            system.directory.subscribe(&service, own);
            system.providers(&service).try_for_each(|provider| tell_of_offer(call.agent, provider, &service))?;
        }
        Action::DfDeregister => {
            system.announce_service(&service, &name, false);
            system.directory.deregister(&service, own);
        }
        _ => return call.conclude_with_list(system.providers(&service), Terms::atom),
    }
    Ok(true)
}

pub(crate) fn tell_of_offer(subscriber: &mut Agent, provider: &str, service: &str) -> Result<()> {
    let terms = subscriber.terms();
    let (sender, functor) = (terms.atom("df")?, terms.atom("provider")?);
    let arguments = [terms.atom(provider)?, terms.string(service)?];
    let offer = terms.structure(functor, &arguments)?;
    subscriber.deliver_from(sender, Name::Tell.word(), offer)
}
