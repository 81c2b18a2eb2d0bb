//! Whether a state formula holds in a state. The world's engine solves it, and asks here about all but its facts.

use conatus_engine::image::{Action, Name};
use conatus_engine::{Fault, Package, Parts, Result, Word};

use super::Obstacle;
use super::asker::{AMONG, Asker, IS_AMONG, PERCEIVED, PREFIX};
use super::assumptions::{Finding, Lookahead};
use super::drafts::Draft;
use super::memo::Question;
use super::percepts::{Sought, is_among};
use super::study::{Read, Study};
use crate::incident::Incident;
use crate::term::free_variables;
use crate::world::Key;
use crate::{Agent, Terms};

/// An agent's name, as a string if it is asked for by one.
fn name_like(terms: &mut Terms, asked: Word, name: &str) -> Result<Word> {
    if terms.is_string(asked) { terms.string(name) } else { terms.atom(name) }
}

/// The call of `.desire` or `.intend`, made so that it answers with each way in which the annotations match.
fn inspection(terms: &mut Terms, action: Action, goal: Word) -> Result<Word> {
    let wanted = terms.parts(goal).annotations;
    if terms.is_ground(wanted)? {
        return terms.structure(action.word(), &[goal]);
    }
    let offered = terms.variable(Name::Anonymous.word())?;
    let open = terms.literal(Parts { annotations: offered, ..terms.parts(goal) })?;
    let among = terms.atom(&format!("{PREFIX}{AMONG}"))?;
    let [wanted, offered] =
        [wanted, offered].map(|annotations| terms.literal(Parts { annotations, ..Parts::plain(among) }));
    let offered = terms.list(&[offered?])?;
    let steps = [terms.structure(action.word(), &[open])?, terms.structure(among, &[wanted?, offered])?];
    terms.structure(Name::And.word(), &steps)
}

