// The module gives what the native program does.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";

import { ROOT, SITE, ask, filesUnder, newUser, scratch, shutDown, trap15, visit } from "./site.js";

after(shutDown);

test("a course page's run reports what the native program does, on each machine", async (t) => {
  const page = await visit(await newUser(t), SITE);
  const example = (/** @type {string} */ path) => readFileSync(join(ROOT, "examples", path), "utf8");
  const programs = {
    "echo.X68": " org $1000\nstart moveq #4,d0\n trap #15\n simhalt\n end start\n",
    "bars.s": example("amiga/copper-bars/copper-bars.s"),
    "hello.a": example("c64/hello/hello.a"),
    "sine.asm": "BasicUpstart2(start)\nstart: lda #64 + 10 * sin(1)\n jsr $ffd2\n jmp *\n",
  };
  for (const [main, source] of Object.entries(programs)) {
    writeFileSync(join(scratch, main), source);
    const input = "42\n";
    const console = trap15(["run", main, "--frames", "30", "--report", "report.json"], input);
    const native = JSON.parse(readFileSync(join(scratch, "report.json"), "utf8"));
    assert.deepEqual(await ask(page, "run", { files: { [main]: source }, main, input, frames: 30 }), { ...native, console });
  }
  await assert.rejects(ask(page, "run", { files: { "a.X68": " mvoe d0,d1" } }), /a\.X68:1/);
  const endless = `files: { "a.X68": " org $1000\\nstart bra start\\n end start" }`;
  await assert.rejects(page.evaluate(`trap15.run({ ${endless}, signal: AbortSignal.timeout(500) })`), /stopped/);
});

/** Has each check print the picture that it ends on. The lines keep their numbers. @param {string} script */
const withPictures = (script) =>
  `${script.replaceAll(/^(\s*)check\(/gm, "$1pictured(")}
fn pictured(name, body) { check(name, || { body.call(); print("picture " + picture_hash()); }) }`;

test("every example's checks give the same results, cycles and pictures as natively", async (t) => {
  const page = await visit(await newUser(t), SITE);
  const examples = join(ROOT, "examples");
  const scripts = Object.keys(filesUnder(examples)).filter((path) => path.endsWith(".rhai"));
  assert.ok(scripts.length > 0);
  for (const path of scripts) {
    await t.test(path, async () => {
      const [folder, script] = [join(scratch, path.replaceAll("/", "-")), basename(path)];
      cpSync(join(examples, dirname(path)), folder, { recursive: true });
      writeFileSync(join(folder, script), withPictures(readFileSync(join(folder, script), "utf8")));
      const { log, ...ours } = await ask(page, "test", { files: filesUnder(folder), script });

      const printed = trap15(["test", join(folder, script), "--record", "record.json"]);
      const [native] = JSON.parse(readFileSync(join(scratch, "record.json"), "utf8")).runs;
      assert.deepEqual(ours, { ...native, name: script });
      const pictures = (/** @type {string} */ text) => text.match(/picture [0-9a-f]{16}/g);
      assert.ok(pictures(log));
      assert.deepEqual(pictures(log), pictures(printed));
    });
  }
});
