// What happens to the user's text when the tab, or Trap15 itself, fails.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { addComment, command, openTally, pressUntilTally, reload, storedPaths } from "./actions.js";
import { SITE, downloadOf, drop, fileHolds, newUser, press, shutDown, started, until, visit } from "./site.js";

/** @import { Page } from "playwright-core" */

after(shutDown);

/** @param {Page} page */
const untilTextIsStored = (page) =>
  until("the text is stored", async () => (await storedPaths(page)).some((it) => it.includes("/unsaved/")));

test("unsaved text outlives a tab that is closed or crashes", async (t) => {
  const user = await newUser(t);
  const crashing = await openTally(user);
  await until("the project is noted", async () => (await storedPaths(crashing)).includes("/data/preferences.json"));
  await press(crashing, "Control+Home");
  await crashing.keyboard.insertText("* one ");
  await untilTextIsStored(crashing);
  const session = await user.newCDPSession(crashing);
  // The command is never answered.
  session.send("Page.crash").catch(() => {});
  await crashing.waitForEvent("crash");
  await crashing.close();

  const closing = await visit(user, SITE);
  await fileHolds(closing, "tally.X68", "* one");
  await addComment(closing, "two");
  await closing.close({ runBeforeUnload: true });
  await until("the tab has closed", async () => closing.isClosed());
  await fileHolds(await visit(user, SITE), "tally.X68", "* two\n* one");
});

// The module panics if the clock gives NaN, of which no duration can be made, and eframe if there is no clock.

test("after a panic in background work, the text can still be edited and saved", async (t) => {
  const user = await newUser(t);
  await user.addInitScript(`WebAssembly.promising = new Proxy(WebAssembly.promising, {
    apply: (promising, _, [takeTurn]) => (number) => {
      let readings = 0;
      if (window.shouldFail) performance.now = () => (readings++ === 0 ? 0 : NaN);
      const turn = promising(takeTurn)(number);
      delete performance.now;
      turn.catch(() => (window.shouldFail = false));
      return turn;
    },
  });`);
  const page = await openTally(user);
  await press(page, "F9");
  await pressUntilTally(page, /A$/);
  await press(page, "Shift+Escape");
  await page.evaluate("window.shouldFail = true");
  await until("a turn has failed", () => page.evaluate("!window.shouldFail"));
  await addComment(page, "after the panic");
  await press(page, "Control+s");
  assert.ok(await page.locator("#notice").isHidden());
  await reload(page);
  await fileHolds(page, "tally.X68", "* after the panic");
});

test("a panic while drawing is reported, and the text can be downloaded from the start page", async (t) => {
  const page = await openTally(await newUser(t));
  await addComment(page, "before the panic");
  await page.evaluate(`{
    const [request, clock] = [requestAnimationFrame, performance];
    window.requestAnimationFrame = (draw) => request(() => {
      window.performance = undefined;
      try { draw(0); } catch {} finally { window.performance = clock; }
    });
  } 0`);
  await until("the page says so", async () => {
    await page.keyboard.insertText(" ");
    return /has stopped[^]*panicked/.test(String(await page.locator("#notice").textContent()));
  });
  await untilTextIsStored(page);
  await Promise.all([page.waitForEvent("load"), page.getByText("Reload at the start page").click()]);
  await started(page);
  const zip = await downloadOf(page, () => command(page, "Download all projects"));

  const other = await visit(await newUser(t), SITE);
  await drop(other, { "projects.zip": zip });
  await fileHolds(other, "tally/tally.X68", "* before the panic");
});
