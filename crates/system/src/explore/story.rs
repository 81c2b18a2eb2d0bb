//! A list of moves as a story. It is told by making them, so a trace shows only what a system really does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use conatus_compiler::Build;
use conatus_engine::image::{Action, Limit, Name};
use conatus_engine::{Growing, Host, Moment, Package, Parts, Result, Style, Word};

use super::directed;
use crate::directed::{Happening, Move};
use crate::incident::{Incident, Spot, show};
use crate::observer::{Line, Observer};
use crate::options::Options;
use crate::probe::{Fate, Notes};
use crate::system::{Ending, System};
use crate::tape::Tape;
use crate::watching::Watcher;
use crate::{Agent, Terms};

/// An action, a message or an event.
#[derive(Clone, Debug)]
pub struct Deed {
    /// As a term.
    pub text: String,
    /// What became of it.
    pub fate: Fate,
    /// Whether this is the end of a duration that began earlier.
    pub is_ending: bool,
    /// Whether it is the start of an action that fails at the end of a duration.
    pub fails_later: bool,
    /// The step that asked for it.
    pub spot: Option<Spot>,
    /// The number of the scene that it is in, or in which it began.
    scene: usize,
}

/// What one move has done.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The clock after it.
    pub time: u64,
    /// The agent whose move it is, or else `world`.
    pub agent: String,
    /// What it did.
    pub deeds: Vec<Deed>,
    /// Each fact of the world that it changed, as `+fact` or `-fact`.
    pub world_changes: Vec<String>,
    /// The same of the agent's beliefs, without its percepts, and with those that came and went meanwhile.
    pub belief_changes: Vec<String>,
    /// What was printed.
    pub printed: Vec<String>,
    /// What went wrong.
    pub incidents: Vec<Incident>,
    /// The agents and the limits that had no slot left.
    pub overflows: Vec<(String, Limit)>,
    /// The agent's beliefs at each point of its turn at which they had changed.
    glimpses: Vec<BTreeSet<String>>,
}

/// How many changes within one turn a scene looks at.
const MOST_GLIMPSES: usize = 16;

impl Watcher for Scene {
    fn moment(&mut self, _: &System, agent: &mut Agent, moment: Moment) {
        if matches!(moment, Moment::Step(_) | Moment::Percepts) {
            self.glimpse(agent);
        }
    }

    fn glimpse(&mut self, agent: &Agent) {
        if self.glimpses.len() < MOST_GLIMPSES {
            let beliefs = own_facts(agent.clone());
            if self.glimpses.last() != Some(&beliefs) {
                self.glimpses.push(beliefs);
            }
        }
    }

    fn world_event(&mut self, _: &str) {}
}

/// The facts that an agent does not merely perceive.
fn own_facts(mut owner: Agent) -> BTreeSet<String> {
    let facts = facts_of(&mut owner).unwrap_or_default();
    facts.into_iter().map(|(_, fact)| fact).filter(|fact| !fact.ends_with("[source(percept)]")).collect()
}

fn changes<'a>(old: &'a BTreeSet<String>, new: &'a BTreeSet<String>) -> impl Iterator<Item = String> {
    old.difference(new).map(|fact| format!("-{fact}")).chain(new.difference(old).map(|fact| format!("+{fact}")))
}

impl Observer for Scene {
    fn print(&mut self, line: Line<'_>) {
        self.printed.push(line.text.to_owned());
    }

    fn report(&mut self, incident: Incident) {
        self.incidents.push(incident);
    }

    fn overflowed(&mut self, agent: &str, limit: Limit) {
        self.overflows.push((agent.to_owned(), limit));
    }

    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        Some(self)
    }
}

struct Nothing;

impl Host<Growing> for Nothing {
    fn now(&mut self) -> u64 {
        0
    }
}

/// Each fact, after its predicate. The sources that go without saying are left out.
pub(super) fn facts_of(agent: &mut Agent) -> Result<Vec<(String, String)>> {
    let (mut rest, mut facts) = (agent.beliefs()?, Vec::new());
    let terms = agent.terms();
    while let Some(fact) = terms.next_item(&mut rest) {
        if terms.quotation(fact).is_none() {
            let Parts { core, .. } = terms.parts(fact);
            let predicate = format!("{}/{}", terms.text_of(terms.functor(core)), terms.arguments(core).len());
            let text = show(terms, fact, Style::Source);
            facts.push((predicate, text.trim_end_matches("[source(self)]").to_owned()));
        }
    }
    Ok(facts)
}

/// A list of each answer of `.desire` or `.intend`, in any namespace.
pub(super) fn goals(agent: &mut Agent, action: Action) -> Result<Word> {
    let terms = agent.terms();
    let [core, namespace] = [terms.variable(Name::Anonymous.word())?, terms.variable(Name::Anonymous.word())?];
    let goal = terms.literal(Parts { namespace, ..Parts::plain(core) })?;
    let call = terms.structure(action.word(), &[goal])?;
    agent.query(&mut Nothing, goal, call)
}

struct Teller {
    system: System,
    terms: Terms,
    /// Each action that waits or is under way, by its agent and number.
    open: BTreeMap<(String, u32), Deed>,
    /// How many scenes there have been.
    told: usize,
}

