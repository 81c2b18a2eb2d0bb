// The grammars, run by the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { URL } from "node:url";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const root = new URL("..", import.meta.url);

/** @type {(path: string) => string} */
const read = (path) => readFileSync(new URL(path, root), "utf8");

/**
 * @type {{
 *   languages: { id: string, extensions: string[] }[],
 *   grammars: { language: string, scopeName: string, path: string }[],
 * }}
 */
const { languages, grammars } = JSON.parse(read("package.json")).contributes;

await oniguruma.loadWASM(readFileSync(new URL("node_modules/vscode-oniguruma/release/onig.wasm", root)));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => {
    const grammar = grammars.find(({ scopeName }) => scopeName === scope);
    return grammar && textmate.parseRawGrammar(read(grammar.path), grammar.path);
  },
});

/** @type {(name: string) => string | undefined} */
const languageOf = (name) => languages.find(({ extensions }) => extensions.some((end) => name.endsWith(end)))?.id;

/**
 * Each token of a text with its innermost scope, and whether the text ends inside a comment or a string.
 * @param {string} name
 * @param {string} text
 * @returns {Promise<{ tokens: { text: string, scope: string }[], isUnclosed: boolean }>}
 */
async function tokenize(name, text) {
  const grammar = await registry.loadGrammar(grammars.find((it) => it.language === languageOf(name))?.scopeName ?? "");
  assert(grammar);
  let state = textmate.INITIAL;
  const tokens = text.split(/\r?\n/).flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.map((it) => ({ text: line.slice(it.startIndex, it.endIndex), scope: it.scopes.at(-1) ?? "" }));
  });
  return { tokens, isUnclosed: state.depth > 1 };
}

/** @type {[string, string, Record<string, string>][]} */
const samples = [
  [
    "a.asl",
    `{ include("a//b.asl") } /* it's
     +!hidden */ @l +!ns::go(To) : not far(To, 1.5e3) <- .print("\\"", math.abs(X2)); iffy; if (true) { x3 }. // "end`,
    {
      include: "keyword.control.directive",
      "a//b.asl": "string.quoted.double",
      "     +!hidden ": "comment.block",
      "@l": "entity.name.tag.label",
      "+!": "keyword.operator.goal",
      ns: "entity.name.namespace",
      go: "entity.name.function.goal",
      To: "variable.other",
      not: "keyword.operator.word",
      "1.5e3": "constant.numeric",
      "<-": "keyword.control.neck",
      ".print": "support.function",
      '\\"': "constant.character.escape",
      "math.abs": "support.function",
      X2: "variable.other",
      iffy: "meta.atom",
      if: "keyword.control",
      x3: "meta.atom",
      ".": "punctuation.terminator",
      '// "end': "comment.line.double-slash",
    },
  ],
  [
    "a.asl",
    "event(1). +!g achieves p <- .send(a, achieve, b); maintain (c) { graph { s -> t : d } }.",
    {
      event: "meta.atom",
      achieves: "keyword.control",
      achieve: "meta.atom",
      maintain: "keyword.control",
      graph: "keyword.control",
      "->": "keyword.control.neck",
    },
  ],
  [
    "a.world",
    "action take(F) when free(F).",
    { action: "storage.type.clause", take: "entity.name.function.clause", when: "keyword.control" },
  ],
  [
    "a.can",
    "// Plan library\nGo : not wet <- walk || sing. // so",
    {
      "// Plan library": "markup.heading",
      Go: "entity.name.function",
      not: "keyword.operator",
      "||": "keyword.control.neck",
      "// so": "comment.line.double-slash",
    },
  ],
  [
    "a.delp",
    "~Flies(X) -< bird(X), not wet. % it's so",
    {
      "~": "keyword.operator",
      Flies: "entity.name.function",
      X: "variable.other",
      "-<": "keyword.control.neck",
      wet: "meta.atom",
      "% it's so": "comment.line.percentage",
    },
  ],
  [
    "a.mas2j",
    "MAS m { environment: pkg.House agents: cat src/cat2.asl [verbose=0] #3; } // end",
    {
      MAS: "storage.type.project",
      agents: "keyword.control.section",
      "pkg.House": "entity.name.type.class",
      cat: "meta.word",
      "src/cat2.asl": "meta.word",
      verbose: "variable.parameter",
      "#3": "constant.numeric",
      "// end": "comment.line.double-slash",
    },
  ],
];

test("each kind of token has its scope", async () => {
  for (const [name, text, expected] of samples) {
    const { tokens } = await tokenize(name, text);
    const scopes = Object.keys(expected).map((word) => [word, tokens.find((token) => token.text === word)?.scope]);
    assert.deepEqual(Object.fromEntries(scopes), expected);
  }
});

test("only brackets and commas go without a scope in the examples and the conformance cases", async () => {
  const paths = ["../../examples/", "../../crates/conatus/tests/cases/"]
    .flatMap((folder) => readdirSync(new URL(folder, root), { recursive: true }).map((name) => `${folder}${name}`))
    .filter(languageOf);
  assert(paths.length > 300);
  for (const path of paths) {
    const { tokens, isUnclosed } = await tokenize(path, read(path));
    const bare = tokens.filter(({ scope }) => scope.startsWith("source.")).map(({ text }) => text);
    const punctuation = languageOf(path) === "mas2j" ? /[\s()[\]{},:;=]/g : /[\s()[\]{},]/g;
    assert.deepEqual([bare.join("").replace(punctuation, ""), isUnclosed], ["", false], path);
  }
});
