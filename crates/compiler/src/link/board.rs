//! What linking does besides when the image is for a board.

use conatus_engine::Word;
use conatus_engine::image::{HEADER_WORDS, Reach, feature, option, part};
use conatus_syntax::Diagnostic;

use super::Modules;
use super::features::Usage;
use super::pool::ImagePool;
use crate::assemble::Pool;
use crate::device::{self, Board, Device, Interface, Survey};
use crate::expand::Module;
use crate::project::{Entry, Project};
use crate::sources::Reader;

/// Checks the agent, and tells the pool what it reaches. This comes before any routine is written.
pub(super) fn prepare(
    board: &Board,
    project: &Project,
    modules: &Modules,
    usage: &mut Usage,
    pool: &mut ImagePool,
    reader: &mut Reader,
) -> Interface {
    if project.entries.iter().flat_map(Entry::names).take(2).count() != 1 {
        let problem = Diagnostic::error(Default::default(), "firmware holds one agent");
        reader.report(None, problem.with_hint("build each agent's file by itself"));
    }
    let blank = Module::default();
    let module = modules.first().map_or(&blank, |(_, module)| module);
    device::refuse(module, reader);
    usage.features |= if board.has_floats || device::needs_reals(module) { 0 } else { feature::INTEGERS };

    let blueprint = project.blueprints.first().cloned().unwrap_or_default();
    let options = blueprint.options | if super::handles_mail(module) { option::HANDLES_MAIL } else { 0 };
    let options = options | if module.theory.revision.is_some() { option::REVISES } else { 0 };
    let interface = Interface::of(module, board, pool);
    let mut survey = Survey::of(module, board, &interface.sensors, usage.features, options);
    // What a project file adds to an agent has not been looked at.
    let has_extras = !blueprint.beliefs.is_empty() || !blueprint.goals.is_empty();
    survey.add(if usage.establishes || has_extras { part::REFLECTION } else { 0 });
    pool.survey = Some(survey);
    interface
}

pub(super) fn conclude(interface: Interface, entries: &[Entry], pool: &mut ImagePool) -> Option<Device> {
    let name = Word(pool.atom(&entries.first()?.names().next()?));
    Some(Device { reach: pool.survey.as_ref()?.reach, name, actions: interface.actions, sensors: interface.sensors })
}

/// Puts two words in each one after the header, if all are short and none is text.
pub(super) fn narrow(words: &mut Vec<u32>, reach: &mut Reach) {
    if reach.has(part::TERMS) || words[HEADER_WORDS..].iter().any(|&word| word > u16::MAX.into()) {
        reach.parts |= part::WIDE_CODE;
        return;
    }
    let halves = words.split_off(HEADER_WORDS);
    words.extend(halves.chunks(2).map(|pair| pair[0] | pair.get(1).map_or(0, |high| high << 16)));
}
