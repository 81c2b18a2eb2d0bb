//! Which of the plans that the test files load were never chosen.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use conatus_compiler::{Location, Sources, Suite};

use super::discovery::{identity, shortened};

struct Plan {
    description: String,
    is_reached: bool,
}

/// Plans by file and offset, as several test files may load the same one.
#[derive(Default)]
pub(super) struct Coverage(BTreeMap<(PathBuf, u32), Plan>);

fn key(trigger: Location, sources: &Sources) -> (PathBuf, u32) {
    (identity(&sources[trigger.file].path), trigger.span.start)
}

impl Coverage {
    pub(super) fn add_plans(&mut self, sources: &Sources) {
        for trigger in Suite::plans_under_test(sources) {
            let text = sources.text(trigger).split_whitespace().collect::<Vec<_>>().join(" ");
            let key = key(trigger, sources);
            let description = format!("{}:{}: {text}", shortened(&key.0).display(), sources.line(trigger));
            self.0.entry(key).or_insert(Plan { description, is_reached: false });
        }
    }

    pub(super) fn reach(&mut self, triggers: &HashSet<Location>, sources: &Sources) {
        for &trigger in triggers {
            self.0.entry(key(trigger, sources)).and_modify(|plan| plan.is_reached = true);
        }
    }

    pub(super) fn plan_count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn unreached(&self) -> Vec<&str> {
        self.0.values().filter(|plan| !plan.is_reached).map(|plan| &*plan.description).collect()
    }
}
