// The IDE as a page: its frames, its longest tasks, its size and its memory.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { openBullseye } from "../tests/actions.js";
import { BUILT, choose, drop, press, projectOf, titled, type } from "../tests/site.js";
import { addLimit, addLine, taskTimes, untilIdle, wait } from "./measure.js";

/** @import { BrowserContext, Page } from "playwright-core" */

const MEGABYTE = 1e6;
const LONGEST_TASK_MILLISECONDS = 50;

/** Walks, shoots and begins new games. @param {Page} page @param {number} seconds */
async function play(page, seconds) {
  const keys = ["Enter", "ArrowLeft", "Space", "ArrowRight", "Space"];
  for (let turn = 0, end = Date.now() + seconds * 1000; Date.now() < end; turn++) {
    await page.keyboard.press(keys[turn % keys.length], { delay: 400 });
  }
}

/** @param {BrowserContext} user */
export async function frame(user) {
  await user.addInitScript(`window.framesDrawn = 0; WebGL2RenderingContext.prototype.clear = () => framesDrawn++;`);
  const page = await openBullseye(user);
  await press(page, "F9");
  await play(page, 10);
  const [seconds, before] = [10, Number(await page.evaluate("framesDrawn"))];
  const times = await taskTimes(page, async () => {
    await play(page, seconds);
    await press(page, "F6");
  });
  const frames = Number(await page.evaluate("framesDrawn")) - before;
  const work = `A frame of Bullseye in the IDE, at ${Math.round(frames / seconds)} a second`;
  addLimit(work, times.reduce((sum, time) => sum + time) / frames, 4, "ms");
}

/** This row goes by the wall clock, so it needs an idle computer. @param {BrowserContext} user */
export async function sound(user) {
  await user.addInitScript(`window.chunks = [];
    AudioBufferSourceNode.prototype.start = new Proxy(AudioBufferSourceNode.prototype.start, {
      apply: (start, source, [when]) => (chunks.push([when, when + source.buffer.duration]), start.call(source, when)),
    });`);
  const page = await openBullseye(user);
  await press(page, "F9");
  await play(page, 5);
  await page.evaluate("chunks.length = 0");
  await play(page, 20);
  const chunks = /** @type {[start: number, end: number][]} */ (await page.evaluate("chunks"));
  const gaps = chunks.slice(1).filter(([start], index) => Math.abs(start - chunks[index][1]) > 1e-6).length;
  const seconds = chunks.reduce((sum, [start, end]) => sum + end - start, 0);
  addLine(`Gaps in ${seconds.toFixed(0)} s of Bullseye's sound`, String(gaps), "0", seconds > 0 && gaps === 0);
}

/** @param {string} work @param {Page} page @param {() => Promise<unknown>} act */
async function addLongestTask(work, page, act) {
  const longest = (await taskTimes(page, act)).reduce((a, b) => Math.max(a, b));
  addLimit(`The longest task in ${work}`, longest, LONGEST_TASK_MILLISECONDS, "ms");
}

/** @param {BrowserContext} user */
export async function blocking(user) {
  const page = await openBullseye(user);
  await press(page, "F9");
  await play(page, 2);
  await press(page, ...Array(8).fill("Control+Alt+k"));
  await addLongestTask("a turbo run", page, () => play(page, 10));

  await drop(page, { "spin.s": "start nop\nagain addq.l #1,d0\n bra again\n" });
  await titled(page, "spin – Trap15");
  await press(page, "Control+Home", "F5", "F9", "F9", ...Array(8).fill("Control+Alt+k"));
  await wait(10);
  await press(page, "F6");
  await addLongestTask("a search back to a breakpoint", page, () => press(page, "Shift+F9").then(untilIdle));

  const part = (/** @type {number} */ number) => `part${number}\n${" move.w d0,d1\n".repeat(1000)}`;
  await drop(page, { "long.s": Array.from({ length: 20 }, (_, number) => part(number)).join("") });
  await titled(page, "long – Trap15");
  await untilIdle();
  await addLongestTask("typing in and searching 20,000 lines", page, async () => {
    await type(page, "* ");
    await untilIdle();
    await choose(page, "Control+Shift+f", "move");
    await untilIdle();
  });

  const endless = {
    "endless.s": " rept 100000\n rept 100000\n nop\n endr\n endr\n",
    "endless.a": "* = $1000\n!do while 1 {\n!set a = 1\n}\n",
    "endless.asm": "BasicUpstart2(start)\nstart:\n.var a = List()\n.while (true) { .eval a.add(1) }\n",
  };
  for (const [name, source] of Object.entries(endless)) {
    await drop(page, { [name]: source });
    await addLongestTask(`checking and starting ${name}`, page, async () => {
      await untilIdle();
      await press(page, "F9");
      await untilIdle();
    });
  }
}

export async function size() {
  const names = readdirSync(BUILT).filter((name) => name !== "player.html");
  const zipped = names.map((name) => gzipSync(readFileSync(join(BUILT, name))).length);
  addLimit("First load, gzipped", zipped.reduce((a, b) => a + b) / MEGABYTE, 8, "MB");
  addLimit("A packed page, less the game", statSync(join(BUILT, "player.html")).size / MEGABYTE, 4, "MB");
}

/** It takes ten minutes. @param {BrowserContext} user */
export async function memory(user) {
  await user.addInitScript(`WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
    apply: async (instantiate, _, given) => (window.instance = await instantiate(...given)),
  });`);
  const page = await openBullseye(user);
  await press(page, "F9");
  await play(page, 600);
  // More code cannot be patched in, so all ten minutes are replayed.
  await press(page, "Shift+Escape");
  await choose(page, "Control+j", "game_loop");
  await press(page, "End", "Enter");
  await type(page, " nop");
  await press(page, "Control+s", "F6");
  assert.match(String((await projectOf(page))?.files["bullseye.X68"]), / nop/);
  await untilIdle();
  const bytes = await page.evaluate("instance.exports.memory.buffer.byteLength + performance.memory.usedJSHeapSize");
  addLimit("Memory after ten minutes of Bullseye and a reload", Number(bytes) / MEGABYTE, 400, "MB");
}
