// `trap15 dap` under the protocol's own test client.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { DebugClient } from "@vscode/debugadapter-testsupport";

import { keyEvents } from "../src/screen/keys.js";
import { copyOf, scratchFolder, TRAP15 } from "./support.js";

const thread = { threadId: 1 };
const unseen = { screen: "none", sound: "none", speed: "turbo" };

/** @param {import("node:test").TestContext} context */
async function connect(context) {
  const client = new DebugClient(TRAP15, "dap", "trap15");
  // Only a hang takes this long.
  client.defaultTimeout = 120_000;
  await client.start();
  context.after(() => client.stop());
  return client;
}

/** Unlike the client's own wait, this leaves no timer to keep the process alive.
 * @param {DebugClient} client @param {string} event @returns {Promise<any>} */
const next = (client, event) => new Promise((resolve) => client.once(event, resolve));

/** Makes a request that moves the program, and gives the frame in which it stops.
 * @param {DebugClient} client @param {string} command */
async function move(client, command) {
  await Promise.all([next(client, "stopped"), client.customRequest(command, thread)]);
  return (await client.stackTraceRequest(thread)).body.stackFrames[0];
}

/** The first line at or after the one that starts with a label. @param {string} path @param {string} label */
const lineOf = (path, label) =>
  readFileSync(path, "latin1").split("\n").findIndex((line) => line.startsWith(label)) + 1;

for (const [main, part, label] of [
  ["bullseye/bullseye.X68", "rules.X68", "advance_game"],
  ["bullseye/bullseye-amiga.s", "rules.X68", "advance_game"],
  ["c64/raster-bars/raster-bars.a", "raster-bars.a", "draw_bars"],
]) {
  test(`${main} stops at a breakpoint, steps, and goes back`, { timeout: 120_000 }, async (context) => {
    const cut = main.lastIndexOf("/");
    const folder = copyOf(main.slice(0, cut));
    const [client, path] = [await connect(context), join(folder, part)];
    const launch = { program: join(folder, main.slice(cut)), ...unseen };
    await Promise.all([next(client, "initialized"), client.launch(launch)]);
    const breakpoints = [{ line: lineOf(path, label) }];
    const [{ line, verified }] = (await client.setBreakpointsRequest({ source: { path }, breakpoints })).body
      .breakpoints;
    assert.ok(verified);

    const first = await move(client, "configurationDone");
    assert.deepEqual([first.source?.path, first.line], [path, line]);
    assert.notEqual((await move(client, "stepIn")).line, line);
    assert.deepEqual(await move(client, "stepBack"), first);
    await move(client, "stepIn");
    await move(client, "stepIn");
    assert.deepEqual(await move(client, "reverseContinue"), first);

    const [registers] = (await client.scopesRequest({ frameId: first.id })).body.scopes;
    const { variables } = (await client.variablesRequest(registers)).body;
    const pc = variables.find(({ name }) => name === "pc");
    assert.equal(pc?.memoryReference, first.instructionPointerReference);
  });
}

test("the panel's keys reach a program, which runs to its end", { timeout: 120_000 }, async (context) => {
  const program = join(scratchFolder(), "echo.X68");
  writeFileSync(program, " ORG $1000\nSTART MOVEQ #4,D0\n TRAP #15\n MOVEQ #3,D0\n TRAP #15\n SIMHALT\n END START\n");
  const client = await connect(context);
  let printed = "";
  client.on("output", ({ body }) => (printed += body.output));
  await Promise.all([next(client, "initialized"), client.launch({ program, ...unseen })]);
  await client.configurationDoneRequest();

  const plain = { repeat: false, ctrlKey: false, altKey: false, metaKey: false };
  /** @param {string} code @param {string} key */
  const press = (code, key) => {
    const events = ["keydown", "keyup"].flatMap((type) => keyEvents({ type, code, key, ...plain }, "Two"));
    return client.customRequest("trap15/input", { events });
  };
  // The adapter refuses a key whose name it does not know.
  const silent = "ArrowLeft ShiftRight AltLeft F12 PageUp NumpadDecimal NumpadAdd BracketLeft Equal Backquote";
  for (const code of silent.split(" ")) await press(code, "Unidentified");
  await press("Digit4", "4");
  await press("Numpad2", "2");
  await Promise.all([next(client, "terminated"), press("Enter", "Enter")]);
  assert.equal(printed, "42\n42");
});
