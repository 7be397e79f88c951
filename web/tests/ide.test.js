// The built site, as a user meets it. The page is one canvas, so the tests look at what comes out of
// it: downloads, the title, and the files that `trap15.project` gives.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { ROOT, SITE, choose, downloadOf, drawn, drop, fileHolds, newUser, press, projectOf } from "./site.js";
import { published, scratch, started, titled, trap15, type, until, visit } from "./site.js";

/** @import { BrowserContext, Page } from "playwright-core" */

/** The button on the start page. */
const OPEN_BULLSEYE = { x: 676, y: 182 };
/** The program's screen in the usual layout. */
const SCREEN = { x: 1120, y: 270 };

/**
 * Counts the keys that it is given, and after each writes the count and LETTER to `out.txt`. It uses
 * LETTER all the time, so that a change to it is patched in.
 */
const TALLY = `LETTER equ 'A'
 org $1000
start moveq #'0',d7
again move.b #LETTER,text+1
 moveq #2,d1
 moveq #23,d0
 trap #15
 moveq #7,d0
 trap #15
 tst.b d1
 beq again
 moveq #5,d0
 trap #15
 addq.b #1,d7
 move.b d7,text
 lea name,a1
 moveq #52,d0
 trap #15
 lea text,a1
 moveq #2,d2
 moveq #54,d0
 trap #15
 moveq #50,d0
 trap #15
 bra again
name dc.b 'out.txt',0
text dc.b 0,0
 end start
`;

/** @param {BrowserContext} user */
async function openTally(user) {
  const page = await visit(user, SITE);
  await drop(page, { "tally.X68": TALLY });
  await titled(page, "tally – Trap15");
  return page;
}

/** Types a comment as the new first line of the file in front. @param {Page} page @param {string} text */
async function addComment(page, text) {
  await press(page, "Control+Home");
  await type(page, `* ${text}`);
  await press(page, "Enter");
}

/** @param {Page} page */
const picture = (page) => downloadOf(page, () => choose(page, "Control+k", "Save a picture of the screen"));

/** @param {Page} page */
async function reload(page) {
  await page.reload();
  await started(page);
}

/** The paths in the browser's storage. @param {Page} page @returns {Promise<string[]>} */
const storedPaths = (page) =>
  page.evaluate(`new Promise((resolve) => (indexedDB.open("trap15").onsuccess = (opened) => {
    const keys = opened.target.result.transaction("files").objectStore("files").getAllKeys();
    keys.onsuccess = () => resolve(keys.result);
  }))`);

/** Bullseye is silent until a game begins. @param {Page} page @param {() => Promise<unknown>} begin */
async function beginAndHear(page, begin) {
  await page.evaluate(`{
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.isHeard ||= this.buffer.getChannelData(0).some(Boolean);
      start.call(this, when);
    };
  } 0`);
  await until("the game is heard", () => begin().then(() => page.evaluate("window.isHeard")));
}

test("Bullseye opens from the start page, plays by keys, and steps back", async (t) => {
  const page = await visit(await newUser(t), SITE);
  await page.mouse.click(OPEN_BULLSEYE.x, OPEN_BULLSEYE.y);
  await titled(page, "bullseye – Trap15");
  await press(page, "F9");
  await beginAndHear(page, () => press(page, "Enter", "Space"));
  await press(page, "F6", "F11");
  const before = await picture(page);
  await press(page, "F11", "F11", "F11");
  assert.ok(!before.equals(await picture(page)), "nothing moves");
  await press(page, "Shift+F11", "Shift+F11", "Shift+F11");
  assert.ok(before.equals(await picture(page)), "the past looks different");
});

test("a packed page plays from a file, by touch", async (t) => {
  trap15(["pack", join(ROOT, "examples/bullseye/bullseye.X68"), "-o", "game.html"]);
  const phone = await newUser(t, { hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });
  const page = await visit(phone, pathToFileURL(join(scratch, "game.html")).href);
  await beginAndHear(page, () => page.locator("#start").tap());
  assert.match(String(await page.locator("#licences pre").textContent()), /Permission is hereby granted/);
});

test("an edit is patched into the running program, and is still there after a reload", async (t) => {
  const page = await openTally(await newUser(t));
  await press(page, "F9");
  await until("the program counts two keys", async () => {
    await press(page, "x");
    return parseInt(String((await projectOf(page))?.files["out.txt"])) >= 2;
  });
  await press(page, "Shift+Escape", "Control+Home", "End", "ArrowLeft", "Backspace");
  await type(page, "B");
  await press(page, "Control+s");
  await fileHolds(page, "tally.X68", "equ 'B'");
  await page.mouse.click(SCREEN.x, SCREEN.y);
  await drawn(page);
  const tally = await until("the program has the new letter", async () => {
    const before = (await projectOf(page))?.files["out.txt"];
    if (before?.endsWith("B")) return before;
    await press(page, "x");
  });
  assert.notEqual(tally, "1B", "the program was restarted");

  await press(page, "Shift+Escape", "Control+Home");
  await page.keyboard.insertText("* never saved");
  await fileHolds(page, "tally.X68", "* never saved");
  await reload(page);
  await fileHolds(page, "tally.X68", "* never savedLETTER equ 'B'");
});

