//! A world as a picture: the answers of its `draw(X, Y, Shape)`, on a grid of its `grid_size(Width, Height)`.

use conatus_engine::image::Name;
use conatus_engine::{Result, Style, Word};
use conatus_system::{Agent, Terms, show};
use serde_json::{Value, json};

use crate::asking::Asker;

const MOST_MARKS: usize = 100_000;

/// The arguments of each answer of a predicate. They last until the next query.
fn answers<const N: usize>(world: &mut Agent, name: &str, asker: &mut Asker<'_>) -> Result<Vec<[Word; N]>> {
    let terms = world.terms();
    let variables = (0..N).map(|_| terms.variable(Name::Anonymous.word())).collect::<Result<Vec<_>>>()?;
    let goal = terms.atom(name).and_then(|name| terms.structure(name, &variables))?;
    let (found, mut answers) = (world.query(asker, goal, goal)?, Vec::new());
    world.terms().for_each_item(found, |terms, answer| {
        let arguments = (0..N).map(|index| terms.resolved_argument(answer, index)).collect::<Result<Vec<_>>>()?;
        answers.extend(<[Word; N]>::try_from(arguments));
        Ok(())
    })?;
    Ok(answers)
}

/// `[x, y, name, arguments...]`
fn mark(terms: &mut Terms, [x, y, shape]: [Word; 3]) -> Option<Vec<Value>> {
    let core = terms.is_literal(shape).then(|| terms.core(shape))?;
    let parts = [&[terms.functor(core)], terms.arguments(core)].concat();
    let texts = parts.into_iter().map(|part| show(terms, part, Style::Text).into());
    Some([x.as_int()?.into(), y.as_int()?.into()].into_iter().chain(texts).collect())
}

fn try_picture(world: &mut Agent, asker: &mut Asker<'_>) -> Result<Value> {
    let size =
        answers(world, "grid_size", asker)?.first().and_then(|[width, height]| width.as_int().zip(height.as_int()));
    let (drawn, mut marks) = (answers(world, "draw", asker)?, Vec::new());
    let mut problem = (drawn.len() > MOST_MARKS).then(|| format!("only the first {MOST_MARKS} shapes are drawn"));
    for &parts in drawn.iter().take(MOST_MARKS) {
        match mark(world.terms(), parts) {
            Some(mark) => marks.push(mark),
            None => {
                let parts = parts.map(|part| show(world.terms(), part, Style::Source)).join(", ");
                problem.get_or_insert_with(|| format!("draw({parts}) needs two whole numbers and a shape"));
            }
        }
    }
    let is_drawn = size.is_some() || !drawn.is_empty() || asker.warning.is_some();
    Ok(if is_drawn {
        json!({ "size": size, "marks": marks, "problem": problem.or(asker.warning.take()) })
    } else {
        Value::Null
    })
}

/// There is none of a world that has neither a grid nor a drawing.
pub(crate) fn picture(world: &Agent, mut asker: Asker<'_>) -> Value {
    let problem = |fault: conatus_engine::Fault| json!({ "size": null, "marks": [], "problem": fault.message() });
    try_picture(&mut world.clone(), &mut asker).unwrap_or_else(problem)
}
