//! The agents that exist, by name and by seat. A seat is used again once its agent has gone.

use std::sync::Arc;

use conatus_compiler::{Birth, Verbosity};
use conatus_engine::detail;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::Agent;
use crate::random::Random;

/// The place of an agent in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seat(pub(crate) u32);

#[derive(Clone)]
pub(crate) struct Member {
    /// It is out during the agent's own turn.
    pub(crate) agent: Option<Box<Agent>>,
    pub(crate) name: Arc<str>,
    pub(crate) birth: Birth,
    pub(crate) verbosity: Verbosity,
    pub(crate) random: Random,
    /// Whether it has called `.set_random_seed`.
    pub(crate) is_seeded: bool,
    /// How many agents were created before it.
    pub(crate) serial: u64,
    /// Whether it may have changed since this was cleared.
    pub(crate) is_touched: bool,
    /// Whether there has been a warning of a broadcast for which it had no room.
    pub(crate) has_missed_mail: bool,
}

impl Member {
    /// Its random numbers, if its program has chosen them.
    pub(crate) fn seeded_random(&self) -> Option<Random> {
        self.is_seeded.then_some(self.random)
    }
}

/// The bytes of a name, which is how the engine gives a receiver. A short one lies in the table itself.
#[derive(Clone, PartialEq, Eq)]
struct Key(SmolStr);

impl std::hash::Hash for Key {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.as_bytes().hash(hasher);
    }
}

impl std::borrow::Borrow<[u8]> for Key {
    fn borrow(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Roster {
    members: Vec<Option<Member>>,
    seats: FxHashMap<Key, Seat>,
    vacant: Vec<Seat>,
    created: u64,
    /// The highest number of a message identifier among the agents that have gone.
    spent_tickets: u32,
    /// For some stems, a number such that each name from `STEM_1` to just below it is taken.
    first_suffixes: FxHashMap<String, u64>,
}

impl Roster {
    /// Seats an agent whose name is free.
    pub(crate) fn add(&mut self, mut agent: Agent, birth: Birth, verbosity: Verbosity, seed: u64) -> Seat {
        // A reply may still come for an earlier agent of its name.
        agent.skip_tickets(self.spent_tickets);
        let name: Arc<str> = agent.name().into();
        let seat = self.vacant.pop().unwrap_or_else(|| {
            self.members.push(None);
            Seat(self.members.len() as u32 - 1)
        });
        self.seats.insert(Key(SmolStr::new(&name)), seat);
        let (agent, random) = (Some(Box::new(agent)), Random::of_agent(seed, &name));
        let member = Member {
            agent,
            name,
            birth,
            verbosity,
            random,
            is_seeded: false,
            serial: self.created,
            is_touched: true,
            has_missed_mail: false,
        };
        self.members[seat.0 as usize] = Some(member);
        self.created += 1;
        seat
    }

    pub(crate) fn remove(&mut self, seat: Seat) -> Option<Member> {
        let member = self.members[seat.0 as usize].take()?;
        self.seats.remove(member.name.as_bytes());
        self.vacant.push(seat);
        self.spent_tickets = self.spent_tickets.max(member.agent.as_ref().map_or(0, |agent| agent.last_ticket()));
        if let Some((stem, suffix)) = member.name.rsplit_once('_')
            && let (Some(first), Ok(suffix)) = (self.first_suffixes.get_mut(stem), suffix.parse())
        {
            *first = (*first).min(suffix);
            if *first <= 1 {
                self.first_suffixes.remove(stem);
            }
        }
        Some(member)
    }

    /// The least number that makes `STEM_NUMBER` a free name here.
    pub(crate) fn free_suffix(&mut self, stem: &str) -> u64 {
        let mut suffix = self.first_suffixes.get(stem).copied().unwrap_or(1);
        while self.find(format!("{stem}_{suffix}").as_bytes()).is_some() {
            suffix += 1;
        }
        if suffix > 1 {
            self.first_suffixes.insert(stem.to_owned(), suffix);
        }
        suffix
    }

    #[inline]
    pub(crate) fn find(&self, name: &[u8]) -> Option<Seat> {
        self.seats.get(name).copied()
    }

    pub(crate) fn count(&self) -> usize {
        self.seats.len()
    }

    /// Every seat, taken or not.
    pub(crate) fn all_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.members.len() as u32).map(Seat)
    }

    /// Every change to a member goes through here.
    #[inline]
    pub(crate) fn get(&mut self, seat: Seat) -> Option<&mut Member> {
        let member = self.members[seat.0 as usize].as_mut()?;
        member.is_touched = true;
        Some(member)
    }

