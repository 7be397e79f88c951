// Where projects are kept, and their ways in and out.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import {
  TALLY, addComment, chooseFromStorageMenu, openTally, pressUntilTally, reload, storedPaths,
} from "./actions.js";
import {
  BUILT, SITE, downloadOf, drop, fileHolds, newUser, press, projectOf, published, scratch, shutDown, started,
  titled, until, visit,
} from "./site.js";
after(shutDown);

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

test("with no storage at all, the IDE works and the browser asks before closing", async (t) => {
  const user = await newUser(t);
  await user.addInitScript(`for (const name of ["indexedDB", "localStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("refused", "SecurityError"); } });
  }`);
  const page = await openTally(user);
  await press(page, "F9");
  await pressUntilTally(page, /A$/);
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await Promise.all([asked, reload(page)]);
});

test("a folder is imported, and its ZIP brings it to another browser with the unsaved text", async (t) => {
  mkdirSync(join(scratch, "lab/data"), { recursive: true });
  writeFileSync(join(scratch, "lab/lab.X68"), TALLY);
  writeFileSync(join(scratch, "lab/data/größe.txt"), "ß");
  const page = await openTally(await newUser(t));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), chooseFromStorageMenu(page, 2)]);
  await chooser.setFiles(join(scratch, "lab"));
  await titled(page, "lab – Trap15");
  await addComment(page, "unsaved");
  const zip = await downloadOf(page, () => chooseFromStorageMenu(page, 5));

  const other = await visit(await newUser(t), SITE);
  await drop(other, { "lab.zip": zip });
  await titled(other, "lab – Trap15");
  const files = { "lab.X68": `* unsaved\n${TALLY}`, "data/größe.txt": "ß" };
  assert.deepEqual(await projectOf(other), { main: "lab.X68", files });
});

test("a real folder takes saves, and brings another editor's", async (t) => {
  const page = await openTally(await newUser(t));
  // The browser's private file system has the same handles as the folders of a disk.
  const file = `(await (await showDirectoryPicker()).getFileHandle("real.X68", { create: true }))`;
  const write = (/** @type {string} */ text) =>
    page.evaluate(`(async () => new Blob([${JSON.stringify(text)}]).stream().pipeTo(await ${file}.createWritable()))()`);
  const read = () => page.evaluate(`(async () => (await ${file}.getFile()).text())().catch(() => "")`);
  await page.evaluate(`window.showDirectoryPicker = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle("real", { create: true }); 0`);
  await write(TALLY);
  await chooseFromStorageMenu(page, 3);
  await titled(page, "real – Trap15");
  await addComment(page, "ours");
  await press(page, "Control+s");
  await until("the save is in the folder", async () => (await read()) === `* ours\n${TALLY}`);
  await write(`* theirs\n${TALLY}`);
  await fileHolds(page, "real.X68", "* theirs");
});

test("the site works offline after one visit", async (t) => {
  const user = await newUser(t);
  const page = await openTally(user);
  await until("the site is cached", () => page.evaluate("navigator.serviceWorker.controller !== null"));
  await user.setOffline(true);
  await reload(page);
  await titled(page, "tally – Trap15");
});

test("a new release waits for the old one's tabs, and keeps their work", async (t) => {
  const user = await newUser(t);
  const old = await openTally(user);
  await until("the site is cached", () => old.evaluate("navigator.serviceWorker.controller !== null"));
  await addComment(old, "unsaved");
  t.after(() => published.clear());
  const built = (/** @type {string} */ name) => readFileSync(join(BUILT, name), "utf8");
  published.set("main.js", Buffer.from(`window.isNew = true;\n${built("main.js")}`));
  published.set("service-worker.js", Buffer.from(built("service-worker.js").replace(/"[0-9a-f]{16}"/, '"new"')));
  await until("the release has arrived", () =>
    old.evaluate("navigator.serviceWorker.ready.then((it) => it.update()).then((it) => Boolean(it.waiting))"));
  await reload(old);
  assert.equal(await old.evaluate("window.isNew"), undefined);

  await old.goto("about:blank");
  await until("the release takes over", async () => {
    await old.goto(SITE);
    await started(old);
    if (await old.evaluate("window.isNew")) return true;
    await old.goto("about:blank");
  });
  await fileHolds(old, "tally.X68", "* unsaved");
});
