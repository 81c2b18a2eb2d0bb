//! Explanations as one SVG picture: each query, and below it a tree of boxes for each of its arguments.

use quick_xml::escape::escape;

use super::outline;
use crate::defeasible::{Defeat, Node, Reply, Tree};

/// The size of a character, and the space round a text and between boxes, in pixels.
const CHARACTER: usize = 8;
const LINE: usize = 18;
const PADDING: usize = 8;
const GAP: usize = 24;

const STYLE: &str = "text{font:13px monospace;fill:#1b1b1b}.title{font-weight:bold}line{stroke:#444}\
    .blocking{stroke-dasharray:5 4}.undefeated{fill:#e3f4e1;stroke:#2b7a27}.defeated{fill:#fbe4e2;stroke:#b3261e}";

#[derive(Default)]
struct Picture {
    elements: String,
    width: usize,
    height: usize,
}

pub(super) fn svg(replies: &[(String, Reply)]) -> String {
    let mut picture = Picture { height: GAP, ..Picture::default() };
    for (query, reply) in replies {
        let mut heading = vec![format!("{query} {}", reply.answer)];
        heading.extend((!reply.conflicts.is_empty()).then(|| outline::conflicts(reply)));
        heading.extend(reply.trees.iter().any(|tree| tree.is_pruned).then(|| outline::PRUNED.to_owned()));
        picture.write(GAP, picture.height, &heading);
        let (mut left, top) = (GAP, picture.height + PADDING);
        reply.trees.iter().for_each(|tree| left += picture.draw(tree, left, top));
        picture.height += GAP;
    }
    let Picture { elements, width, height } = picture;
    let width = width + GAP;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{elements}</svg>\n"
    )
}

fn lines(node: &Node) -> Vec<String> {
    let mut lines = vec![format!("{} {}", outline::mark(node), node.claim)];
    lines.extend(node.attack.iter().map(outline::attack));
    lines.extend(node.rules.iter().cloned());
    lines.extend(node.rules.is_empty().then(|| "in the strict part".to_owned()));
    lines
}

fn width(lines: &[String]) -> usize {
    CHARACTER * lines.iter().map(|line| line.chars().count()).max().unwrap_or(0)
}

impl Picture {
    /// Writes lines, the first of them bold, from a top left corner.
    fn write(&mut self, left: usize, top: usize, lines: &[String]) {
        for (number, line) in lines.iter().enumerate() {
            // XML cannot hold these, even escaped.
            let line = line.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
            let (class, baseline) = (if number == 0 { "title" } else { "line" }, top + LINE * number + LINE * 3 / 4);
            self.elements +=
                &format!("<text class=\"{class}\" x=\"{left}\" y=\"{baseline}\">{}</text>\n", escape(&line));
        }
        self.width = self.width.max(left + width(lines));
        self.height = self.height.max(top + LINE * lines.len());
    }

    /// Draws a tree, each node centred over its children, and gives the width that it takes.
    fn draw(&mut self, Tree { nodes, .. }: &Tree, left: usize, top: usize) -> usize {
        let texts: Vec<_> = nodes.iter().map(lines).collect();
        let (mut spans, mut below) = (vec![0; nodes.len()], vec![0; nodes.len()]);
        for (number, node) in nodes.iter().enumerate().rev() {
            spans[number] = below[number].max(width(&texts[number]) + 2 * PADDING + GAP);
            node.parent.into_iter().for_each(|parent| below[parent] += spans[number]);
        }
        // For each node: the middle of its lower edge, and where its next child starts.
        let mut places: Vec<((usize, usize), usize)> = Vec::new();
        for (number, node) in nodes.iter().enumerate() {
            let (start, y) = node.parent.map_or((left, top), |parent| (places[parent].1, places[parent].0.1 + GAP));
            let (across, down) = (width(&texts[number]) + 2 * PADDING, LINE * texts[number].len() + 2 * PADDING);
            let middle = start + (spans[number] - GAP) / 2;
            if let (Some(parent), Some(attack)) = (node.parent, &node.attack) {
                places[parent].1 += spans[number];
                let (class, (x1, y1)) =
                    (if attack.kind == Defeat::Blocking { "blocking" } else { "proper" }, places[parent].0);
                self.elements +=
                    &format!("<line class=\"{class}\" x1=\"{x1}\" y1=\"{y1}\" x2=\"{middle}\" y2=\"{y}\"/>\n");
            }
            let (class, x) = (if node.is_defeated { "defeated" } else { "undefeated" }, middle - across / 2);
            self.elements += &format!(
                "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{across}\" height=\"{down}\" rx=\"4\"/>\n"
            );
            self.write(x + PADDING, y + PADDING, &texts[number]);
            places.push(((middle, y + down), start + (spans[number] - below[number]) / 2));
        }
        spans[0]
    }
}
