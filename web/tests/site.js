// Serves the built site from a sub-folder, with no headers of note, and drives it in a browser.
//
// TRAP15 names the native program, TRAP15_SITE the built site, and CHROMIUM and FIREFOX the browsers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

/** @import { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core" */

/** For a busy computer that draws without a graphics card. */
const PATIENCE_MILLISECONDS = 120_000;
export const VIEWPORT = { width: 1366, height: 768 };
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILT = process.env.TRAP15_SITE ?? join(ROOT, "target/web");
export const scratch = mkdtempSync(join(tmpdir(), "trap15-"));
/** Files of the site besides those that were built. @type {Map<string, Buffer>} */
export const published = new Map();

const server = createServer(async (request, response) => {
  const name = request.url?.match(/^\/course\/ide\/([\w.-]*)(\?.*)?$/)?.[1]?.replace(/^$/, "index.html");
  const built = () => readFile(join(BUILT, String(name))).catch(() => undefined);
  const body = name && (published.get(name) ?? (await built()));
  response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name ?? "")] ?? "text/plain" });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
export const SITE = `http://127.0.0.1:${port}/course/ide/`;

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--enable-unsafe-swiftshader"],
    }),
  // Without a display it has no WebGL.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      headless: false,
      firefoxUserPrefs: { "webgl.force-enabled": true },
    }),
};
/** @typedef {keyof typeof LAUNCHERS} BrowserName */

/** @type {Partial<Record<BrowserName, Promise<Browser>>>} */
const launched = {};

/** @param {BrowserName} name */
export const browser = (name = "chromium") => (launched[name] ??= LAUNCHERS[name]());

export async function shutDown() {
  server.close();
  server.closeAllConnections();
  rmSync(scratch, { recursive: true });
  for (const open of Object.values(launched)) await (await open).close();
}

/** The files in and under a folder, by their paths from it. @param {string} folder */
export function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
  const files = paths.filter((path) => statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** Runs the native program, and gives its output. @param {string[]} args @param {string} [input] */
export function trap15(args, input) {
  const program = process.env.TRAP15 ?? join(ROOT, "target/debug/trap15");
  return execFileSync(program, args, { cwd: scratch, encoding: "utf8", input, stdio: "pipe" });
}

/**
 * A browser with empty storage. The test fails if a page has an error or asks another host.
 * @param {{after: (end: () => Promise<void>) => void}} test
 * @param {BrowserContextOptions & {browserName?: BrowserName, isDrawn?: boolean}} [choices]
 */
export async function newUser(test, { browserName, isDrawn, ...options } = {}) {
  const user = await (await browser(browserName)).newContext({ viewport: VIEWPORT, ...options });
  user.setDefaultTimeout(PATIENCE_MILLISECONDS);
  if (!isDrawn) await user.addInitScript(leaveOutDrawing);
  /** @type {string[]} */
  const problems = [];
  user.on("weberror", (error) => problems.push(String(error.error().stack)));
  user.on("request", (request) => {
    const url = request.url();
    if (url.startsWith("http") && !url.startsWith(SITE)) problems.push(`a request for ${url}`);
  });
  test.after(async () => {
    await user.close();
    assert.deepEqual(problems, []);
  });
  return user;
}

/** Without a graphics card, the drawing would take the processors from all else. */
function leaveOutDrawing() {
  const skip = () => {};
  Object.assign(WebGL2RenderingContext.prototype, { clear: skip, drawArrays: skip, drawElements: skip });
}

/** @param {BrowserContext} user @param {string} url */
export async function visit(user, url) {
  const page = await user.newPage();
  await page.goto(url);
  await started(page);
  return page;
}

/** @param {Page} page */
export async function started(page) {
  await page.locator("#notice").waitFor({ state: "hidden" });
  await drawn(page);
}

/** Lets the IDE answer what has been done, which may take it several frames. @param {Page} page */
export function drawn(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });
}

/** @param {Page} page @param {string[]} keys */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await drawn(page);
  }
}

/** @param {Page} page @param {string} text */
export async function type(page, text) {
  await page.keyboard.insertText(text);
  await drawn(page);
}

/** @param {Page} page @param {{x: number, y: number}} place */
export async function click(page, { x, y }) {
  await page.mouse.move(x, y);
  await drawn(page);
  await page.mouse.click(x, y);
  await drawn(page);
}

/** Chooses from the palette that `keys` opens. @param {Page} page @param {string} keys @param {string} text */
export async function choose(page, keys, text) {
  await press(page, keys);
  await type(page, text);
  await press(page, "Enter");
}

/** @param {Page} page @param {() => Promise<unknown>} action */
export async function downloadOf(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFileSync(await download.path());
}

/** Waits until `look` gives something. @template T @param {string} what @param {() => Promise<T>} look */
export async function until(what, look) {
  for (const deadline = Date.now() + PATIENCE_MILLISECONDS; Date.now() < deadline; ) {
    const found = await look();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.fail(`it never happened that ${what}`);
}

/** @param {Page} page @returns {Promise<{main: string, files: Record<string, string>} | null>} */
export const projectOf = (page) => page.evaluate("trap15.project()");

/** @param {Page} page @param {string} name @param {string} text */
export const fileHolds = (page, name, text) =>
  until(`${name} holds ${text}`, async () => String((await projectOf(page))?.files[name]).includes(text));

/** @param {Page} page @param {string} title */
export const titled = (page, title) =>
  until(`the title is ${title}`, async () => (await page.title()) === title).then(() => drawn(page));

/** @param {Page} page @param {Record<string, string | Buffer>} files */
export function drop(page, files) {
  const lists = Object.entries(files).map(([name, it]) => ({ name, bytes: [...Buffer.from(it)] }));
  return page.evaluate((lists) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of lists) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.querySelector("canvas")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, lists);
}

/**
 * Calls a function of `window.trap15`.
 * @param {Page} page @param {"run" | "test"} name
 * @param {{files: Record<string, string | Buffer>} & Record<string, unknown>} request
 */
export function ask(page, name, { files, ...rest }) {
  const bytes = Object.entries(files).map(([path, it]) => [path, Buffer.from(it).toString("base64")]);
  const decode = "([path, text]) => [path, Uint8Array.fromBase64(text)]";
  const decoded = `Object.fromEntries(${JSON.stringify(bytes)}.map(${decode}))`;
  return page.evaluate(`trap15.${name}({ ...${JSON.stringify(rest)}, files: ${decoded} })`);
}
