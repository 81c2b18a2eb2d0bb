//! The questions that the page asks, and who answers each.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use conatus_system::Index;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::filter::Filter;
use crate::live::Control;
use crate::replay::Replay;
use crate::rows::Search;
use crate::survey::Survey;
use crate::tracer::Cursor;
use crate::view::{Question, View};
use crate::{program, why};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(crate) enum Request {
    Program,
    Status,
    Survey,
    View(View),
    Rows(Search),
    Why { at: Cursor },
    Query(Question),
    Run { until: Vec<Filter> },
    Pause,
}

/// Each part has a lock of its own, so that neither a survey nor a search keeps the user from pausing.
pub(crate) struct Session {
    replay: Mutex<Replay>,
    survey: Mutex<(Survey, Replay)>,
    index: Mutex<Index>,
    path: Box<Path>,
    control: Option<Control>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub(crate) fn open(path: &Path, control: Option<Control>) -> Result<Self, String> {
        let replay = Mutex::new(Replay::open(path)?);
        // It is opened at once, as the sources may be edited later.
        let survey = Mutex::new((Survey::new(), Replay::open(path)?));
        let index = Index::open(path).map_err(|error| format!("cannot view {}: {error}", path.display()))?;
        Ok(Session { replay, survey, index: index.into(), path: path.into(), control })
    }

    pub(crate) fn answer(&self, request: Request) -> Result<Value, String> {
        match request {
            Request::Program => Ok(program::describe(&lock(&self.replay))),
            Request::Status => self.status(),
            Request::Survey => {
                let (survey, replay) = &mut *lock(&self.survey);
                survey.advance(replay).map(|()| json!(survey))
            }
            Request::View(view) => view.run(&mut *self.replay_with(view.at)?),
            Request::Query(question) => question.run(&mut *self.replay_with(question.at)?),
            Request::Why { at } => why::why(&mut *self.replay_with(at)?, at),
            Request::Rows(search) => search.run(&mut lock(&self.replay)).map(|found| json!(found)),
            Request::Run { until } => self.order(Some(until)),
            Request::Pause => self.order(None),
        }
    }

    fn replay_with(&self, at: Cursor) -> Result<MutexGuard<'_, Replay>, String> {
        let mut replay = lock(&self.replay);
        if at.turn > replay.extent()?.steps {
            Err(format!("the recording has no turn {}", at.turn))
        } else {
            Ok(replay)
        }
    }

    fn order(&self, goal: Option<Vec<Filter>>) -> Result<Value, String> {
        self.control.as_ref().ok_or("this run is not live")?.order(goal);
        self.status()
    }

    fn status(&self) -> Result<Value, String> {
        // A run has written all by the time that it says that it stands still.
        let live = self.control.as_ref().map(Control::standing);
        let extent =
            lock(&self.index).extent().map_err(|error| format!("cannot read {}: {error}", self.path.display()))?;
        Ok(json!({ "turns": extent.steps, "ending": extent.ending, "live": live }))
    }
}
