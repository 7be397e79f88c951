// What users do in the IDE, and a program to do it with.

import { SITE, choose, downloadOf, drop, press, projectOf, started, titled, type, until, visit } from "./site.js";

/** @import { BrowserContext, Page } from "playwright-core" */

/** The large card on the start page. */
const OPEN_BULLSEYE = { x: 676, y: 182 };

/**
 * Counts the keys that it is given, and after each writes the count and LETTER to `out.txt`. It uses
 * LETTER all the time, so that a change to it is patched in.
 */
export const TALLY = `LETTER equ 'A'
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
export async function openTally(user) {
  const page = await visit(user, SITE);
  await drop(page, { "tally.X68": TALLY });
  await titled(page, "tally – Trap15");
  return page;
}

/** Types a comment as the new first line of the file in front. @param {Page} page @param {string} text */
export async function addComment(page, text) {
  await press(page, "Control+Home");
  await type(page, `* ${text}`);
  await press(page, "Enter");
}

/** @param {Page} page @param {string} title */
export const command = (page, title) => choose(page, "Control+k", title);

/** @param {Page} page */
export const picture = (page) => downloadOf(page, () => command(page, "Save a picture of the screen"));

/** @param {Page} page */
export async function reload(page) {
  await page.reload();
  await started(page);
}

/** The paths in the browser's storage. @param {Page} page @returns {Promise<string[]>} */
export const storedPaths = (page) =>
  page.evaluate(`new Promise((resolve) => (indexedDB.open("trap15").onsuccess = (opened) => {
    const keys = opened.target.result.transaction("files").objectStore("files").getAllKeys();
    keys.onsuccess = () => resolve(keys.result);
  }))`);

/** Bullseye is silent until a game begins. @param {Page} page @param {() => Promise<unknown>} begin */
export async function beginAndHear(page, begin) {
  await page.evaluate(`{
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.isHeard ||= this.buffer.getChannelData(0).some(Boolean);
      start.call(this, when);
    };
  } 0`);
  await until("the game is heard", () => begin().then(() => page.evaluate("window.isHeard")));
}

/** @param {BrowserContext} user */
export async function openBullseye(user) {
  const page = await visit(user, SITE);
  await page.mouse.click(OPEN_BULLSEYE.x, OPEN_BULLSEYE.y);
  await titled(page, "bullseye – Trap15");
  return page;
}

/** Presses a key until the tally that the running program has written suits. @param {Page} page @param {RegExp} wanted */
export function pressUntilTally(page, wanted) {
  return until(`the tally is like ${wanted}`, async () => {
    const tally = (await projectOf(page))?.files["out.txt"];
    if (tally && wanted.test(tally)) return tally;
    await press(page, "x");
  });
}
