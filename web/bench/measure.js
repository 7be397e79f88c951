// What the rows share: processor time, which other programs hardly disturb, and the table.

import { join } from "node:path";

import { browser, newUser } from "../tests/site.js";

/** @import { BrowserContext, Page } from "playwright-core" */

const RUNS = 3;

/** The folder with more programs to time, if there is one. */
export const SHARED = process.env.TRAP15_SHARED && join(process.env.TRAP15_SHARED, "bench");

/** @param {(user: BrowserContext) => Promise<void>} work */
export async function asNewUser(work) {
  let end = async () => {};
  const user = await newUser({ after: (given) => (end = given) });
  await work(user).finally(end);
}

/** The least, over several runs, of the seconds that all threads of all pages work. @param {() => Promise<unknown>} work */
export async function leastSeconds(work) {
  const session = await (await browser()).newBrowserCDPSession();
  const seconds = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer").reduce((sum, it) => sum + it.cpuTime, 0);
  };
  let least = Infinity;
  for (let run = 0; run < RUNS; run++) {
    const before = await seconds();
    await work();
    least = Math.min(least, (await seconds()) - before);
  }
  return least;
}

/** The milliseconds for which the page's own thread works in each of its tasks. @param {Page} page @param {() => Promise<unknown>} work */
export async function taskTimes(page, work) {
  const chromium = await browser();
  await chromium.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  /** @type {{name: string, pid: number, tid: number, tdur?: number, args: {name?: string}}[]} */
  const events = JSON.parse(String(await chromium.stopTracing())).traceEvents;
  const threads = events.filter((it) => it.name === "thread_name" && it.args.name === "CrRendererMain");
  const tasks = events.filter((it) => it.name === "RunTask" && threads.some(({ tid }) => tid === it.tid));
  return tasks.map((task) => (task.tdur ?? 0) / 1000);
}

/** @param {number} seconds */
export const wait = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Prints a line of the table. @param {string} work @param {string} result @param {string} [target] @param {boolean} [isMet] */
export function addLine(work, result, target = "", isMet) {
  console.log(`| ${work} | ${result} | ${target} | ${target && (isMet ? "yes" : "NO")} |`);
}

/** @param {string} work @param {number} value @param {number} limit @param {string} unit */
export function addLimit(work, value, limit, unit) {
  addLine(work, `${value.toFixed(1)} ${unit}`, `${limit} ${unit}`, value <= limit);
}

/** The start page first makes its pictures, and the browser optimises the module. */
export async function untilIdle() {
  while ((await leastSeconds(() => wait(0.3))) > 0.02);
}
