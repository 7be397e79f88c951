// The three machines, flat out through `trap15.run`. Our time includes the assembly and the start.
//
// TRAP15_TINY8BIT is a folder with the c64.html, c64.js and c64.wasm of floooh/tiny8bit.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { ROOT, SITE, ask, filesUnder, published, scratch, trap15, visit } from "../tests/site.js";
import { SHARED, addLine, leastSeconds, untilIdle } from "./measure.js";

/** @import { BrowserContext, Page } from "playwright-core" */

const PAL_FRAMES_PER_SECOND = 50;
const FRAMES = 2000;

/** @param {Page} page @param {string} path @param {number} [frames] */
async function timeRun(page, path, frames) {
  const request = { files: filesUnder(dirname(path)), main: basename(path), frames };
  const report = await ask(page, "run", request);
  return { report, seconds: await leastSeconds(() => ask(page, "run", request)) };
}

/** @param {BrowserContext} user */
export async function m68000(user) {
  const page = await visit(user, SITE);
  await untilIdle();
  publishR68k();
  const folders = [...(SHARED ? [SHARED] : []), join(ROOT, "benches/programs")];
  const paths = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const ratios = [];
  for (const path of paths.filter((path) => path.endsWith(".X68"))) {
    const { report, seconds } = await timeRun(page, path);
    trap15(["build", path, "-o", "program.S68"]);
    const program = readRecords(readFileSync(join(scratch, "program.S68"), "ascii"));
    const peerSeconds = await leastSeconds(async () => {
      const checksum = await page.evaluate(`import("./r68k.js").then(async ({ default: init, Peer }) => {
        await init({ module_or_path: "r68k_bg.wasm" });
        const [peer, { blocks, start }] = [Peer.new(), ${JSON.stringify(program)}];
        for (const { address, bytes } of blocks) peer.load(address, Uint8Array.from(bytes));
        return peer.run(start);
      })`);
      assert.equal(checksum, report.registers.d0);
    });
    const [ours, theirs] = [seconds, peerSeconds].map((it) => Math.round(report.instructions / it / 1e6));
    const ratio = peerSeconds / seconds;
    addLine(`68000: ${basename(path)}`, `${ours} million instructions/s; r68k ${theirs}; ${ratio.toFixed(2)}x`);
    ratios.push(ratio);
  }
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  addLine("68000: geometric mean", `${mean.toFixed(2)}x`, "3x", mean >= 3);
}

/** Builds it with the tools and the profile of `packaging/web`. */
function publishR68k() {
  const [target, triple] = [process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "wasm32-unknown-unknown"];
  const build = `rustc --locked -p trap15-r68k-peer --crate-type cdylib --profile web --target ${triple}`;
  execFileSync("cargo", [...build.split(" "), "--target-dir", join(target, "wasm")], { cwd: ROOT });
  const module = join(target, "wasm", triple, "web/trap15_r68k_peer.wasm");
  execFileSync(join(target, "web-tools/debug/trap15-bindgen"), [module, scratch, "r68k"]);
  for (const name of ["r68k.js", "r68k_bg.wasm"]) published.set(name, readFileSync(join(scratch, name)));
}

/** @param {string} text S-records. */
function readRecords(text) {
  const records = [...text.matchAll(/^S([123789])..(\w*)..\s*$/gm)].map(([, type, hex]) => {
    const [bytes, isStart] = [Buffer.from(hex, "hex"), Number(type) >= 7];
    const width = isStart ? 11 - Number(type) : Number(type) + 1;
    return { isStart, address: bytes.readUIntBE(0, width), bytes: [...bytes.subarray(width)] };
  });
  return { blocks: records.filter((it) => !it.isStart), start: records.find((it) => it.isStart)?.address };
}

/** @param {BrowserContext} user */
export async function amiga(user) {
  const page = await visit(user, SITE);
  await untilIdle();
  const path = SHARED ? join(SHARED, "amiga-load.asm") : join(ROOT, "examples/amiga/bobs/bobs.s");
  const times = FRAMES / (await timeRun(page, path, FRAMES)).seconds / PAL_FRAMES_PER_SECOND;
  addLine(`A500: ${basename(path)}`, `${times.toFixed(1)}x real time`, "30x", times >= 30);
}

/** @param {BrowserContext} user */
export async function c64(user) {
  const page = await visit(user, SITE);
  await untilIdle();
  const example = join(ROOT, "examples/c64/joystick/joystick.a");
  for (const path of [...(SHARED ? [join(SHARED, "c64-load.a")] : []), example]) {
    const [work, folder] = [`C64: ${basename(path)}`, process.env.TRAP15_TINY8BIT];
    const ours = Math.round(FRAMES / (await timeRun(page, path, FRAMES)).seconds);
    if (!folder) {
      addLine(work, `${ours} frames/s; no peer given`);
      continue;
    }
    const theirs = Math.round(await tiny8bitRate(user, folder, path));
    addLine(work, `${ours} frames/s; tiny8bit ${theirs}; ${(ours / theirs).toFixed(2)}x`, "2x", ours >= 2 * theirs);
  }
}

/** It runs for the time that has passed since its last frame, so it is given a clock. @param {BrowserContext} user @param {string} folder @param {string} source */
async function tiny8bitRate(user, folder, source) {
  trap15(["build", source, "-o", "program.prg"]);
  published.set("program.prg", readFileSync(join(scratch, "program.prg")));
  for (const name of ["c64.html", "c64.js", "c64.wasm"]) published.set(name, readFileSync(join(folder, name)));
  const page = await user.newPage();
  await page.addInitScript(`let time = 0;
    window.requestAnimationFrame = (given) => (window.draw = given);
    window.runFrames = (count) => { while (count--) draw((time += ${1000 / PAL_FRAMES_PER_SECOND})); };
    WebGL2RenderingContext.prototype.texSubImage2D = () => {};`);
  await page.goto(`${SITE}c64.html?file=program.prg`);
  await page.waitForFunction("window.draw", null, { polling: 100 });
  // It fetches the program, boots and types RUN.
  for (let second = 0; second < 10; second++) await page.evaluate(`runFrames(${PAL_FRAMES_PER_SECOND})`);
  const seconds = await leastSeconds(() => page.evaluate(`runFrames(${FRAMES / 2})`));
  await page.close();
  return FRAMES / 2 / seconds;
}
