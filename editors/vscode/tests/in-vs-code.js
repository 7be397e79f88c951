// The packed extension in real VS Code: `npm run test:editor`. It needs code-server, with its own
// Node.js, and Chromium on the PATH. SCREENSHOTS may name a folder for pictures of what it saw.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { copyOf, inRepository, scratchFolder, TRAP15 } from "./support.js";

/** For a busy computer that draws without a graphics card. */
const PATIENCE_MILLISECONDS = 120_000;

const [home, project] = [scratchFolder(), copyOf("bullseye")];
const env = { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
execFileSync(inRepository("packaging/vscode"), [home, TRAP15]);
const vsix = join(home, String(readdirSync(home).find((name) => name.endsWith(".vsix"))));
const extensions = ["--extensions-dir", join(home, "extensions")];
execFileSync("code-server", [...extensions, "--install-extension", vsix], { env });
mkdirSync(join(home, "code-server/User"), { recursive: true });
const settings = { "workbench.startupEditor": "none", "files.autoSave": "off", "workbench.secondarySideBar.defaultVisibility": "hidden", "editor.minimap.enabled": false };
writeFileSync(join(home, "code-server/User/settings.json"), JSON.stringify(settings));

const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
const server = spawn("code-server", [...extensions, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet], {
  // In a process group of its own, so that its helpers can be ended with it.
  detached: true,
  env: { ...env, EXTENSIONS_GALLERY: "{}" },
  stdio: ["ignore", "pipe", "inherit"],
});
/** @type {string | undefined} */
let address;
for await (const line of createInterface(server.stdout)) {
  if ((address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0])) break;
}
server.stdout.resume();
const browser = await chromium.launch({
  executablePath: String(execFileSync("which", ["chromium"])).trim(),
  args: ["--disable-background-networking"],
});
after(async () => {
  await browser.close();
  if (server.pid) process.kill(-server.pid);
});
const page = await browser.newPage({ viewport: { width: 1500, height: 850 } });
page.setDefaultTimeout(PATIENCE_MILLISECONDS);
const { keyboard } = page;
const screen = page.frameLocator("iframe.webview").frameLocator("#active-frame");