    /// Who has each seat.
    pub(crate) fn members(&self) -> impl Iterator<Item = (Seat, &Member)> {
        self.all_seats().zip(&self.members).filter_map(|(seat, member)| Some((seat, member.as_ref()?)))
    }

    /// The seats whose agents are gone in a later roster.
    pub(crate) fn left_by(&self, later: &Roster) -> Vec<Seat> {
        let serial = |seat: Seat| Some(later.members.get(seat.0 as usize)?.as_ref()?.serial);
        self.members().filter(|&(seat, member)| serial(seat) != Some(member.serial)).map(|(seat, _)| seat).collect()
    }

    /// The same seats and names, with every agent out.
    pub(crate) fn without_agents(&self) -> Roster {
        let empty = |member: &Member| Member {
            agent: None,
            name: Arc::clone(&member.name),
            birth: member.birth.clone(),
            ..*member
        };
        let members = self.members.iter().map(|member| member.as_ref().map(empty)).collect();
        let (seats, vacant) = (self.seats.clone(), self.vacant.clone());
        Roster { members, seats, vacant, created: self.created, spent_tickets: self.spent_tickets, ..Roster::default() }
    }

    /// The number after which a new agent counts its messages, if that is among the details that a search keeps.
    pub(crate) fn spent_tickets(&self, details: u8) -> u32 {
        if details & detail::MESSAGE_NUMBERS == 0 { 0 } else { self.spent_tickets }
    }

    /// The seats that new agents will get, the last first.
    pub(crate) fn vacancies(&self) -> &[Seat] {
        &self.vacant
    }

    /// The names of all agents, the oldest first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let mut members: Vec<_> = self.members.iter().flatten().collect();
        members.sort_by_key(|member| member.serial);
        members.into_iter().map(|member| &*member.name)
    }
}

impl std::ops::Index<Seat> for Roster {
    type Output = Member;

    #[inline]
    fn index(&self, seat: Seat) -> &Member {
        self.members[seat.0 as usize].as_ref().expect("an agent keeps its seat until its turn has ended")
    }
}

impl std::ops::IndexMut<Seat> for Roster {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut Member {
        self.get(seat).expect("an agent keeps its seat until its turn has ended")
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct SavedMember {
    agent: Vec<u32>,
    birth: Birth,
    verbosity: Verbosity,
    random: Random,
    is_seeded: bool,
    serial: u64,
}

/// A roster as plain data.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedRoster {
    members: Vec<Option<SavedMember>>,
    vacant: Vec<Seat>,
    created: u64,
    spent_tickets: u32,
}

impl Roster {
    pub(crate) fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.members().filter_map(|(_, member)| member.agent.as_deref())
    }

    pub(crate) fn save(&mut self) -> SavedRoster {
        let save = |member: &mut Option<Member>| {
            let Member { agent, birth, verbosity, random, is_seeded, serial, .. } = member.as_mut()?;
            let (agent, birth) = (agent.as_mut()?.save(), birth.clone());
            Some(SavedMember {
                agent,
                birth,
                verbosity: *verbosity,
                random: *random,
                is_seeded: *is_seeded,
                serial: *serial,
            })
        };
        let members = self.members.iter_mut().map(save).collect();
        SavedRoster { members, vacant: self.vacant.clone(), created: self.created, spent_tickets: self.spent_tickets }
    }

    pub(crate) fn restore(image: &Arc<[u32]>, saved: &SavedRoster) -> Option<Roster> {
        let mut roster = Roster {
            vacant: saved.vacant.clone(),
            created: saved.created,
            spent_tickets: saved.spent_tickets,
            ..Roster::default()
        };
        roster.members.resize(saved.members.len(), None);
        for (seat, member) in roster.all_seats().zip(&saved.members) {
            let Some(&SavedMember { ref agent, ref birth, verbosity, random, is_seeded, serial }) = member.as_ref()
            else {
                continue;
            };
            let agent = Box::new(Agent::restore(Arc::clone(image), agent)?);
            let (name, birth): (Arc<str>, _) = (agent.name().into(), birth.clone());
            roster.seats.insert(Key(SmolStr::new(&name)), seat);
            roster.members[seat.0 as usize] = Some(Member {
                agent: Some(agent),
                name,
                birth,
                verbosity,
                random,
                is_seeded,
                serial,
                is_touched: true,
                has_missed_mail: false,
            });
        }
        Some(roster)
    }
}
