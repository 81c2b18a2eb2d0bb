//! Holding a live run between two steps. A turn is never cut: the run stops after the one in which a stop is met.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use conatus_engine::Moment;
use conatus_system::{Agent, Interrupter, System, Watcher};
use serde::Serialize;

use crate::filter::Filter;
use crate::tracer::Cursor;

/// How soon a run that is held notices Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Pace {
    Running,
    Paused,
    Ended,
}

/// How a live run stands.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Standing {
    pace: Pace,
    /// The moment that stopped it.
    stop: Option<Cursor>,
}

struct Orders {
    standing: Standing,
    /// What the run goes on until, or `None` if it is to wait.
    goal: Option<Vec<Filter>>,
}

struct Shared {
    orders: Mutex<Orders>,
    has_news: AtomicBool,
    changed: Condvar,
    interrupter: Interrupter,
}

/// The page's hold on a live run.
#[derive(Clone)]
pub struct Control(Arc<Shared>);

impl Control {
    /// For a system that has a recording, and whose observer is given the brake.
    pub fn new(system: &System, is_paused: bool) -> (Control, Brake) {
        let standing = Standing { pace: if is_paused { Pace::Paused } else { Pace::Running }, stop: None };
        let orders = Mutex::new(Orders { standing, goal: (!is_paused).then(Vec::new) });
        let (has_news, changed, interrupter) = (AtomicBool::new(is_paused), Condvar::new(), system.interrupter());
        let control = Control(Arc::new(Shared { orders, has_news, changed, interrupter }));
        (control.clone(), Brake { control, stops: Vec::new(), cursor: Cursor::default(), met: None })
    }

    /// Tells the page that the run is over.
    pub fn end(&self) {
        self.orders().standing.pace = Pace::Ended;
    }

    fn orders(&self) -> MutexGuard<'_, Orders> {
        self.0.orders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn standing(&self) -> Standing {
        self.orders().standing
    }

    /// Lets the run go on until one of these is met, or pauses it.
    pub(crate) fn order(&self, goal: Option<Vec<Filter>>) {
        let mut orders = self.orders();
        if orders.standing.pace == Pace::Paused && goal.is_some() {
            orders.standing = Standing { pace: Pace::Running, stop: None };
        }
        orders.goal = goal;
        self.0.has_news.store(true, Ordering::Relaxed);
        self.0.changed.notify_all();
        self.0.interrupter.nudge();
    }
}

/// The run's end of a [`Control`].
pub struct Brake {
    control: Control,
    stops: Vec<Filter>,
    cursor: Cursor,
    /// The first moment of this turn that is a stop.
    met: Option<u32>,
}

impl Watcher for Brake {
    fn moment(&mut self, system: &System, agent: &mut Agent, moment: Moment) {
        self.cursor.count(moment);
        if self.met.is_none() && self.stops.iter().any(|stop| stop.wants_moment(system.build(), agent, moment)) {
            self.met = Some(self.cursor.moment);
        }
    }

    fn world_event(&mut self, _: &str) {
        self.met = self.met.or(self.stops.iter().any(Filter::wants_world_event).then_some(self.cursor.moment));
    }

    fn wants_control(&mut self) -> bool {
        self.cursor.moment = 0;
        self.met.is_some() || self.control.0.has_news.load(Ordering::Relaxed)
    }

    fn control(&mut self, system: &mut System) {
        let (shared, mut orders) = (&self.control.0, self.control.orders());
        let stop = self.met.take().map(|moment| Cursor { turn: system.steps(), moment });
        if stop.is_some() {
            orders.goal = None;
        }
        while orders.goal.is_none() && !shared.interrupter.is_interrupted() {
            orders.standing = Standing { pace: Pace::Paused, stop };
            orders = shared.changed.wait_timeout(orders, GLANCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        shared.has_news.store(false, Ordering::Relaxed);
        self.stops = orders.goal.clone().unwrap_or_default();
        system.follow(!self.stops.is_empty());
    }
}
