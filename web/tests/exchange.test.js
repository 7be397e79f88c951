// What the IDE makes for use elsewhere, and what it takes from the user's computer.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { beginAndHear, command, openTally, pressUntilTally } from "./actions.js";
import {
  ROOT, SITE, choose, click, downloadOf, drop, fileHolds, newUser, press, projectOf, scratch, shutDown, titled,
  trap15, type, until, visit,
} from "./site.js";

after(shutDown);

/** In the Export dialog of an Amiga program. */
const EXPORT = { disk: { x: 560, y: 322 }, page: { x: 560, y: 450 }, crunch: { x: 470, y: 483 } };
const FROM_THIS_COMPUTER = { x: 490, y: 535 };
/** In a sound's tab. */
const PLAY = { x: 215, y: 105 };

test("an assignment opens from its link, and what is handed in earns its points", async (t) => {
  const exercise = join(ROOT, "course/exercises/01-move");
  const link = trap15(["handout", exercise, "--site", SITE]).match(/^http\S+/m);
  const page = await visit(await newUser(t), String(link));
  await titled(page, "move – Trap15");
  await choose(page, "Control+g", "5");
  await type(page, " moveq #42,d0 ");
  await fileHolds(page, "move.X68", "#42");
  writeFileSync(join(scratch, "ada.zip"), await downloadOf(page, () => command(page, "Hand in")));
  assert.match(trap15(["test", exercise, "--submission", "ada.zip"]), /\b2 of 10 points/);
});

test("a crunched disk has the native program's bytes, and an exported page plays", async (t) => {
  const source = " section main,code\nstart move.w #$f80,$dff180\n bra.s start\n dcb.w 4000,1\n";
  const user = await newUser(t);
  const page = await visit(user, SITE);
  await drop(page, { "orange.s": source });
  await titled(page, "orange – Trap15");
  await press(page, "Control+e");
  await click(page, EXPORT.crunch);
  const disk = await downloadOf(page, () => click(page, EXPORT.disk));
  writeFileSync(join(scratch, "orange.s"), source);
  trap15(["build", "orange.s", "--crunch", "-o", "orange.adf"]);
  assert.ok(disk.equals(readFileSync(join(scratch, "orange.adf"))));

  await press(page, "Enter", "Control+e");
  writeFileSync(join(scratch, "orange.html"), await downloadOf(page, () => click(page, EXPORT.page)));
  const game = await visit(user, pathToFileURL(join(scratch, "orange.html")).href);
  const pixel = `document.querySelector("canvas").getContext("2d").getImageData(99, 99, 1, 1).data.join()`;
  await until("the screen is orange", async () => (await game.evaluate(pixel)) === "255,136,0,255");
});

test("a state that was downloaded is loaded from the computer", async (t) => {
  const page = await openTally(await newUser(t));
  await press(page, "F9");
  await pressUntilTally(page, /^[2-9]A/);
  await press(page, "F6");
  const tally = String((await projectOf(page))?.files["out.txt"]);
  const buffer = await downloadOf(page, () => command(page, "Save the machine's state"));

  const other = await openTally(await newUser(t));
  await command(other, "Load a saved state");
  const [chooser] = await Promise.all([other.waitForEvent("filechooser"), click(other, FROM_THIS_COMPUTER)]);
  await chooser.setFiles({ name: "tally.t15state", mimeType: "application/octet-stream", buffer });
  await until("the state has arrived", async () => (await projectOf(other))?.files["tally.t15state"]);
  await titled(other, "tally – Trap15");
  await press(other, "F9");
  assert.ok((await pressUntilTally(other, /A$/)) >= tally, "the count began again");
});

test("a sound is heard from its tab", async (t) => {
  const page = await visit(await newUser(t), SITE);
  await drop(page, { "quiet.X68": " end 0\n", "hit.wav": readFileSync(join(ROOT, "examples/bullseye/sounds/hit.wav")) });
  await titled(page, "quiet – Trap15");
  await choose(page, "Control+p", "hit.wav");
  await beginAndHear(page, () => click(page, PLAY));
});
