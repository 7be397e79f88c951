import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @param {string} path From the top of the repository. */
export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** The program under test. */
export const TRAP15 = process.env.TRAP15 ?? inRepository("target/debug/trap15");

/** It lasts until the process ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "trap15-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** @param {string} example */
export function copyOf(example) {
  const folder = scratchFolder();
  cpSync(inRepository(`examples/${example}`), folder, { recursive: true });
  return folder;
}
