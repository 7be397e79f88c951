// Starts the IDE, and offers course pages `window.trap15`.

import init from "../generated/trap15.js";
import { IdePage, START_PAGE } from "./ide-page.js";
import { MODULE, downloadModule } from "./module.js";
import { showFailureToStart, showNotice } from "./page.js";

/** @import { Change } from "./files.js" */
/** @import { Job } from "./workers/job.js" */
/**
 * @typedef {object} RunRequest
 * @property {Record<string, string | Uint8Array | ArrayBuffer | number[]>} files
 * @property {string} [main]
 * @property {string} [input]
 * @property {number} [frames]
 * @property {AbortSignal} [signal] Ends a run that would not end by itself.
 */

const isEmbedded = new URLSearchParams(location.hash.slice(1)).has("embed");
const loaded = load();
const started = loaded.then(start);
started.catch((error) => showFailureToStart(error, "WebAssembly and WebGL"));
Object.assign(window, { trap15: { run, test, project } });

async function load() {
  const kept = navigator.serviceWorker?.controller && (await fetch(MODULE));
  const module = await WebAssembly.compileStreaming(kept?.ok ? kept : downloadModule());
  const exports = await init({ module_or_path: module });
  // There is none on plain HTTP, and the site then needs the network.
  navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
  return new IdePage(module, exports);
}

/** @param {IdePage} page */
async function start(page) {
  if (!isEmbedded) await page.useProjectStorage();
  await page.app.startIde(page.canvas, isEmbedded);
  showNotice();
  // A frame must not take the keyboard from the page that it is in.
  if (window.parent === window) page.canvas.focus();
  addEventListener("hashchange", () => void followLink(page));
  await followLink(page);
  return page;
}

/** @param {IdePage} page */
async function followLink(page) {
  if (location.hash === START_PAGE) page.app.showStartPage();
  const isLink = location.hash === START_PAGE || (await page.app.openLink(location.hash.slice(1)));
  // A reload is to bring back the user's copy, and not make another.
  if (isLink && !isEmbedded) history.replaceState(null, "", location.pathname + location.search);
}

/** @param {RunRequest} request */
async function run({ files, main, input = "", frames, signal }) {
  if (frames !== undefined && !(Number.isInteger(frames) && frames >= 0)) {
    throw new RangeError("frames must be a whole number");
  }
  return inWorker({ program: { files: named(files), main, input: String(input), frames } }, signal);
}

/** @param {Pick<RunRequest, "files" | "signal"> & {script: string}} request */
async function test({ files, script, signal }) {
  return inWorker({ checks: { files: named(files), script: String(script) } }, signal);
}

/** @param {Job} job @param {AbortSignal} [signal] */
async function inWorker(job, signal) {
  return JSON.parse(String(await (await loaded).inWorker(job, () => signal?.aborted === true)));
}

async function project() {
  const page = await started;
  // A project is opened in the frame after its main file has been found.
  while (page.app.isOpening()) await new Promise((resolve) => setTimeout(resolve, 20));
  const open = /** @type {[string, [string, Uint8Array][]] | undefined} */ (page.app.project());
  if (!open) return null;
  const [main, files] = open;
  return { files: Object.fromEntries(files.map(([name, bytes]) => [name, textOrBytes(bytes)])), main };
}

/** @param {RunRequest["files"]} files @returns {Change[]} */
function named(files) {
  return Object.entries(files).map(([name, content]) => [name, toBytes(content)]);
}

/** @param {RunRequest["files"][string]} content */
function toBytes(content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return new Uint8Array(/** @type {ArrayLike<number>} */ (content));
}

/** Either way, `run` gets the same bytes back from it. @param {Uint8Array} bytes */
function textOrBytes(bytes) {
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    return bytes.includes(0) ? bytes : decoder.decode(bytes);
  } catch {
    return bytes;
  }
}