/// Makes moves from the start, and tells what each does. With a tape, that is also a recording. The last scene has
/// the intentions that are left, if the moves end in a state from which nothing more has to happen. Beliefs that come
/// and go within a turn are told if `shows_glimpses`.
///
/// # Errors
/// The system cannot be started, or the recording cannot be written.
pub fn retell(
    build: Arc<Build>,
    options: &Options,
    moves: &[Move],
    is_quiet: bool,
    shows_glimpses: bool,
    tape: Option<Tape>,
) -> std::result::Result<Vec<Scene>, String> {
    let terms = Terms::unlimited(Arc::clone(&build.image));
    let options = Options { measures_needs: false, ..directed(options) };
    let mut system = System::new(build, options).map_err(|error| error.to_string())?;
    tape.map_or(Ok(()), |tape| system.attach_tape(tape))?;
    system.follow(shows_glimpses);
    let mut teller = Teller { system, terms, open: BTreeMap::new(), told: 0 };
    let mut scenes = Vec::<Scene>::new();
    for chosen in moves {
        let scene = teller.tell(chosen);
        for failed in scene.deeds.iter().filter(|deed| deed.is_ending && deed.fate == Fate::Failed) {
            scenes[failed.scene].deeds.iter_mut().for_each(|start| start.fails_later = start.fate == Fate::UnderWay);
        }
        scenes.push(scene);
        teller.told += 1;
    }
    let mut last = Scene { time: teller.system.now(), ..Scene::default() };
    let ending = teller.system.ending.unwrap_or(if is_quiet { Ending::Quiet } else { Ending::TimeUp });
    teller.system.conclude(ending, &mut last);
    scenes.push(last);
    teller.system.detach().map(|()| scenes)
}

impl Teller {
    fn tell(&mut self, chosen: &Move) -> Scene {
        let agent = match &chosen.happening {
            Happening::Turn(name) | Happening::Reason(name) | Happening::Think(name) | Happening::Finish(name, _) => {
                Some(&**name)
            }
            _ => None,
        };
        let mut scene = Scene { agent: agent.unwrap_or("world").to_owned(), ..Scene::default() };
        let before = self.facts(agent);
        let notes = self.system.make_move(Some(chosen), &mut scene).unwrap_or_default();
        scene.time = self.system.now();
        scene.deeds = match &chosen.happening {
            Happening::Turn(name) | Happening::Reason(name) | Happening::Think(name) => {
                self.deeds_of_turn(name, &notes)
            }
            Happening::Finish(name, id) => {
                let fate = if notes.has_failed_late { Fate::Failed } else { Fate::UnderWay };
                Vec::from_iter(self.open.get(&(name.clone(), *id)).map(|deed| Deed {
                    is_ending: true,
                    fate,
                    ..deed.clone()
                }))
            }
            Happening::Event => Vec::from_iter(notes.deeds.first().map(|deed| {
                let text = self.show(&deed.action, |terms, event| terms.resolved_argument(event, 1));
                self.deed(text, deed.fate, None)
            })),
            Happening::Begin | Happening::Wait(_) | Happening::Notice(_) => Vec::new(),
        };
        let [world, beliefs] = self.facts(agent);
        scene.world_changes = changes(&before[0], &world).collect();
        let glimpses = std::mem::take(&mut scene.glimpses);
        let course = Vec::from_iter([&before[1]].into_iter().chain(&glimpses).chain([&beliefs]));
        scene.belief_changes = course.windows(2).flat_map(|pair| changes(pair[0], pair[1])).collect();
        scene
    }

    /// The facts of the world, and those of an agent.
    fn facts(&mut self, agent: Option<&str>) -> [BTreeSet<String>; 2] {
        let seat = agent.and_then(|name| self.system.roster.find(name.as_bytes()));
        let agent = seat.and_then(|seat| self.system.roster[seat].agent.as_deref().cloned());
        [self.system.world.as_mut().map(|world| world.engine().clone()), agent]
            .map(|owner| owner.map(own_facts).unwrap_or_default())
    }

    fn deed(&self, text: String, fate: Fate, spot: Option<Spot>) -> Deed {
        Deed { text, fate, is_ending: false, fails_later: false, spot, scene: self.told }
    }

    fn show(&mut self, package: &Package, part: impl FnOnce(&mut Terms, Word) -> Result<Word>) -> String {
        let term = self.terms.import(package.parcel()).and_then(|whole| part(&mut self.terms, whole));
        term.map(|term| show(&mut self.terms, term, Style::Source)).unwrap_or_default()
    }

    fn deeds_of_turn(&mut self, name: &str, notes: &Notes) -> Vec<Deed> {
        // A new action may have the number of one that the same turn has cancelled.
        for id in &notes.cancelled {
            self.open.remove(&(name.to_owned(), id.0));
        }
        let mut deeds = Vec::new();
        for (position, deed) in notes.deeds.iter().enumerate() {
            // A turn asks for one action at most. Any other that it tries has waited.
            let is_new = notes.agent_spot.is_some() && position + 1 == notes.deeds.len();
            let key = deed.id.map(|id| (name.to_owned(), id.0));
            let earlier = key
                .as_ref()
                .and_then(|key| self.open.get(key))
                .filter(|earlier| matches!(earlier.fate, Fate::Waits | Fate::Held));
            let spot =
                earlier.map_or_else(|| notes.agent_spot.clone().filter(|_| is_new), |earlier| earlier.spot.clone());
            let was_waiting = earlier.is_some();
            let text = self.show(&deed.action, |_, action| Ok(action));
            let told = self.deed(text, deed.fate, spot);
            self.open.extend(key.map(|key| (key, told.clone())));
            deeds.extend((deed.is_step() || (deed.fate == Fate::Waits && !was_waiting)).then_some(told));
        }
        for (seat, message) in &notes.mail {
            let receiver = self.system.roster.get(*seat).map(|member| member.name.to_string()).unwrap_or_default();
            let [performative, content] =
                [1, 2].map(|index| self.show(message, |terms, all| terms.resolved_argument(all, index)));
            let text = format!(".send({receiver},{performative},{content})");
            deeds.push(self.deed(text, Fate::Done, notes.agent_spot.clone()));
        }
        deeds
    }
}
