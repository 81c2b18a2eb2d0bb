//! The payloads between an agent and a client that is not a host.

use conatus_system::{Letter, News, Term};
use serde::{Deserialize, Serialize};

use crate::hosts::encode;
use crate::topics::Topic;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Payload {
    performative: String,
    content: Term,
    /// The content as a program would write it. It is only ever sent, but a client may pass a payload on as it is.
    #[serde(default)]
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<Term>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    answers: Option<Term>,
}

pub(crate) fn read(from: &str, to: &str, payload: &[u8]) -> Result<Letter, String> {
    let Payload { performative, content, id, answers, .. } =
        serde_json::from_slice(payload).map_err(|error| format!("its payload is malformed: {error}"))?;
    let (content, is_code) = match content {
        // `.add_plan` and `.relevant_plans` take the text of a plan or a trigger, in quotes or in braces.
        Term::String(text) if text.trim_start().starts_with('{') => (Term::String(text), true),
        Term::String(text) if !matches!(&*performative, "tellHow" | "askHow") => {
            (text.parse().map_err(|error| format!("its content is malformed: {error}"))?, false)
        }
        content => (content, false),
    };
    Ok(Letter { from: from.to_owned(), to: Some(to.to_owned()), performative, content, is_code, id, answers })
}

/// What to publish, if a client has any use for this news.
pub(crate) fn write(client: &str, news: News) -> Option<(Topic, Vec<u8>)> {
    let (from, payload) = match news {
        News::Mail(Letter { from, performative, content, is_code, id, answers, .. }) => {
            let text = match &content {
                Term::String(source) if is_code => source.clone(),
                content => content.to_string(),
            };
            (from, encode(&Payload { performative, content, text, id, answers }))
        }
        News::Refused { from, answers, reason, .. } => {
            (from, encode(&serde_json::json!({"error": reason, "answers": answers})))
        }
        _ => return None,
    };
    Some((Topic::Mail { to: client.to_owned(), from }, payload))
}
