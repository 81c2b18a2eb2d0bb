// A plan graph with its tokens: a pill for each state and a box for each transition, in rows from the start down.

import { html, svg } from "./dom.js";

/** In pixels. */
const [CHARACTER, HEIGHT, ROW, GAP] = [6.7, 20, 38, 14];
const LONGEST_LABEL = 24;

/**
 * The row of each node: one below the lowest that leads to it. An arrow that closes a loop does not count.
 * @param {number[][]} successors
 */
function rowsOf(successors) {
  const [order, seen] = [/** @type {number[]} */ ([]), new Set()];
  const visit = (/** @type {number} */ node) => {
    if (seen.has(node)) return;
    seen.add(node);
    successors[node].forEach(visit);
    order.unshift(node);
  };
  successors.forEach((_, node) => visit(node));
  const [rows, placed] = [successors.map(() => 0), new Set()];
  for (const node of order) {
    placed.add(node);
    successors[node]
      .filter((next) => !placed.has(next))
      .forEach((next) => (rows[next] = Math.max(rows[next], rows[node] + 1)));
  }
  return rows;
}

/** The middle of each node: as near below those that lead to it as its row allows. @param {number[][]} successors @param {number[]} rows @param {number[]} widths */
function middlesOf(successors, rows, widths) {
  const [middles, nodes] = [rows.map(() => 0), rows.map((_, node) => node)];
  const mean = (/** @type {number[]} */ numbers) =>
    numbers.reduce((sum, number) => sum + number, 0) / (numbers.length || 1);
  for (let row = 1; row <= Math.max(...rows); row++) {
    const above = (/** @type {number} */ node) =>
      nodes.filter((from) => rows[from] < row && successors[from].includes(node));
    const wishes = nodes
      .filter((node) => rows[node] === row)
      .map((node) => ({ node, wish: mean(above(node).map((from) => middles[from])) }));
    let edge = -Infinity;
    for (const { node, wish } of wishes.sort((one, other) => one.wish - other.wish)) {
      middles[node] = Math.max(wish, edge + widths[node] / 2);
      edge = middles[node] + widths[node] / 2 + GAP;
    }
    const drift = mean(wishes.map(({ node, wish }) => middles[node] - wish));
    wishes.forEach(({ node }) => (middles[node] -= drift));
  }
  return middles;
}

/** @param {PlanGraph} graph @param {number[]} tokens the states that hold one @param {(number | null)[]} running transitions */
export function drawGraph({ states, steps }, tokens, running) {
  const texts = [...states, ...steps.map(({ body }) => body.join("; ") || "true")];
  const labels = texts.map((text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text));
  const exits = states.map((_, state) =>
    steps.flatMap(({ inputs }, step) => (inputs.includes(state) ? [states.length + step] : [])),
  );
  const successors = [...exits, ...steps.map(({ outputs }) => outputs)];
  const [rows, widths] = [rowsOf(successors), labels.map((label) => label.length * CHARACTER + 22)];
  const middles = middlesOf(successors, rows, widths);
  const left = Math.min(...middles.map((middle, node) => middle - widths[node] / 2)) - 8;
  const right = Math.max(...middles.map((middle, node) => middle + widths[node] / 2)) + 8;
  const hasLoop = successors.some((targets, from) => targets.some((to) => rows[to] <= rows[from]));

  const arrows = successors.flatMap((targets, from) =>
    targets.map((to) => {
      const [x1, y1, x2, y2] = [middles[from], rows[from] * ROW, middles[to], rows[to] * ROW];
      const [start, end, bend] = [y1 + HEIGHT / 2, y2 - HEIGHT / 2, (y1 + y2) / 2];
      const down = `M${x1} ${start}C${x1} ${bend} ${x2} ${bend - 4} ${x2} ${end}m-3-4l3 4l3-4`;
      const back = `M${x1 + widths[from] / 2} ${y1}H${right + 8}V${y2}H${x2 + widths[to] / 2}m4-3l-4 3l4 3`;
      return svg("path", { class: "edge", d: y2 > y1 ? down : back });
    }),
  );
  const nodes = labels.map((label, node) => {
    const [isState, width] = [node < states.length, widths[node]];
    const hasToken = isState ? tokens.includes(node) : running.includes(node - states.length);
    return svg(
      "g",
      {
        class: `${isState ? "state" : "transition"}${hasToken ? " marked" : ""}`,
        transform: `translate(${middles[node]} ${rows[node] * ROW})`,
      },
      svg("title", {}, texts[node]),
      svg("rect", { x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: isState ? HEIGHT / 2 : 3 }),
      svg("text", {}, label),
      hasToken && svg("circle", { class: "token", cx: -width / 2, r: 5 }),
    );
  });
  const [width, height] = [right - left + (hasLoop ? 12 : 0), Math.max(...rows) * ROW + HEIGHT + 4];
  return html(
    "div",
    "graph",
    svg("svg", { viewBox: `${left} ${-HEIGHT / 2 - 2} ${width} ${height}`, width, role: "img" }, ...arrows, ...nodes),
  );
}
