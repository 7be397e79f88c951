// A project's own build command: the user's yes to it, and its errors in the Problems view.

import * as vscode from "vscode";

/** Where each folder's allowed command is kept. It is the user's own storage, never a workspace's. */
const ALLOWED = "allowedBuildCommands";

/** @typedef {{ source: { path: string }, line: number, severity: string, message: string }} Problem */

/** @param {vscode.ExtensionContext} context */
export function registerBuildCommand({ globalState, subscriptions }) {
  const collection = vscode.languages.createDiagnosticCollection("trap15-build");

  /** @param {{ command: string, folder: string }} question */
  async function isAllowed({ command, folder }) {
    /** @type {Record<string, string>} */
    const allowed = globalState.get(ALLOWED, {});
    if (allowed[folder] === command) return true;
    const detail = `${command}\n\nIt runs in ${folder}, now and at each save, and can do all that you can on this computer.`;
    // Enter and Space press the first button, and the user may be about to press them for the game.
    const [no, yes] = ["Don't Run It", "Run the Command"];
    const title = "Run this project's build command?";
    if ((await vscode.window.showWarningMessage(title, { modal: true, detail }, no, yes)) !== yes) return false;
    await globalState.update(ALLOWED, { ...allowed, [folder]: command });
    return true;
  }

  /** @param {Problem[]} problems */
  function show(problems) {
    const { Error, Warning } = vscode.DiagnosticSeverity;
    collection.clear();
    collection.set(
      problems.map(({ source, line, severity, message }) => {
        const range = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
        const diagnostic = new vscode.Diagnostic(range, message, severity === "error" ? Error : Warning);
        return [vscode.Uri.file(source.path), [diagnostic]];
      }),
    );
  }

  subscriptions.push(
    collection,
    vscode.commands.registerCommand("trap15.forgetBuildCommands", () => globalState.update(ALLOWED, undefined)),
    vscode.debug.registerDebugAdapterTrackerFactory("trap15", {
      createDebugAdapterTracker: (session) => ({
        async onDidSendMessage({ event, body }) {
          if (event === "trap15/problems") show(body.problems);
          if (event === "trap15/askBuild") {
            await session.customRequest("trap15/answerBuild", { allowed: await isAllowed(body) });
          }
        },
      }),
    }),
  );
}
