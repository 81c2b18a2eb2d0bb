// What makes a formula true: facts, tests, rules that open on a click, and dialectical trees.

import { ask, justAfter } from "./api.js";
import { button, html, more } from "./dom.js";
import { lookBack, seek } from "./travel.js";

/** @typedef {{ at: Cursor, agent: string, choice?: Filter }} Asked whom questions go to, and when */

/**
 * A plan's context is asked where the plan was chosen, as the beliefs may have changed since.
 * @param {Asked} asked
 */
async function whenDecided({ at, agent, choice }) {
  const row = choice && (await lookBack(choice, justAfter(at)));
  return { at: row?.at ?? at, agent };
}

/** @param {string} belief @param {Asked} asked */
export const goToGain = (belief, { at, agent }) =>
  seek({ kind: "gain", agent, belief }, true, `${belief} has been there from the start.`, justAfter(at));

/** @param {Ground} ground @param {Asked} asked */
function groundItem({ text, kind, annotations }, asked) {
  const code = html("code", "", text);
  if (kind === "test") return html("li", "ground test", code);
  if (kind === "fact") {
    return html(
      "li",
      "ground fact",
      button(
        "",
        "Go to where it came from",
        async () => goToGain(text, await whenDecided(asked)),
        code,
        html("span", "annotations", annotations),
      ),
    );
  }
  const details = html("details", "", html("summary", "", code));
  const expand = async () => {
    const then = await whenDecided(asked);
    details.append(answerList(await ask("query", { ...then, formula: text }), then, text));
  };
  details.addEventListener("toggle", expand, { once: true });
  return html("li", "ground derived", details);
}

/** @param {Ground[]} grounds @param {Asked} asked */
export const groundList = (grounds, asked) =>
  html("ul", "grounds", ...grounds.map((ground) => groundItem(ground, asked)));

/** @param {Argument[]} nodes */
function dialecticalTree(nodes) {
  const root = html("ul", "dialectic");
  /** @type {HTMLElement[]} */
  const defeaters = [];
  for (const { parent, claim, rules, attack, defeated } of nodes) {
    const mark = Object.assign(html("span", "mark", defeated ? "D" : "U"), {
      title: defeated ? "defeated" : "undefeated",
    });
    const how = attack && html("span", "hint", `${attack.kind} defeater, at ${attack.at}`);
    const card = html(
      "div",
      `argument ${defeated ? "defeated" : "undefeated"}`,
      html("div", "claim", mark, html("code", "", claim), how),
    );
    card.append(...rules.map((rule) => html("code", "premise", rule)));
    defeaters.push(html("ul", ""));
    (parent === null ? root : defeaters[parent]).append(html("li", attack?.kind ?? "", card, defeaters.at(-1)));
  }
  return root;
}

/** A defeasible answer, and the arguments for and against. @param {Verdict} verdict */
export function verdictView({ answer, trees = [] }) {
  return html(
    "div",
    "verdict",
    html("p", "", "The answer is ", html("b", "", answer.toLowerCase()), "."),
    ...trees.map(({ nodes }) => dialecticalTree(nodes)),
    trees.some(({ pruned }) => pruned) &&
      html("p", "hint", "The trees are large, so each argument has only the defeaters that decide it."),
  );
}

/** @param {Answers} answers @param {Asked} asked @param {string} question */
export function answerList(answers, asked, question) {
  const { shown, warning, verdict } = answers;
  const items = shown.map(({ text, because }) => {
    const isItself = because.length === 1 && because[0].text === text;
    const isFact = isItself && because[0].kind === "fact";
    const heading = text !== question && !isFact && html("code", "instance", text);
    return html("div", "answer", heading, (isFact || !isItself) && groundList(because, asked));
  });
  return html(
    "div",
    "answers",
    ...items,
    more(answers),
    verdict ? verdictView(verdict) : shown.length === 0 && html("p", "hint", "It does not hold at this moment."),
    warning && html("p", "problem", warning),
  );
}
