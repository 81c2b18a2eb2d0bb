// Runs the `conatus` command, and opens its inspector in a headless Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

import puppeteer from "puppeteer-core";

export const repository = resolve(import.meta.dirname, "../../../..");
const command = process.env.CONATUS ?? join(repository, "target/debug/conatus");

// Chromium's sandbox does not start for root.
const sandboxing = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: [...sandboxing, "--disable-component-update", "--disable-quic"],
  pipe: true,
});
after(() => browser.close());

/** A new folder with these files, which lasts as long as a test. */
export function folderWith(test, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "conatus-page-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export const conatus = (cwd, ...words) => spawnSync(command, words, { cwd, encoding: "utf8" });

/** Starts a command that has an inspector, and opens that. The test fails if the page has an error or looks elsewhere. */
export async function inspect(test, cwd, ...words) {
  const child = spawn(command, words, { cwd });
  const [output, complaints, closed] = [{ stdout: "", stderr: "" }, [], once(child, "close")];
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (output[stream] += text));
  const page = await browser.newPage();
  const quit = async () => {
    if (!page.isClosed()) await page.close();
    child.kill("SIGINT");
    return { status: (await closed)[0], stdout: output.stdout };
  };
  test.after(() => quit().then(() => assert.deepEqual(complaints, [])));
  while (!/http:\S+\//.test(output.stderr)) {
    assert.equal(child.exitCode, null, output.stderr);
    await Promise.race([once(child.stderr, "data"), closed]);
  }
  const [address] = output.stderr.match(/http:\S+\//);
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || complaints.push(request.url()));
  await page.setViewport({ width: 1440, height: 860 });
  await page.goto(address);

  const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.value || it.textContent));
  /** Waits until the page is at rest, and the elements of a selector have these texts. */
  const shows = async (selector, ...expected) => {
    for (let tries = 0; tries < 600; tries++) {
      const isAtRest = await page.$('body[aria-busy="false"]');
      if (isAtRest && JSON.stringify(await texts(selector)) === JSON.stringify(expected)) return;
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    assert.deepEqual(await texts(selector), expected);
  };
  const click = (selector, text = "") =>
    page.locator(text ? `${selector}::-p-text(${JSON.stringify(text)})` : selector).click();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.waitForSelector('body[aria-busy="false"]');
  return { page, texts, shows, click, press, quit };
}
