//! `--broker`, and the flags that go with it.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use conatus_mqtt::{ActionRoute, PerceptRoute, Settings};

use super::env_command::parse_seconds;

#[derive(Args)]
#[command(next_help_heading = "Several machines")]
pub(super) struct BrokerArguments {
    /// Join other hosts and clients at this MQTT broker: `mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT][/PREFIX]`
    ///
    /// The password may instead be in CONATUS_BROKER_PASSWORD.
    // It is parsed later, as the parser's error would show the password.
    #[arg(long, value_name = "URL")]
    broker: Option<String>,
    /// Run only the agents that the project places `at "NAME"`; those without `at` are at `main`
    #[arg(long, value_name = "NAME", default_value = "main", requires = "broker")]
    host: String,
    /// Start the agents only once all the project's hosts are there
    #[arg(long, requires = "broker")]
    wait_for_hosts: bool,
    /// How long a host may be silent before asks to it fail [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, requires = "broker")]
    host_timeout: Option<Duration>,
    /// How many messages may wait for one host before `.send` fails
    #[arg(long, value_name = "N", default_value_t = Settings::BUFFER, requires = "broker")]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(2..))]
    send_buffer: usize,
    /// Let agents write to this MQTT client before it has written to them; may be repeated
    #[arg(long = "client", value_name = "NAME", requires = "broker")]
    clients: Vec<String>,
    /// Perceive the last payload on each matching topic, as in `temperature=home/+/temp`; may be repeated
    #[arg(long = "percept", value_name = "NAME=FILTER", requires = "broker")]
    percepts: Vec<PerceptRoute>,
    /// Publish each action of this name, as in `switch=home/+/lamp`; may be repeated
    #[arg(long = "action", value_name = "NAME=TOPIC", requires = "broker", conflicts_with_all = ["world", "stub_actions"])]
    actions: Vec<ActionRoute>,
    /// Accept these certificate authorities instead of the system's
    #[arg(long, value_name = "PEM", requires = "broker")]
    ca_file: Option<PathBuf>,
    /// Show the broker this certificate
    #[arg(long, value_name = "PEM", requires_all = ["broker", "key_file"])]
    cert_file: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "PEM", requires = "cert_file")]
    key_file: Option<PathBuf>,
}

impl BrokerArguments {
    pub(super) fn host(&self) -> Option<String> {
        self.broker.as_ref().map(|_| self.host.clone())
    }

    pub(super) fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    pub(super) fn settings(&self) -> Result<Option<Settings>, String> {
        let Some(url) = &self.broker else { return Ok(None) };
        Ok(Some(Settings {
            address: url.parse()?,
            ca_file: self.ca_file.clone(),
            identity: self.cert_file.clone().zip(self.key_file.clone()),
            host_timeout: self.host_timeout.unwrap_or(Settings::HOST_TIMEOUT),
            buffer: self.send_buffer,
            waits_for_hosts: self.wait_for_hosts,
            clients: self.clients.clone(),
            percepts: self.percepts.clone(),
            actions: self.actions.clone(),
        }))
    }
}
