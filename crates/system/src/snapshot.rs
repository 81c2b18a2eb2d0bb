//! A system between two steps as plain data, so that a replay can go on from there.

use serde::{Deserialize, Serialize};

use crate::directory::Directory;
use crate::outside::SavedOutside;
use crate::roster::{Roster, SavedRoster, Seat};
use crate::schedule::Schedule;
use crate::system::{Ending, System};
use crate::tape::Bookmark;
use crate::world::{NextEvent, SavedWorld, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    /// The digest of the image, whose addresses the agents hold.
    image: String,
    now: u64,
    slip: u64,
    roster: SavedRoster,
    schedule: Schedule,
    directory: Directory,
    world: Option<SavedWorld>,
    event: NextEvent,
    ending: Option<Ending>,
    outside: SavedOutside,
    /// The agents of a directed system that have yet to gain their initial beliefs.
    newcomers: Vec<Seat>,
}

/// A point of a recording, with all that a replay had there.
pub struct Snapshot {
    pub(crate) state: State,
    pub(crate) bookmark: Bookmark,
}

impl Snapshot {
    /// How many steps had been made.
    pub fn steps(&self) -> u64 {
        self.bookmark.step
    }
}

impl System {
    pub(crate) fn save(&mut self) -> Option<State> {
        Some(State {
            image: self.outside.as_ref()?.image.clone(),
            now: self.time.now(),
            slip: self.time.slip(),
            world: self.world.as_mut().map_or(Some(None), |world| world.save().map(Some))?,
            roster: self.roster.save(),
            schedule: self.schedule.clone(),
            directory: self.directory.clone(),
            event: self.event,
            ending: self.ending,
            outside: self.outside.as_ref()?.save(),
            newcomers: self.probe.as_ref().map_or(Vec::new(), |probe| probe.notes().newcomers.clone()),
        })
    }

    /// How many words the heaps of the agents and the world hold.
    pub fn heap_words(&self) -> usize {
        self.roster.agents().chain(self.world.as_ref().map(World::agent)).map(|agent| agent.heap_words()).sum()
    }

    /// The present point of a replay. The last has none, nor has one at which the world has something left to tell.
    pub fn snapshot(&mut self) -> Option<Snapshot> {
        Some(Snapshot { bookmark: self.tape()?.bookmark()?, state: self.save()? })
    }

    /// Takes a replay to a point of its recording, earlier or later. If that fails, it must be taken to another.
    #[must_use]
    pub fn go_to(&mut self, Snapshot { state, bookmark }: &Snapshot) -> Option<()> {
        if state.image != self.outside.as_ref()?.image {
            return None;
        }
        self.roster = Roster::restore(&self.build.image, &state.roster)?;
        if let Some(world) = &mut self.world {
            world.restore(state.world.as_ref()?)?;
        }
        self.outside.as_mut()?.restore(&state.outside)?;
        (self.schedule, self.directory) = (state.schedule.clone(), state.directory.clone());
        (self.event, self.ending) = (state.event, state.ending);
        self.probe.iter().for_each(|probe| probe.notes().newcomers.clone_from(&state.newcomers));
        self.time.replay(state.now, state.slip);
        self.tape()?.seek(*bookmark, state.now)
    }
}
