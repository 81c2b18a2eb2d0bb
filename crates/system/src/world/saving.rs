//! A world as plain data, and back.

use std::sync::Arc;

use conatus_engine::{ActionId, Package, Parcel, Word};
use serde::{Deserialize, Serialize};

use super::dependencies::{Dependencies, Reader};
use super::percepts::{Answers, View};
use super::{Member, World};
use crate::Agent;
use crate::random::Random;
use crate::roster::Seat;

#[derive(Serialize, Deserialize)]
struct SavedTerm(Vec<u32>, u32);

impl SavedTerm {
    fn of(package: &Package) -> Self {
        SavedTerm(package.parcel().words.to_vec(), package.parcel().root.0)
    }

    fn package(&self) -> Package {
        Package::new(Parcel { words: &self.0, origin: 1, root: Word(self.1) })
    }
}

fn save_answers(answers: &Answers) -> Vec<SavedTerm> {
    answers.iter().map(SavedTerm::of).collect()
}

fn restore_answers(answers: &[SavedTerm]) -> Answers {
    answers.iter().map(SavedTerm::package).collect()
}

#[derive(Serialize, Deserialize)]
struct SavedMember {
    seat: Seat,
    answers: Vec<Vec<SavedTerm>>,
    stale: Vec<usize>,
    blocked: Vec<(u32, SavedTerm)>,
    may_unblock: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedWorld {
    agent: Vec<u32>,
    now: u64,
    random: Random,
    dependencies: Dependencies,
    concerned: Vec<Reader>,
    members: Vec<SavedMember>,
    shared: Vec<Option<Vec<SavedTerm>>>,
}

impl World {
    pub(crate) fn agent(&self) -> &Agent {
        &self.agent
    }

    /// There is nothing while it has news to tell.
    pub(crate) fn save(&mut self) -> Option<SavedWorld> {
        let save_member = |(&seat, member): (&Seat, &Member)| SavedMember {
            seat,
            answers: member.view.answers.iter().map(save_answers).collect(),
            stale: member.view.stale.clone(),
            blocked: member.blocked.iter().map(|(id, action)| (id.0, SavedTerm::of(action))).collect(),
            may_unblock: member.may_unblock,
        };
        self.host.news.is_empty().then(|| SavedWorld {
            agent: self.agent.save(),
            now: self.host.now,
            random: self.host.random,
            dependencies: self.host.dependencies.clone(),
            concerned: self.host.concerned.clone(),
            members: self.members.iter().map(save_member).collect(),
            shared: self.shared.iter().map(|answers| answers.as_ref().map(save_answers)).collect(),
        })
    }

    pub(crate) fn restore(&mut self, saved: &SavedWorld) -> Option<()> {
        let restore_member = |member: &SavedMember| {
            let mut view = View::new(member.answers.len());
            view.update(member.answers.iter().map(|answers| restore_answers(answers)).enumerate().collect());
            view.stale.clone_from(&member.stale);
            let blocked = member.blocked.iter().map(|(id, action)| (ActionId(*id), action.package())).collect();
            (member.seat, Member { view, blocked, may_unblock: member.may_unblock })
        };
        *self.agent = Agent::restore(Arc::clone(&self.host.build.image), &saved.agent)?;
        self.members = saved.members.iter().map(restore_member).collect();
        self.shared = saved.shared.iter().map(|answers| answers.as_deref().map(restore_answers)).collect();
        let host = &mut self.host;
        (host.now, host.random, host.news) = (saved.now, saved.random, Vec::new());
        (host.dependencies, host.concerned) = (saved.dependencies.clone(), saved.concerned.clone());
        Some(())
    }
}
