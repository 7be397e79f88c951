// Serves the built site from a sub-folder, with no headers of note, and drives it in Chromium.
//
// TRAP15 names the native program, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @import { BrowserContext, BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

/** For a busy computer that draws without a graphics card. */
const PATIENCE_MILLISECONDS = 120_000;
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "trap15-"));
/** Files of the site besides those that were built. @type {Map<string, Buffer>} */
export const published = new Map();

const server = createServer(async (request, response) => {
  const name = request.url?.match(/^\/course\/ide\/([\w.-]*)$/)?.[1]?.replace(/^$/, "index.html");
  const built = () => readFile(join(ROOT, "target/web", String(name))).catch(() => undefined);
  const body = name && (published.get(name) ?? (await built()));
  response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name ?? "")] ?? "text/plain" });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
export const SITE = `http://127.0.0.1:${port}/course/ide/`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--enable-unsafe-swiftshader"],
});

after(async () => {
  await browser.close();
  server.close();
  server.closeAllConnections();
  rmSync(scratch, { recursive: true });
});

/** Runs the native program, and gives its output. @param {string[]} args @param {string} [input] */
export function trap15(args, input) {
  const program = process.env.TRAP15 ?? join(ROOT, "target/debug/trap15");
  return execFileSync(program, args, { cwd: scratch, encoding: "utf8", input, stdio: "pipe" });
}

/**
 * A browser with empty storage. The test fails if a page has an error or asks another host.
 * @param {TestContext} test @param {BrowserContextOptions} [options]
 */
export async function newUser(test, options) {
  const user = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  user.setDefaultTimeout(PATIENCE_MILLISECONDS);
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
