// Joins VS Code to `trap15 lsp` and `trap15 dap`, which hold all the knowledge.

import { existsSync } from "node:fs";

import * as vscode from "vscode";

import { registerBuildCommand } from "./build-command.js";
import { registerDebugger } from "./debugging.js";
import { startLanguageServer } from "./language.js";

/** @param {vscode.ExtensionContext} context */
export async function activate(context) {
  const program = findProgram(context);
  registerDebugger(context, program);
  registerBuildCommand(context);
  await startLanguageServer(context, program);
}

/** The user's choice, or else the program in the package, or else the one on the PATH.
 * @param {vscode.ExtensionContext} context */
function findProgram(context) {
  const packed = context.asAbsolutePath(process.platform === "win32" ? "bin/trap15.exe" : "bin/trap15");
  const chosen = vscode.workspace.getConfiguration("trap15").get("path", "");
  return chosen || (existsSync(packed) ? packed : "trap15");
}
