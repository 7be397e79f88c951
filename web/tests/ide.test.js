// The built site, as a user meets it. The page is one canvas, so the tests look at what comes out of
// it: downloads, the title, and the files that `trap15.project` gives.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { TALLY, beginAndHear, openBullseye, openTally, picture, pressUntilTally, reload } from "./actions.js";
import { SITE, drop, fileHolds, newUser, press, projectOf, shutDown, titled, type, until, visit } from "./site.js";

after(shutDown);

test("Bullseye opens from the start page, plays by keys, and steps back", async (t) => {
  const page = await openBullseye(await newUser(t, { isDrawn: true }));
  await press(page, "F9");
  await beginAndHear(page, () => press(page, "Enter", "Space"));
  await press(page, "F6", "F11");
  const before = await picture(page);
  await press(page, "F11", "F11", "F11");
  assert.ok(!before.equals(await picture(page)), "nothing moves");
  await press(page, "Shift+F11", "Shift+F11", "Shift+F11");
  assert.ok(before.equals(await picture(page)), "the past looks different");
});

test("an edit is patched into the running program, and is still there after a reload", async (t) => {
  const page = await openTally(await newUser(t));
  await press(page, "F9");
  await pressUntilTally(page, /^[^1]A/);
  await press(page, "Shift+Escape", "Control+Home", "End", "ArrowLeft", "Backspace");
  await type(page, "B");
  await press(page, "Control+s");
  await fileHolds(page, "tally.X68", "equ 'B'");
  await press(page, "F9");
  assert.notEqual(await pressUntilTally(page, /B$/), "1B", "the program was restarted");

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

test("a long assembly makes way for the page, and comes out right", async (t) => {
  const user = await newUser(t);
  await user.addInitScript(`window.pauses = 0;
    WebAssembly.Suspending = new Proxy(WebAssembly.Suspending, {
      construct: (Suspending, [wait]) => new Suspending(() => (window.pauses++, wait())),
    });`);
  const page = await visit(user, SITE);
  const macro = (/** @type {string} */ name, /** @type {string} */ line) => `${name} macro\n${line.repeat(500)} endm\n`;
  const counting = `sum set 0\n${macro("inner", "sum set sum+1\n")}${macro("outer", " inner\n")} outer\n`;
  await drop(page, { "tally.X68": counting + TALLY.replace("'A'", "sum-500*500+'Z'") });
  await titled(page, "tally – Trap15");
  await press(page, "F9");
  await pressUntilTally(page, /Z$/);
  assert.ok(Number(await page.evaluate("pauses")) > 0);
});
