// Making elements. A string always becomes a text node, so nothing that an agent says is ever taken for markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {string} classes @param {Child[]} children */
export function html(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  return fill(element, ...children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/** @param {string} classes @param {string} title @param {() => unknown} onClick @param {Child[]} children */
export function button(classes, title, onClick, ...children) {
  const element = html("button", classes, ...children);
  if (title) element.title = title;
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {number} number */
export const digits = (number) => number.toLocaleString("en");

/** Says how many of a list are left out, if any are. @param {Listing<unknown>} listing */
export const more = ({ shown, count }) =>
  count > shown.length && html("p", "hint", `and ${digits(count - shown.length)} more`);

/** @type {Map<string, number>} */
const hues = new Map();

/** The class that gives an agent its colour. @param {string} name */
export function hueOf(name) {
  if (!hues.has(name)) hues.set(name, hues.size % 6);
  return `hue${hues.get(name)}`;
}

/** @param {string} name */
export const agentChip = (name) => html("span", `chip ${hueOf(name)}`, name);

/** Scrolls a pane so that an element is in sight, unless it is. @param {HTMLElement} pane @param {Element} element */
export function reveal(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top + 32 || inner.bottom > outer.bottom - 24)
    pane.scrollTop += inner.top - outer.top - outer.height / 2.5;
  if (inner.left < outer.left || inner.left > outer.right - 120)
    pane.scrollLeft += inner.left - outer.left - outer.width / 3;
}

let noticeTimer = 0;

/** Shows a message for a while. An empty one takes it away. @param {string} message */
export function notify(message) {
  const notice = fill(byId("notice"), message);
  notice.hidden = !message;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.hidden = true), 5000);
}
