// An agent's beliefs, and questions to it.

import { ask } from "./api.js";
import { button, byId, digits, fill, html, inputById, more } from "./dom.js";
import { answerList, goToGain } from "./reasons.js";
import { announce, state } from "./state.js";

/** The formula that is asked again at each cursor. */
let question = "";

async function showAnswers() {
  const [formula, asked] = [question, { at: state.at, agent: state.agent ?? "" }];
  if (!formula) return void fill(byId("answers"));
  const list = (/** @type {Answers} */ answers) => answerList(answers, asked, formula);
  const answer = await ask("query", { ...asked, formula }).then(list, (error) => html("p", "problem", error.message));
  if (formula === question) fill(byId("answers"), html("h3", "", "?- ", formula), answer);
}

/** @param {Mind | null} mind */
export async function showBeliefs(mind) {
  const [beliefs, asked] = [mind?.beliefs ?? { shown: [], count: 0 }, { at: state.at, agent: state.agent ?? "" }];
  const rows = beliefs.shown.map(({ belief: { text, annotations, rule }, change }) => {
    const parts = [html("code", "", text), html("span", "annotations", annotations)];
    if (rule) return html("div", `belief rule ${change}`, ...parts);
    return button(`belief ${change}`, "Go to where it came from", () => goToGain(text, asked), ...parts);
  });
  const isEmpty = rows.length === 0 && !question;
  fill(
    byId("beliefs"),
    ...rows,
    more(beliefs),
    isEmpty &&
      html("p", "hint", inputById("belief-search").value ? "None matches. Enter asks it as a formula." : "None."),
  );
  fill(byId("belief-count"), digits(beliefs.count));
  await showAnswers();
}

/** @param {string} formula */
export function poseQuestion(formula) {
  question = inputById("belief-search").value = formula;
  announce("cursor");
}

export function startBeliefs() {
  const search = inputById("belief-search");
  search.addEventListener("input", () => {
    question = "";
    announce("cursor");
  });
  search.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    poseQuestion(search.value.trim());
    search.blur();
  });
}
