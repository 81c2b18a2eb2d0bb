import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { conatus, folderWith, inspect, repository } from "./support.js";

const COUNTER = `count(0).
!go.
+!go : count(N) & N < 3
   <- .wait(10);
      -+count(N + 1);
      .print("now ", N + 1);
      !go.
+!go <- !rest(sofa).
+!rest(bed).
+!rest(Place) : free(Place).
`;

const RUN = ["run", "main.asl", "--clock", "virtual"];

test("a live run is stepped, stopped at a breakpoint, and prints what it would alone", async (t) => {
  const folder = folderWith(t, { "main.asl": COUNTER });
  const { shows, click, press, quit } = await inspect(t, folder, ...RUN, "--inspect", "--paused");
  await shows("#standing, #turns", "paused", "0");

  await click("#next-turn");
  await shows("#turns, .strand > .heading .hint", "1", "is in .wait(10)");
  await shows(".belief.added code", "count(0)");
  await press("ArrowDown");
  await shows(".subject .text", "-+count(1)");
  await press("ArrowDown");
  await shows(".belief.removed code, .belief.added code", "count(0)", "count(1)");
  await shows(".line.current .margin", "6");

  await click(".line:nth-child(5) .margin");
  await press("c");
  await shows("#standing, #tick, .subject .text", "paused", "20", "-+count(2)");
  await press("C");
  await shows("#tick, .subject .text", "10", "-+count(1)");
  await press("b", "c");
  await shows("#standing", "ended · nothing more can happen");

  const { status, stdout } = conatus(folder, ...RUN);
  assert.match(stdout, /now 3/);
  assert.deepEqual(await quit(), { status, stdout });
});

test("a failed goal has each plan's reason", async (t) => {
  const { shows, press, click } = await inspect(t, folderWith(t, { "main.asl": COUNTER }), ...RUN, "--inspect");
  await shows("#standing", "ended · nothing more can happen");
  await press("Home", "f");
  await shows(".subject .text", "+!rest(sofa) failed: no plan for it applies");
  await shows(".lacking .rival", "main.asl:9+!rest(bed) does not match", "main.asl:10free(Place) is false");
  await shows(".link .goal", "+!rest(sofa)", "+!go");
  await click(".lacking .condition");
  await shows("#answers .hint", "It does not hold at this moment.");
});

test("a plan's context is explained by the beliefs that chose it, though they have gone", async (t) => {
  const source = `able :- fuel(N) & N > 0. !start.
    +!start <- +fuel(3); !go.
    +!go : able <- -fuel(3); .wait(5); .print(gone).`;
  const { shows, click } = await inspect(t, folderWith(t, { "main.asl": source }), ...RUN, "--inspect");
  await shows("#standing", "ended · nothing more can happen");
  await click(".row.print");
  await click(".because summary", "able");
  await shows(".because .fact code", "fuel(3)");
  await click(".because .fact button");
  await shows(".subject .text", "+fuel(3)");
});

test("an endless run is paused, and goes on", async (t) => {
  const folder = folderWith(t, { "main.asl": "!go. +!go <- .wait(5); !go." });
  const { page, shows, press, texts, quit } = await inspect(t, folder, "run", "main.asl", "--inspect");
  await page.waitForFunction(() => Number(document.querySelector("#scrubber").value) > 20);
  await press(" ");
  await shows("#standing", "paused");
  const [turns] = await texts("#turns");
  await shows("#turn", turns);
  await press("c");
  await page.waitForFunction((turns) => document.querySelector("#turn").value !== turns, {}, turns);
  assert.equal((await quit()).status, 130);
});