test("cut and paste act once each", async (t) => {
  const page = await openTally(await newUser(t, { permissions: ["clipboard-read", "clipboard-write"] }));
  await press(page, "Control+Home", "Shift+ArrowDown", "Control+x");
  await until("the line is cut", () => page.evaluate(() => navigator.clipboard.readText()));
  await press(page, "Control+v", "Control+v");
  assert.equal((await projectOf(page))?.files["tally.X68"], `LETTER equ 'A'\n${TALLY}`);
});

test("two tabs on one project see each other's saves and keep their own text", async (t) => {
  const user = await newUser(t);
  const first = await openTally(user);
  await until("the project is noted", async () => (await storedPaths(first)).includes("/data/preferences.json"));
  const second = await visit(user, SITE);
  await addComment(second, "from the second");
  await press(second, "Control+s");
  await first.bringToFront();
  await fileHolds(first, "tally.X68", "from the second");

  await addComment(first, "unsaved in the first");
  await second.bringToFront();
  await addComment(second, "saved later");
  await press(second, "Control+s");
  await reload(second);
  await fileHolds(second, "tally.X68", "saved later");
  await fileHolds(first, "tally.X68", "unsaved in the first");
});

test("work that the storage refuses is kept, even if the tab is reloaded meanwhile", async (t) => {
  const page = await openTally(await newUser(t));
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("it is full", "QuotaExceededError");
    };
  });
  await addComment(page, "while it was full");
  await press(page, "Control+s");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await Promise.all([asked, reload(page)]);
  await fileHolds(page, "tally.X68", "while it was full");
});

test("a link opens a copy, and never replaces the user's work", async (t) => {
  writeFileSync(join(scratch, "tally.X68"), TALLY);
  const [user, link] = [await newUser(t), trap15(["share", "tally.X68", "--site", SITE]).trim()];
  const page = await visit(user, link);
  await titled(page, "tally – Trap15");
  assert.deepEqual(await projectOf(page), { main: "tally.X68", files: { "tally.X68": TALLY } });
  await addComment(page, "mine");
  await press(page, "Control+s");
  await reload(page);
  await fileHolds(page, "tally.X68", "* mine");

  const again = await visit(user, link);
  await until("the link is open", async () => (await projectOf(again))?.files["tally.X68"] === TALLY);
  await fileHolds(page, "tally.X68", "* mine");

  published.set("lesson.zip", Buffer.from(link.split("project=")[1], "base64url"));
  const embedded = await visit(await newUser(t), `${SITE}#zip=lesson.zip&embed`);
  await fileHolds(embedded, "tally.X68", TALLY);
  assert.deepEqual(await embedded.evaluate("indexedDB.databases()"), []);
});

test("a course page's run reports what the native program does, on each machine", async (t) => {
  const page = await visit(await newUser(t), SITE);
  const run = (/** @type {object} */ request) => page.evaluate(`trap15.run(${JSON.stringify(request)})`);
  const example = (/** @type {string} */ path) => readFileSync(join(ROOT, "examples", path), "utf8");
  const programs = {
    "echo.X68": " org $1000\nstart moveq #4,d0\n trap #15\n simhalt\n end start\n",
    "bars.s": example("amiga/copper-bars/copper-bars.s"),
    "hello.a": example("c64/hello/hello.a"),
    "sine.asm": "BasicUpstart2(start)\nstart: lda #64 + 10 * sin(1)\n jsr $ffd2\n jmp *\n",
  };
  for (const [main, source] of Object.entries(programs)) {
    writeFileSync(join(scratch, main), source);
    const input = "42\n";
    const console = trap15(["run", main, "--frames", "30", "--report", "report.json"], input);
    const native = JSON.parse(readFileSync(join(scratch, "report.json"), "utf8"));
    assert.deepEqual(await run({ files: { [main]: source }, main, input, frames: 30 }), { ...native, console });
  }
  await assert.rejects(run({ files: { "a.X68": " mvoe d0,d1" } }), /a\.X68:1/);
  const endless = `files: { "a.X68": " org $1000\\nstart bra start\\n end start" }`;
  await assert.rejects(page.evaluate(`trap15.run({ ${endless}, signal: AbortSignal.timeout(500) })`), /stopped/);
});

test("the site works offline after one visit", async (t) => {
  const user = await newUser(t);
  const page = await openTally(user);
  await until("the site is cached", () => page.evaluate("navigator.serviceWorker.controller !== null"));
  await user.setOffline(true);
  await reload(page);
  await titled(page, "tally – Trap15");
});