impl Study<'_> {
    pub(super) fn judge(&mut self, number: usize, is_deadlock: bool) -> Result<()> {
        let space = self.space;
        let mut engine = space.engine_in(self.state)?;
        let goal = engine.terms().atom(&space.formulas[number])?;

        let mut judge = |terms: &mut Terms, call| self.answer(terms, call, is_deadlock);
        let mut asker = Asker::new(space, &space.birth, Some(&mut judge));
        let holds = engine.query(&mut asker, Word::NIL, goal)? != Word::NIL;
        let Asker { reads, doubtful, refusal, incidents, .. } = asker;
        self.lesson.reads.extend(reads.into_iter().map(Read::Goal));
        let refusal = refusal.or(self.missed_percept(engine.terms(), &doubtful)?);
        self.take_in(&mut engine, refusal, incidents);
        self.lesson.drafts.extend(holds.then(Draft::default));
        Ok(())
    }

    /// Passes on what asking an engine has brought up.
    fn take_in(&mut self, engine: &mut Agent, refusal: Option<Obstacle>, incidents: Vec<Incident>) {
        self.note_read(engine.terms().take_details_read());
        self.listener.incidents.extend(incidents);
        self.lesson.obstacle = self.lesson.obstacle.take().or(refusal);
    }

    fn answer(&mut self, terms: &mut Terms, call: Word, is_deadlock: bool) -> Result<bool> {
        let name = terms.text_of(terms.functor(call)).strip_prefix(PREFIX).ok_or(Fault::UnknownAction)?.to_owned();
        let last_step = &self.space.catalogue.last_steps[self.state.last_step as usize];
        let (rows, last) = match (&*name, terms.arguments(call).len()) {
            ("deadlock", 0) => {
                self.lesson.reads.push(Read::Part(Question::Deadlock));
                return Ok(is_deadlock);
            }
            ("overflow", 0) => {
                self.lesson.reads.push(Read::Part(Question::LastStep));
                return Ok(last_step.has_overflowed);
            }
            (PERCEIVED, 2) => {
                let literal = terms.resolved_argument(call, 0)?;
                let sought = Sought::of(terms, terms.parts(literal));
                let may_be_one = terms.is_literal(literal) || terms.core(literal).is_variable();
                let percepts = match may_be_one && sought.may_be_percept(&self.space.build.vocabulary) {
                    true => self.percepts(terms, |percept| sought.covers(percept))?,
                    false => Vec::new(),
                };
                (Vec::from_iter(percepts.into_iter().map(|percept| percept.literal)), 1)
            }
            (IS_AMONG, 2) => {
                let (literal, others) = (terms.resolved_argument(call, 0)?, terms.resolved_argument(call, 1)?);
                return is_among(terms, literal, others);
            }
            ("did", 3) => match self.deed(terms, call)? {
                Some(deed) => (vec![deed], 2),
                None => return Ok(false),
            },
            (attitude, 4) => {
                let [who, goal, wanted] = [0, 1, 2].map(|index| terms.resolved_argument(call, index));
                let (who, goal) = (who?, goal?);
                // An instance of the goal may not unify with it, so a row has only the values of its variables.
                let free = free_variables(terms, goal)?;
                let question = terms.list(&[who, goal, free])?;
                let question = terms.export(question, |_, parcel| Package::new(parcel))?;
                let name = (!who.is_variable()).then(|| terms.text_of(who));
                let rows = self.ask_agents(attitude, name, &question)?;
                terms.unify(wanted?, free)?;
                (rows.iter().map(|row| terms.import(row.parcel())).collect::<Result<Vec<_>>>()?, 3)
            }
            _ => return Err(Fault::UnknownAction),
        };
        let (rows, wanted) = (terms.list(&rows)?, terms.resolved_argument(call, last)?);
        terms.unify(wanted, rows)
    }

    /// The call is `did(Who, Action, _)`. Gives the action of the last step, if there is one and `Who` did it.
    fn deed(&mut self, terms: &mut Terms, call: Word) -> Result<Option<Word>> {
        self.lesson.reads.push(Read::Part(Question::LastStep));
        let Some((name, deed)) = &self.space.catalogue.last_steps[self.state.last_step as usize].deed else {
            return Ok(None);
        };
        let (who, asked) = (terms.resolved_argument(call, 0)?, terms.resolved_argument(call, 1)?);
        let (asked, deed) = (terms.parts(asked), terms.import(deed.parcel())?);
        let default = Name::Default.word();
        let is_asked = who.is_variable() || terms.text_of(who) == name;
        let is_plain = asked.core.is_variable() && asked.namespace == default;
        if is_asked && is_plain && terms.parts(deed).namespace != default {
            let problem =
                "a variable in `did` would miss an action that has a namespace; write `Space::X` for all actions";
            self.lesson.obstacle.get_or_insert(Obstacle::Formula(problem.to_owned()));
        }
        let name = name_like(terms, who, name)?;
        Ok(terms.unify(who, name)?.then_some(deed))
    }

    /// The question is `[Who, Goal, Variables]`. Gives `[Who, Variables]` for each agent and each answer of its own.
    fn ask_agents(&mut self, attitude: &str, who: Option<&str>, question: &Package) -> Result<Vec<Package>> {
        let (space, state, mut rows) = (self.space, self.state, Vec::new());
        let action = match attitude {
            "desires" => Some(Action::Desire),
            "intends" => Some(Action::Intend),
            _ => None,
        };
        for (seat, mind) in space.catalogue.minds_of(state) {
            let member = &space.catalogue.society(state).roster[seat];
            if who.is_some_and(|who| who != &*member.name) {
                continue;
            }
            self.lesson.reads.push(Read::Part(Question::Mind(seat)));
            let mut agent = mind.agent.committed()?;
            let terms = agent.terms();
            terms.lift_memory_limit();
            let mut items = terms.import(question.parcel())?;
            let [who, asked, free] = [(); 3].map(|()| terms.next_item(&mut items).unwrap_or(Word::NIL));
            let (name, template) = (name_like(terms, who, &member.name)?, terms.list(&[who, free])?);
            if !terms.unify(who, name)? {
                continue;
            }
            let named = Some(terms.core(asked)).filter(|core| action.is_some() && !core.is_variable());
            let goal_predicate = Key::predicate_of(terms, named);
            let goal = action.map_or(Ok(asked), |action| inspection(terms, action, asked))?;
            let functor = terms.text_of(terms.functor(goal));
            if let Some(rule) = space.belief_rules.iter().find(|rule| rule.head.name.as_str() == functor)
                && let Err(fault) = space.add_rule(&mut agent, &member.birth, goal, rule)
            {
                self.lesson.obstacle.get_or_insert(Obstacle::of_formula_in(&mut agent, fault));
                continue;
            }
            let mut asker = Asker::new(space, &member.birth, None);
            let answers = agent.query(&mut asker, template, goal)?;
            let mut findings = Vec::from_iter(asker.reads.iter().map(|key| Finding::Observed(key.predicate)));
            if asker.reads_goals {
                findings.extend([Finding::ObservedGoal(goal_predicate), Finding::AtMost(Lookahead::Never)]);
            }
            self.lesson.findings.extend(findings.into_iter().map(|finding| (member.birth.program, finding)));
            self.take_in(&mut agent, asker.refusal, asker.incidents);
            agent.terms().for_each_item(answers, |terms, answer| {
                terms.export(answer, |_, parcel| rows.push(Package::new(parcel)))
            })?;
        }
        Ok(rows)
    }
}
