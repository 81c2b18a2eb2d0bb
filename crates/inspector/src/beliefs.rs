//! An agent's beliefs as text, with those marked that have come or gone.

use std::collections::HashSet;

use conatus_engine::{Parts, Result, Style, Word};
use conatus_system::{Agent, Terms, show};
use serde::Serialize;
use serde_json::{Value, json};

/// The most beliefs that are shown. Changes come first, so those are never the ones left out.
const MOST_SHOWN: usize = 300;

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Belief {
    pub(crate) text: String,
    pub(crate) annotations: String,
    rule: bool,
}

impl Belief {
    pub(crate) fn of(terms: &mut Terms, belief: Word) -> Result<Belief> {
        let (parts, rule) = (terms.parts(belief), terms.quotation(belief).is_some());
        let bare = if rule { belief } else { terms.literal(Parts { annotations: Word::NIL, ..parts })? };
        let has_annotations = !rule && parts.annotations != Word::NIL;
        let annotations = if has_annotations { show(terms, parts.annotations, Style::Source) } else { String::new() };
        Ok(Belief { text: show(terms, bare, Style::Bare), annotations, rule })
    }
}

fn all(agent: &mut Agent) -> Result<Vec<Belief>> {
    let (list, mut beliefs) = (agent.beliefs()?, Vec::new());
    agent.terms().for_each_item(list, |terms, belief| Belief::of(terms, belief).map(|it| beliefs.push(it)))?;
    Ok(beliefs)
}

/// The beliefs that contain a text. `earlier` is the same agent before the changes that are to be marked.
pub(crate) fn listing(agent: &mut Agent, earlier: Option<&mut Agent>, search: &str) -> Result<Value> {
    let (now, before) = (all(agent)?, earlier.map(all).transpose()?);
    let before = before.as_ref().unwrap_or(&now);
    let (had, has): (HashSet<_>, HashSet<_>) = (before.iter().collect(), now.iter().collect());
    let removed = before.iter().filter(|belief| !has.contains(belief)).map(|belief| (belief, "removed"));
    let present = now.iter().map(|belief| (belief, if had.contains(belief) { "" } else { "added" }));
    let search = search.to_lowercase();
    let is_wanted = |belief: &Belief| {
        search.is_empty() || [&*belief.text, &belief.annotations].concat().to_lowercase().contains(&search)
    };
    let mut found: Vec<_> = removed.chain(present).filter(|(belief, _)| is_wanted(belief)).collect();
    found.sort_by_key(|(belief, change)| (change.is_empty(), belief.rule));
    let shown = found.iter().take(MOST_SHOWN).map(|(belief, change)| json!({ "belief": belief, "change": change }));
    Ok(json!({ "shown": shown.collect::<Vec<_>>(), "count": found.len() }))
}
