// The source, with the current step marked and breakpoints in the margin.

import { button, byId, fill, html, reveal } from "./dom.js";
import { state } from "./state.js";
import { toggleBreakpoint } from "./travel.js";

/** @typedef {{ element: HTMLElement, lines: HTMLElement[], pieces: [number, HTMLElement][] }} Page */

/** @type {Map<number, Page>} */
const pages = new Map();
/** @type {[HTMLElement, string][]} */
let marks = [];
/** @type {Site | null | undefined} */
let current;
let shownFile = -1;

/** @param {number} file @param {number} line */
function toggleLine(file, line) {
  const toggled = toggleBreakpoint(file, line);
  pageOf(file).lines[line - 1].classList.toggle("breakpoint", state.breakpoints.has(`${file}:${line}`));
  return toggled;
}

export const toggleCurrentLine = () => current?.file !== undefined && toggleLine(current.file, current.line ?? 1);

/** @param {number} file */
function pageOf(file) {
  const known = pages.get(file);
  if (known) return known;
  /** @type {Page} */
  const page = { element: html("div", "code"), lines: [], pieces: [] };
  const newLine = () => {
    const number = page.lines.length + 1;
    const margin = Object.assign(
      button("margin", "Breakpoint", () => toggleLine(file, number), String(number)),
      { tabIndex: -1 },
    );
    page.lines.push(page.element.appendChild(html("div", "line", margin)));
  };
  newLine();
  for (const [start, kind, text] of state.program.files[file].pieces) {
    text.split(/\r\n|\r|\n/).forEach((part, index) => {
      if (index > 0) newLine();
      const piece = html("span", kind, part);
      page.lines.at(-1)?.append(piece);
      if (index === 0 || kind) page.pieces.push([start, piece]);
    });
  }
  pages.set(file, page);
  return page;
}

/** @param {number} file */
function showFile(file) {
  if (file === shownFile) return;
  shownFile = file;
  fill(byId("source"), pageOf(file).element);
  const tabs = state.program.files.map(
    ({ name, path, builtIn }, number) =>
      (!builtIn || number === file) && button(number === file ? "selected" : "", path, () => showFile(number), name),
  );
  fill(byId("files"), ...tabs)
    .querySelector(".selected")
    ?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Marks a stretch until the next cursor, and gives its first piece. @param {Site} site @param {string} name */
function mark({ file, start = 0, end = 0, line = 1 }, name) {
  if (file === undefined) return undefined;
  const { pieces, lines } = pageOf(file);
  const marked = pieces.filter(([at]) => at >= start && at < end).map(([, piece]) => piece);
  for (const element of [...marked, lines[line - 1]]) {
    element?.classList.add(name);
    if (element) marks.push([element, name]);
  }
  return marked[0];
}

/** @param {Site} site @param {string} name */
function visit(site, name) {
  const first = mark(site, name);
  if (site.file === undefined || !first) return;
  showFile(site.file);
  reveal(byId("source"), first);
}

/** @param {string} [name] the only kind of mark to take away */
function unmark(name) {
  marks.forEach(([element, own]) => (name ?? own) === own && element.classList.remove(own));
  marks = marks.filter(([, own]) => (name ?? own) !== own);
}

/** @param {Site | null | undefined} site the current step @param {Site[]} others where each intention is */
export function markSource(site, others) {
  unmark();
  current = site;
  others.forEach((other) => mark(other, "reached"));
  if (site) visit(site, "current");
  else if (others[0]) visit(others[0], "reached");
}

/** A place that shows its source when it is clicked. @param {Site} site */
export function siteLink(site) {
  const point = () => {
    unmark("pointed");
    visit(site, "pointed");
  };
  return site.file === undefined
    ? html("span", "site", site.label)
    : button("site", "Show in the source", point, site.label);
}

export function startSource() {
  showFile(
    Math.max(
      0,
      state.program.files.findIndex(({ name, builtIn }) => !builtIn && name.endsWith(".asl")),
    ),
  );
}
