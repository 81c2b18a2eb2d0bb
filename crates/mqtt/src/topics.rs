//! The topics of one project. A name is always one level of a topic, whatever characters it has.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const LONGEST_TOPIC: usize = u16::MAX as usize;

/// What a topic of the project is for.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    /// The heartbeats of a host.
    Host(String),
    /// What one host tells another.
    Link { to: String, from: String },
    /// A message between an agent and a client.
    Mail { to: String, from: String },
}

/// Whether a broker may close the connection over this character in a topic that is published to.
fn is_barred(character: char) -> bool {
    let code = u32::from(character);
    "+#".contains(character) || character.is_control() || (0xFDD0..=0xFDEF).contains(&code) || code & 0xFFFE == 0xFFFE
}

pub(crate) fn can_publish_to(topic: &str) -> bool {
    (1..=LONGEST_TOPIC).contains(&topic.len()) && !topic.contains(is_barred)
}

pub(crate) fn level(name: &str) -> String {
    let escape = |character: char| match character.to_string() {
        text if is_barred(character) || "/%".contains(character) => {
            utf8_percent_encode(&text, NON_ALPHANUMERIC).collect()
        }
        text => text,
    };
    name.chars().map(escape).collect()
}

pub(crate) struct Topics {
    pub(crate) prefix: String,
}

impl Topics {
    pub(crate) fn name(&self, topic: &Topic) -> String {
        match topic {
            Topic::Host(host) => format!("{}/hosts/{}", self.prefix, level(host)),
            Topic::Link { to, from } => format!("{}/links/{}/{}", self.prefix, level(to), level(from)),
            Topic::Mail { to, from } => format!("{}/mail/{}/{}", self.prefix, level(to), level(from)),
        }
    }

    /// What a host subscribes to. All mail under an agent's name comes, so that a wrong topic gets a warning.
    pub(crate) fn filters(&self, host: &str) -> [String; 3] {
        ["hosts/+", &format!("links/{}/+", level(host)), "mail/#"].map(|rest| format!("{}/{rest}", self.prefix))
    }

    pub(crate) fn parse(&self, topic: &str) -> Option<Topic> {
        let levels: Vec<_> = topic.strip_prefix(&self.prefix)?.strip_prefix('/')?.split('/').collect();
        let name = |level| percent_decode_str(level).decode_utf8().ok().map(String::from);
        Some(match levels[..] {
            ["hosts", host] => Topic::Host(name(host)?),
            ["links", to, from] => Topic::Link { to: name(to)?, from: name(from)? },
            ["mail", to, from] => Topic::Mail { to: name(to)?, from: name(from)? },
            _ => return None,
        })
    }
}

#[test]
fn a_name_stays_one_level() {
    let topics = Topics { prefix: "site/a".into() };
    let topic = Topic::Mail { to: "a/+#%41\0".into(), from: "José".into() };
    assert_eq!(topics.name(&topic), "site/a/mail/a%2F%2B%23%2541%00/José");
    assert_eq!(topics.parse(&topics.name(&topic)), Some(topic));
    assert_eq!(topics.parse("site/ab/hosts/x"), None);
}
