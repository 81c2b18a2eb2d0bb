//! `conatus traces`

use std::io::{BufWriter, ErrorKind, Write};
use std::sync::Arc;

use clap::Args;
use conatus_compiler::{Settings, Sources};
use conatus_system::{Bounds, IncidentKind, Options, Refusal};

use super::run::unusable;
use super::target::{SystemLimits, TargetArguments};
use super::{Status, incidents, problems};

/// How many undeclared actions a warning names.
const MOST_NAMED: usize = 5;

#[derive(Args)]
pub(super) struct Traces {
    #[command(flatten)]
    target: TargetArguments,
    /// Cut each trace that could go on after this many actions
    #[arg(long, value_name = "N", default_value_t = Bounds::default().actions)]
    bound: usize,
    /// Let each action succeed that no clause is about
    #[arg(long)]
    stub_actions: bool,
    #[command(flatten)]
    limits: SystemLimits,
    /// Give up beyond this many states, or this many traces
    #[arg(long, value_name = "N", default_value_t = Bounds::default().states)]
    max_states: usize,
}

impl Traces {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let (build, sources) = self.target.build_with(match self.stub_actions {
            true => |settings: Settings| settings.with_open_choices().with_environment(),
            false => Settings::with_open_choices,
        })?;
        let bounds = Bounds { actions: self.bound, states: self.max_states };
        let options = Options { stubs_actions: self.stub_actions, ..self.limits.options() };
        let found = conatus_system::Traces::of(&Arc::new(build), bounds, &options)
            .map_err(|refusal| self.explain(refusal, &sources))?;
        found.warnings.iter().for_each(|warning| problems::write_to_stderr(&incidents::describe(warning, &sources)));
        if !found.undeclared.is_empty() {
            let names: Vec<_> = found.undeclared.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
            let (names, more) = (names.join(", "), if found.undeclared.len() > MOST_NAMED { " and more" } else { "" });
            problems::write_to_stderr(&format!(
                "warning: no clause is about {names}{more}; such actions fail, unless you give `--stub-actions`"
            ));
        }
        if found.traces.is_empty() {
            problems::write_to_stderr("note: there is no trace, as every run ends in a loop without actions");
        }
        let mut out = BufWriter::new(std::io::stdout().lock());
        match found.traces.iter().try_for_each(|trace| writeln!(out, "{trace}")).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unusable(format!("cannot write: {error}"))),
            _ => Ok(()),
        }
    }

    fn explain(&self, refusal: Refusal, sources: &Sources) -> Status {
        let too_many = |what| {
            format!("the limit of {} {what} was reached; lower `--bound`, or raise `--max-states`", self.max_states)
        };
        problems::show_error(&match refusal {
            Refusal::Unexplorable { agent, cause, spot } => {
                let place = spot.map(|spot| format!("at {}, ", incidents::place(&spot, sources))).unwrap_or_default();
                return unusable(format!("cannot list the traces: {place}{agent} {cause}"));
            }
            Refusal::Overflow { agent, limit } => {
                format!("{agent} can overflow its {limit} limit, and the traces beyond that are not known")
            }
            Refusal::Broken(incident) => {
                problems::write_to_stderr(&incidents::describe(&incident, sources));
                let message = "the traces beyond this point are not known".to_owned();
                if matches!(incident.kind, IncidentKind::World { limit: None, .. }) {
                    return unusable(message);
                }
                message
            }
            Refusal::NoStart(message) => message,
            Refusal::NoWorld(message) => return unusable(message),
            Refusal::TooManyStates => too_many("states"),
            Refusal::TooManyTraces => too_many("traces"),
        });
        Status::LimitReached
    }
}
