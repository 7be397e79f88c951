// Where projects are kept, and their ways in and out.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { TALLY, addComment, command, openTally, pressUntilTally, reload, storedPaths } from "./actions.js";
import {
  BUILT, SITE, downloadOf, drop, fileHolds, newUser, press, projectOf, published, scratch, shutDown, started,
  titled, type, until, visit,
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
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), command(page, "Import a copy of a folder")]);
  await chooser.setFiles(join(scratch, "lab"));
  await titled(page, "lab – Trap15");
  await addComment(page, "unsaved");
  const zip = await downloadOf(page, () => command(page, "Download this project"));

  const other = await visit(await newUser(t), SITE);
  await drop(other, { "lab.zip": zip });
  await titled(other, "lab – Trap15");
  const files = { "lab.X68": `* unsaved\n${TALLY}`, "data/größe.txt": "ß" };
  assert.deepEqual(await projectOf(other), { main: "lab.X68", files });
});

test("a folder that is dropped opens, and its program reads the file that the user picks", async (t) => {
  const copier = ` org $1000
start moveq #0,d1
 suba.l a1,a1
 suba.l a2,a2
 lea path,a3
 moveq #58,d0
 trap #15
 lea path,a1
 moveq #51,d0
 trap #15
 lea text,a1
 moveq #4,d2
 moveq #53,d0
 trap #15
 lea name,a1
 moveq #52,d0
 trap #15
 lea text,a1
 moveq #54,d0
 trap #15
 moveq #50,d0
 trap #15
 simhalt
name dc.b 'out.txt',0
text ds.b 4
path dcb.b 256,0
 end start
`;
  mkdirSync(join(scratch, "copier/levels"), { recursive: true });
  writeFileSync(join(scratch, "copier/copier.X68"), copier);
  writeFileSync(join(scratch, "copier/levels/one.dat"), "maze");
  const user = await newUser(t);
  const page = await visit(user, SITE);
  const mouse = await user.newCDPSession(page);
  const data = { items: [], files: [join(scratch, "copier")], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await mouse.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await titled(page, "copier – Trap15");
  await press(page, "F9");
  await until("a field has the keyboard", () => page.evaluate("document.activeElement.tagName === 'INPUT'"));
  await press(page, "Control+a");
  await type(page, "/projects/copier/levels/one.dat");
  await press(page, "Enter");
  await fileHolds(page, "out.txt", "maze");
});

test("a real folder takes saves, brings another editor's, and is open again after a reload", async (t) => {
  const page = await openTally(await newUser(t));
  // The browser's private file system has the same handles as the folders of a disk.
  const file = `(await (await showDirectoryPicker()).getFileHandle("real.X68", { create: true }))`;
  const write = (/** @type {string} */ text) =>
    page.evaluate(`(async () => new Blob([${JSON.stringify(text)}]).stream().pipeTo(await ${file}.createWritable()))()`);
  const read = () => page.evaluate(`(async () => (await ${file}.getFile()).text())().catch(() => "")`);
  await page.evaluate(`window.showDirectoryPicker = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle("real", { create: true }); 0`);
  await write(TALLY);
  await command(page, "Open a folder in place");
  await titled(page, "real – Trap15");
  await addComment(page, "ours");
  await press(page, "Control+s");
  await until("the save is in the folder", async () => (await read()) === `* ours\n${TALLY}`);
  await write(`* theirs\n${TALLY}`);
  await fileHolds(page, "real.X68", "* theirs");
  await reload(page);
  await fileHolds(page, "real.X68", "* theirs");
});

test("the site can be installed, and works offline after one visit", async (t) => {
  const user = await newUser(t);
  const page = await openTally(user);
  await until("the site is cached", () => page.evaluate("navigator.serviceWorker.controller !== null"));
  const { installabilityErrors } = await (await user.newCDPSession(page)).send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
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
