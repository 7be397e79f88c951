// A short visit in Firefox, which needs a display.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { openTally, pressUntilTally, reload } from "./actions.js";
import { ask, fileHolds, newUser, press, shutDown } from "./site.js";

after(shutDown);

test("a program is edited, run, and still there after a reload", async (t) => {
  const page = await openTally(await newUser(t, { browserName: "firefox", isDrawn: true }));
  await press(page, "Control+Home", "End", "ArrowLeft", "Backspace", "F", "F9");
  await pressUntilTally(page, /F$/);
  await reload(page);
  await fileHolds(page, "tally.X68", "equ 'F'");
  const files = { "sum.X68": " org $1000\nstart moveq #42,d1\n moveq #3,d0\n trap #15\n simhalt\n end start\n" };
  assert.equal((await ask(page, "run", { files })).console, "42");
});