test("a vacuum counterexample is scrubbed both ways, and says why the robot turns", async (t) => {
  const [folder, vacuum] = [folderWith(t), join(repository, "examples/vacuum")];
  const target = [join(vacuum, "four_rules.asl"), "--world", join(vacuum, "room.world")];
  assert.equal(conatus(folder, "verify", ...target, "-q", "A<> toured", "--record", "trace.jsonl").status, 1);
  const { page, shows, click, press, texts } = await inspect(t, folder, "view", "trace.jsonl");
  await shows("#standing", "counterexample · A<> toured");
  assert.match((await texts("#loop"))[0], /after turn \d+, this repeats for ever/);

  const { x, y, width, height } = await (await page.$("#scrubber")).boundingBox();
  const drag = (part) => page.mouse.move(x + part * width, y + height / 2, { steps: 8 });
  await drag(0.02);
  await page.mouse.down();
  await drag(1.005);
  await shows("#turn", ...(await texts("#turns")));
  assert.notDeepEqual(await texts(".figure title"), ["robot at 0, 2, facing north"]);
  await drag(-0.005);
  await page.mouse.up();
  await shows("#turn, .figure title", "0", "robot at 0, 2, facing north");

  // The rules take it north twice, and then have it turn.
  await click(".row.action .text", "turn");
  await shows("#tick, .figure title", "10", "robot at 0, 0, facing north");
  await shows(".subject .text, .link .goal", "turn", "+!roam");
  await shows(".because code", "at(0,2)", "facing(north)", "rule(0,2,north,turn)");
  await shows(".line.current .margin", "4");
  await press("A");
  await shows(".subject .text, .figure title", "forward", "robot at 0, 1, facing north");
  await page.reload();
  await shows(".subject .text, .figure title", "forward", "robot at 0, 1, facing north");
});

test("a plan graph has its tokens", async (t) => {
  const flags = ["--clock", "virtual", "--inspect", "--paused"];
  const { shows, press } = await inspect(t, join(repository, "examples/traveller"), "run", "traveller.asl", ...flags);
  await press("ArrowRight");
  await shows(".graph .marked text", "ready", ".wait(not raining)");
});

test("a defeasible belief opens into its dialectical tree", async (t) => {
  const source = `bird. chicken. scared.
    flies -< bird. ~flies -< bird & chicken. flies -< bird & chicken & scared.
    !go. +!go : flies <- .print(up).`;
  const { shows, click, texts } = await inspect(t, folderWith(t, { "main.asl": source }), ...RUN, "--inspect");
  await shows("#standing", "ended · nothing more can happen");
  await click(".row.print");
  await click(".because summary", "flies");
  await shows("#why .verdict b", "yes");
  assert.ok((await texts("#why .dialectic")).some((tree) => /^Uflies.*D~fliesproper.*Ufliesproper/.test(tree)));
});

test("among a thousand agents, one is found and its messages are charted", async (t) => {
  const folder = folderWith(t);
  const ring = join(repository, "benches/agents/ring/ring.mas2j");
  assert.equal(conatus(folder, "run", ring, "--clock", "virtual", "--record", "ring.jsonl").status, 0);
  const { page, shows, click, press } = await inspect(t, folder, "view", "ring.jsonl");
  await shows("#agent-count", "1,001");
  await page.type("#agent-search", "node777");
  await click(".agent .name", "node777");
  await press("g");
  await page.keyboard.type("90000\n");
  await shows("#turn", "90,000");
  await press("2", "m");
  await shows(".lifelines .chip", "node776", "node777", "node778");
  await shows("#beliefs code", 'place(777,"node778")');
});

test("what agents say stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)></script><b id=hit>";
  const files = {
    "main.asl": `said("${markup}"). // ${markup}
      !go. +!go : said(Text) <- .create_agent(Text); .send(Text, tell, said(Text)); .print(Text); ?'${markup}'.`,
    "w.world": `draw(0, 0, text("${markup}")). draw(1, 0, agent("${markup}")). draw(2, 0, dot("${markup}")).`,
  };
  const { page, shows, press } = await inspect(t, folderWith(t, files), ...RUN, "--world", "w.world", "--inspect");
  await shows("#standing", "ended · nothing more can happen");
  await press("Home", "f");
  await shows(".row.print .text, #grid g > text:first-of-type:not(.figure *)", markup, markup);
  await press("2");
  await shows(".lifelines .chip", markup, "main");
  assert.deepEqual(await page.$$("main img, #hit"), []);
});

test("the theme is switched and remembered, and the keys are listed", async (t) => {
  const { page, press, texts } = await inspect(t, folderWith(t, { "main.asl": "a." }), ...RUN, "--inspect");
  const background = () => page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
  const before = await background();
  await press("t", "?");
  assert.ok((await texts("#help[open] dd")).includes("Next turn"));
  await page.reload();
  await page.waitForSelector('body[aria-busy="false"]');
  assert.notEqual(await background(), before);
});
