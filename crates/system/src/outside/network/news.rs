//! What passes between a system and its link.

use serde::{Deserialize, Serialize};

use crate::term::Term;

/// A message between agents, on its way from one machine to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    /// The sender.
    pub from: String,
    /// The receiver. A broadcast has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Such as `tell`.
    pub performative: String,
    /// What it says.
    pub content: Term,
    /// Whether the content has plans, rules or triggers in it, and so travels as a string of source text.
    #[serde(default, rename = "code", skip_serializing_if = "std::ops::Not::not")]
    pub is_code: bool,
    /// What a reply must name, if the sender waits for one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Term>,
    /// The `id` to which this is the reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Term>,
}

/// What one host tells another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "nearly all news is mail")]
pub enum News {
    /// A message.
    Mail(Letter),
    /// An ask was not given to its receiver.
    Refused {
        /// The receiver.
        from: String,
        /// The agent that asked.
        to: String,
        /// The `id` of the ask.
        answers: Term,
        /// Why.
        reason: String,
    },
    /// The host has just the agents that the project gives it, and they offer nothing.
    Reset,
    /// The host has one more agent.
    Joined(String),
    /// An agent has gone, with its offers.
    Left(String),
    /// A client has written to an agent, and can be written to.
    Client(String),
    /// An agent has registered a service, or withdrawn it.
    Service {
        /// The text of the service.
        name: String,
        /// The agent.
        provider: String,
        /// Which of the two.
        offered: bool,
    },
    /// `.stopMAS`
    Stop {
        /// The exit status.
        status: u8,
        /// In ticks.
        delay: i64,
    },
}

/// What a link gives its system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrival {
    /// The next piece of news from a host.
    News(String, News),
    /// A host has left, has started anew, or has not been heard for too long.
    Lost(String),
    /// A host that was lost is heard again.
    Found(String),
    /// What a client has published. It may be meant for another host.
    Published {
        /// The name that the client gives itself.
        from: String,
        /// The receiver.
        to: String,
        /// The message, or why it is none.
        letter: Result<Letter, String>,
    },
    /// A client that can be written to before it has written.
    Client(String),
}

/// Where news goes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Destination {
    /// To one host.
    Host(String),
    /// To all the other hosts.
    Everywhere,
    /// To something that is not a host, by its name.
    Client(String),
}

/// Carries news to other hosts, in order and once each. It never blocks. Dropping it takes leave of them.
pub trait Link: Send {
    /// Takes news on.
    ///
    /// # Errors
    /// It is too large, or there is no room for it.
    fn send(&mut self, destination: &Destination, news: News) -> Result<(), String>;
}
