//! A plan graph as SVG: an ellipse for each state, and a box for each transition.

use conatus_compiler::PlanGraph;
use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::style::StyleAttr;
use layout::std_shapes::render::get_shape_size;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

const DOWNWARD: Orientation = Orientation::TopToBottom;
/// The characters after which a label goes on in a new line, at the next space.
const LINE_WIDTH: usize = 32;
/// The total reach of the arrows, in nodes passed, above which untangling them would take too long.
const MOST_TO_UNTANGLE: usize = 3000;

pub(super) fn svg(graph: &PlanGraph) -> String {
    let mut picture = VisualGraph::new(DOWNWARD);
    let (mut nodes, mut arrows) = (Vec::new(), Vec::new());
    for (number, name) in graph.states.iter().enumerate() {
        let is_final = graph.steps.iter().all(|step| !step.inputs.contains(&number));
        let shape = if is_final { ShapeKind::DoubleCircle(label(name)) } else { ShapeKind::Circle(label(name)) };
        nodes.push(picture.add_node(element(shape, if number == 0 { "lightblue" } else { "white" })));
    }
    for step in &graph.steps {
        let lines: Vec<_> = step.body.iter().map(|text| label(text)).collect();
        let text = if lines.is_empty() { "true".to_owned() } else { lines.join(";\n") };
        arrows.extend(step.inputs.iter().map(|&input| (input, nodes.len())));
        arrows.extend(step.outputs.iter().map(|&output| (nodes.len(), output)));
        nodes.push(picture.add_node(element(ShapeKind::Box(text), "whitesmoke")));
    }
    // The layout's search for cycles tries every path, which takes for ever on a row of choices. It has nothing to
    // search if each arrow points down and they come from the top down.
    picture.dag.set_validate(false);
    let depths = depths(nodes.len(), &arrows);
    arrows.sort_by_key(|&(from, to)| depths[from].min(depths[to]));
    for &(from, to) in &arrows {
        match depths[from] < depths[to] {
            true => picture.add_edge(Arrow::simple(""), nodes[from], nodes[to]),
            false => picture.add_edge(Arrow::simple("").reverse(), nodes[to], nodes[from]),
        }
    }
    let reach: usize = arrows.iter().map(|&(from, to)| depths[from].abs_diff(depths[to])).sum();
    let mut writer = SVGWriter::new();
    picture.do_it(false, reach > MOST_TO_UNTANGLE, false, &mut writer);
    writer.finalize()
}

/// The place of each node in an order in which only the arrows that close a loop point back.
fn depths(count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let (mut depths, mut seen, mut left) = (vec![0; count], vec![false; count], count);
    let mut pending: Vec<_> = (0..count).rev().map(|node| (node, false)).collect();
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            left -= 1;
            depths[node] = left;
        } else if !std::mem::replace(&mut seen[node], true) {
            pending.push((node, true));
            pending.extend(arrows.iter().filter(|(from, _)| *from == node).map(|&(_, to)| (to, false)));
        }
    }
    depths
}

fn element(shape: ShapeKind, fill: &str) -> Element {
    let look = StyleAttr { fill_color: Some(Color::fast(fill)), line_width: 1, ..StyleAttr::simple() };
    let size = get_shape_size(DOWNWARD, &shape, look.font_size, false);
    Element::create(shape, look, DOWNWARD, size)
}

/// Wraps a text, and spells out the characters that XML cannot hold. The writer escapes markup.
fn label(text: &str) -> String {
    let (mut label, mut width) = (String::new(), 0);
    for character in text.chars() {
        width += 1;
        match character {
            ' ' if width > LINE_WIDTH => {
                label.push('\n');
                width = 0;
            }
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => label.extend(character.escape_default()),
            _ => label.push(character),
        }
    }
    label
}