/** @param {string} name */
const keepPicture = (name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
/** @param {string} selector @param {string | RegExp} hasText */
const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** @param {string} label */
const pressButton = (label) => page.locator(`.debug-toolbar [aria-label^="${label}"]`).click();

/** Types into Quick Open, and takes the first match. @param {string} text @param {string} match */
async function choose(text, match) {
  await keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(text);
  await see(".quick-input-list .monaco-list-row.focused", match);
  await keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

/** Opens a file at the first line that starts so, and gives its number.
 * @param {string} name @param {string} start */
async function open(name, start, folder = project) {
  const lines = readFileSync(join(folder, name), "latin1").split("\n");
  const line = lines.findIndex((text) => text.startsWith(start)) + 1;
  await choose(`${name}:${line}`, name);
  await see(".statusbar-item", `Ln ${line},`);
  return line;
}

/** @param {string} expression @param {string} value */
async function seeValue(expression, value) {
  await choose(">Focus on Debug Console View", "Debug Console");
  await keyboard.insertText(expression);
  await keyboard.press("Enter");
  await see(".repl .evaluation-result .value", value);
}

async function openFolder(folder = project) {
  await page.goto(`${address}/?folder=${folder}`);
  await see(".explorer-item", ".X68");
}

test("Bullseye is played, stopped, stepped back and changed", async (context) => {
  context.after(() => keepPicture("last"));
  await openFolder();
  const line = await open("rules.X68", "fly_arrow:");
  await see(".statusbar-item", "EASy68K");
  // The outline shows that the language server is there.
  await see(".breadcrumbs-control", "fly_arrow");
  await keyboard.press("ArrowDown");
  await keyboard.press("F9");
  await keyboard.press("F5");
  await screen.getByText("Keys go to the program").waitFor();
  await page.waitForTimeout(3000);
  await keyboard.press("Enter", { delay: 200 });
  await keyboard.press("ArrowLeft", { delay: 1000 });
  await keepPicture("playing");

  // Only a shot leads to the breakpoint.
  await keyboard.press("Space", { delay: 200 });
  await see(".debug-call-stack .stack-frame", new RegExp(`rules.X68.*${line + 1}:1`));
  await keyboard.press("F10");
  await see(".debug-call-stack .stack-frame", new RegExp(`rules.X68.*${line + 2}:1`));
  await pressButton("Step Back");
  await see(".debug-call-stack .stack-frame", new RegExp(`rules.X68.*${line + 1}:1`));
  await seeValue("state", "$0001 (1)");
  await keepPicture("stopped");

  await choose(">Remove All Breakpoints", "Remove All Breakpoints");
  await pressButton("Continue");
  await screen.getByText("Keys go to the program").waitFor();
  await keyboard.press("Control+1");
  await open("rules.X68", "ARCHER_SPEED");
  await keyboard.press("Shift+End");
  await keyboard.insertText("ARCHER_SPEED equ 220");
  await keyboard.press("Control+S");
  // Which of the two depends on how soon after the start the archer walked.
  await see(".repl", /Patched \d+ bytes?|Started the new build and replayed/);
  await keepPicture("reloaded");

  await pressButton("Pause");
  await screen.getByText("Right-click a pixel").waitFor();
  await seeValue("ARCHER_SPEED", "(220)");
  await pressButton("Restart");
  await page.locator('.debug-toolbar [aria-label^="Pause"]').waitFor();
  await pressButton("Stop");
  await screen.getByText("The run has ended").waitFor();
});

test("a source gets its dialect from the language server, and its errors", async (context) => {
  context.after(() => keepPicture("dialect"));
  writeFileSync(join(project, "flash.asm"), "BasicUpstart2(start)\nstart: inc $d020 // flash\n  jmp nowhere\n");
  await openFolder();
  await open("flash.asm", "start");
  await see(".statusbar-item", "Kick Assembler");
  await page.locator(".squiggly-error").waitFor();
});

test("a build command runs after a yes, and again on save with its errors at their lines", async (context) => {
  context.after(() => keepPicture("build-command"));
  const folder = scratchFolder();
  const command = `'${TRAP15}' build main.X68 -o game.S68`;
  writeFileSync(join(folder, "trap15.toml"), `[build]\ncommand = "${command}"\n[main]\neasy68k = "game.S68"\n`);
  const source = "LETTER equ 'a'\n org $1000\nstart moveq #LETTER,d1\n moveq #6,d0\n trap #15\n moveq #5,d0\n trap #15\n";
  writeFileSync(join(folder, "main.X68"), `${source} simhalt\n end start\n`);
  await openFolder(folder);
  await open("main.X68", "LETTER", folder);
  await keyboard.press("F5");
  await see(".monaco-dialog-box", "build main.X68");
  await keepPicture("question");
  await keyboard.press("Enter");
  await see(".monaco-dialog-box", "has not been built");
  assert.ok(!existsSync(join(folder, "game.S68")));
  await keyboard.press("Escape");
  await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  await open("main.X68", "LETTER", folder);
  await keyboard.press("F5");
  await page.getByRole("button", { name: "Run the Command" }).click();
  await screen.getByText("Keys go to the program").waitFor();

  /** @param {string} value */
  async function saveLetter(value) {
    await keyboard.press("Control+1");
    await open("main.X68", "LETTER", folder);
    await keyboard.press("Shift+End");
    await keyboard.insertText(`LETTER equ ${value}`);
    await keyboard.press("Control+S");
  }
  await saveLetter("nothing");
  await see(".repl", "the old program keeps running");
  await page.locator(".squiggly-error").first().waitFor();
  await keepPicture("build-failed");
  await saveLetter("'@'");
  await see(".repl .value", /^@/);
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  await pressButton("Stop");
});
