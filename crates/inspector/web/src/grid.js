// The world's drawing. Shapes of one kind and colour are one path, so that a large grid stays light.

import { ask } from "./api.js";
import { byId, fill, hueOf, svg } from "./dom.js";
import { pin, state } from "./state.js";

const COLOURS = ["grey", "red", "orange", "yellow", "green", "blue", "purple", "brown"];

/** @type {Record<string, number>} */
const HEADINGS = {
  north: 0,
  northeast: 45,
  east: 90,
  southeast: 135,
  south: 180,
  southwest: 225,
  west: 270,
  northwest: 315,
};

/** @param {number} radius */
const circle = (radius) =>
  `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** The outline of each plain shape from the middle of its cell, the lowest layer first. */
const OUTLINES = new Map([
  ["fill", "m-.5-.5h1v1h-1z"],
  ["wall", "m-.5-.5h1v1h-1z"],
  ["square", "m-.32-.32h.64v.64h-.64z"],
  ["ring", circle(0.36)],
  ["diamond", "m0-.4l.4 .4l-.4 .4l-.4-.4z"],
  ["dot", circle(0.2)],
]);

/** Each agent keeps its element, so that it glides to its next cell. @type {Map<string, SVGElement>} */
let figures = new Map();
const [scenery, cast] = [svg("g", {}), svg("g", {})];
const picture = svg("svg", { role: "img", "aria-label": "The world as a grid" }, scenery, cast);

/** @param {string} heading @param {string} outline */
const pointer = (heading, outline) => svg("path", { d: outline, transform: `rotate(${HEADINGS[heading]})` });

/** @param {Mark} mark @param {boolean} isSelected */
function figure([x, y, , name, heading], isSelected) {
  let element = figures.get(name);
  if (!element) {
    element = cast.appendChild(svg("g", { "data-agent": name }));
    element.addEventListener("click", async () => {
      // A drawing may call an agent anything.
      if ((await ask("view", { at: state.at, agent: name, pinned: true })).mind) pin(name);
    });
  }
  const initials = [...name][0] + (name.match(/\d{1,2}$/)?.[0] ?? "");
  element.setAttribute("class", `figure ${hueOf(name)}${isSelected ? " selected" : ""}`);
  element.style.transform = `translate(${x}px, ${y}px)`;
  const look = `${name} at ${x}, ${y}${heading ? `, facing ${heading}` : ""}`;
  if (element.firstChild?.textContent === look) return element;
  const nose = heading !== undefined && pointer(heading, "M0-.49l.2 .26h-.4z");
  return fill(
    element,
    svg("title", {}, look),
    nose,
    svg("circle", { r: 0.32 }),
    svg("text", { "font-size": initials.length > 2 ? 0.26 : 0.34 }, initials),
  );
}

/** What is wrong with a shape, if anything is. @param {Mark} mark */
function complaint([, , shape, ...details]) {
  const heading = shape === "arrow" ? (details[0] ?? "") : shape === "agent" ? details[1] : undefined;
  if (heading !== undefined && !Object.hasOwn(HEADINGS, heading))
    return `a heading is one of ${Object.keys(HEADINGS).join(", ")}`;
  if (shape === "agent" || shape === "text") return details[0] ? "" : `${shape} needs an argument`;
  if (shape === "arrow") return "";
  if (!OUTLINES.has(shape)) return `the shapes are ${[...OUTLINES.keys(), "arrow", "text", "agent"].join(", ")}`;
  return COLOURS.includes(details[0] ?? "grey") ? "" : `the colours are ${COLOURS.join(", ")}`;
}

/** The first cell and the number of cells along an axis. @param {Picture} grid @param {0 | 1} axis */
function extent({ size, marks }, axis) {
  if (size || marks.length === 0) return [0, Math.max(size?.[axis] ?? 1, 1)];
  const [least, most] = [Math.min, Math.max].map((pick) =>
    marks.reduce((best, mark) => pick(best, mark[axis]), marks[0][axis]),
  );
  return [least, most - least + 1];
}

/** @param {Picture | null} grid @param {string | null} selected */
export function showGrid(grid, selected) {
  byId("world-pane").hidden = !grid;
  if (!grid) return;
  const [[left, width], [top, height]] = [extent(grid, 0), extent(grid, 1)];
  const [marks, wrong] = [grid.marks.filter((mark) => !complaint(mark)), grid.marks.find(complaint)];
  const problem =
    grid.problem ?? (wrong ? `cannot draw ${wrong[2]}(${wrong.slice(3).join(", ")}): ${complaint(wrong)}` : "");
  fill(byId("grid-problem"), problem).hidden = !problem;

  const ofShape = (/** @type {string} */ name) => marks.filter(([, , shape]) => shape === name);
  const plain = [...OUTLINES].flatMap(([shape, outline]) =>
    COLOURS.map((colour) => {
      const cells = ofShape(shape).filter(([, , , own = "grey"]) => own === colour);
      return (
        cells.length > 0 &&
        svg("path", { class: `shape ${shape} ${colour}`, d: cells.map(([x, y]) => `M${x} ${y}${outline}`).join("") })
      );
    }),
  );
  const lines = (/** @type {number} */ count, /** @type {(index: number) => string} */ line) =>
    Math.max(width, height) > 120 ? "" : Array.from({ length: count - 1 }, (_, index) => line(index + 0.5)).join("");
  const rulings =
    lines(width, (x) => `M${left + x} ${top - 0.5}v${height}`) +
    lines(height, (y) => `M${left - 0.5} ${top + y}h${width}`);
  fill(
    scenery,
    svg("rect", { class: "floor", x: left - 0.5, y: top - 0.5, width, height }),
    svg("path", { class: "rulings", d: rulings }),
    ...plain,
    ...ofShape("arrow").map(([x, y, , heading]) =>
      svg(
        "g",
        { class: "sign", transform: `translate(${x} ${y})` },
        pointer(heading, "M0 .25v-.5m-.18 .18l.18-.18l.18 .18"),
      ),
    ),
    ...ofShape("text").map(([x, y, , text]) =>
      svg("text", { x, y, "font-size": Math.min(0.45, 1.5 / text.length) }, text),
    ),
  );
  const present = new Map(ofShape("agent").map((mark) => [mark[3], figure(mark, mark[3] === selected)]));
  figures.forEach((element, name) => present.has(name) || element.remove());
  figures = present;
  picture.setAttribute("viewBox", `${left - 0.5} ${top - 0.5} ${width} ${height}`);
  if (!picture.isConnected) byId("grid").append(picture);
}
