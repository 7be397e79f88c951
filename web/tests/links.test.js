// Projects in links.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { TALLY, addComment, command, openTally, reload } from "./actions.js";
import {
  SITE, downloadOf, drawn, drop, fileHolds, newUser, press, projectOf, published, scratch, shutDown, titled,
  trap15, until, visit,
} from "./site.js";

after(shutDown);

test("a link opens a copy, and never replaces the user's work", async (t) => {
  const teacher = await openTally(await newUser(t, { permissions: ["clipboard-read", "clipboard-write"] }));
  await command(teacher, "Share the project");
  await press(teacher, "Enter");
  const link = await until("the link is copied", () => teacher.evaluate(() => navigator.clipboard.readText()));
  await teacher.close();

  const user = await newUser(t);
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

  writeFileSync(join(scratch, "tally.X68"), TALLY);
  const [, zip] = trap15(["share", "tally.X68", "--site", SITE]).split("project=");
  published.set("lesson.zip", Buffer.from(zip, "base64url"));
  const embedded = await visit(await newUser(t), `${SITE}#zip=lesson.zip&embed`);
  await fileHolds(embedded, "tally.X68", TALLY);
  assert.deepEqual(await embedded.evaluate("indexedDB.databases()"), []);
});

test("a project that is too large for a link is offered as a ZIP", async (t) => {
  const page = await visit(await newUser(t), SITE);
  const noise = randomBytes(400_000);
  await drop(page, { "large.X68": " org $1000\nstart simhalt\n incbin 'noise.bin'\n end start\n", "noise.bin": noise });
  await titled(page, "large – Trap15");
  await command(page, "Share the project");
  const zip = await downloadOf(page, () => press(page, "Enter"));
  assert.ok(zip.includes("noise.bin") && zip.length > noise.length);
});

test("a link that is damaged, or names another site, leaves the open project as it is", async (t) => {
  const page = await openTally(await newUser(t));
  const otherSite = SITE.replace("127.0.0.1", "localhost");
  for (const fragment of ["project=UEsDBBQ", `zip=${otherSite}lesson.zip`, "zip=<b>missing</b>.zip"]) {
    await page.goto(`${SITE}#${fragment}`);
    await until("the link has been read", async () => page.url() === SITE);
    await drawn(page);
    await press(page, "Escape");
  }
  assert.deepEqual(await projectOf(page), { main: "tally.X68", files: { "tally.X68": TALLY } });
});
