// The debug adapter: F5 with no configuration, and the commands that the protocol lacks.

import * as vscode from "vscode";

import { isAssembly } from "./language.js";
import { ScreenPanel } from "./screen-panel.js";

const TYPE = "trap15";
const settings = () => vscode.workspace.getConfiguration("trap15");

/** @param {vscode.ExtensionContext} context @param {string} program */
export function registerDebugger(context, program) {
  const screen = new ScreenPanel(context.extensionUri);
  const { debug, commands } = vscode;
  context.subscriptions.push(
    screen,
    debug.registerDebugConfigurationProvider(TYPE, { resolveDebugConfiguration }),
    debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(program, ["dap", "--ask-build", ...settings().get("debugArguments", [])], {
          cwd: session.workspaceFolder?.uri.fsPath,
        }),
    }),
    debug.registerDebugAdapterTrackerFactory(TYPE, {
      createDebugAdapterTracker: (session) => screen.track(session),
    }),
    commands.registerCommand("trap15.debug", debugSource),
    commands.registerCommand("trap15.showScreen", () => screen.show()),
    commands.registerCommand("trap15.nextFrame", () => request("trap15/nextFrame")),
    commands.registerCommand("trap15.frameBack", () => request("trap15/frameBack")),
    commands.registerCommand("trap15.lastWrite", ({ container, variable }) =>
      request("trap15/lastWrite", { variablesReference: container.variablesReference, name: variable.name }),
    ),
  );
}

/** @param {string} command @param {object} [parameters] */
const request = (command, parameters) => vscode.debug.activeDebugSession?.customRequest(command, parameters);

/** @param {vscode.Uri} [uri] */
function debugSource(uri) {
  const folder = uri && vscode.workspace.getWorkspaceFolder(uri);
  const configuration = { type: TYPE, request: "launch", name: "Trap15", program: uri?.fsPath };
  return vscode.debug.startDebugging(folder, configuration);
}

/** Fills in what a launch configuration leaves out, which after a bare F5 is everything.
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {Partial<vscode.DebugConfiguration>} given
 * @returns {Promise<vscode.DebugConfiguration | undefined>} */
async function resolveDebugConfiguration(folder, given) {
  const program = given.program ?? (await sourceInFront());
  if (!program) return undefined;
  // On a remote computer, the adapter's loudspeaker is not the user's.
  const sound = vscode.env.remoteName ? "panel" : "device";
  const usual = { name: "Trap15", cwd: folder?.uri.fsPath, screen: settings().get("screen"), sound };
  return { type: TYPE, request: "launch", ...usual, ...given, program };
}

/** The path of the source that the user is looking at. It need not have the keyboard, which the
 * screen of the last run may still have. */
async function sourceInFront() {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const documents = [activeTextEditor, ...visibleTextEditors].flatMap((editor) => editor?.document ?? []);
  const source = documents.find((document) => isAssembly(document) || /^c(pp)?$/.test(document.languageId));
  if (!source) return void vscode.window.showErrorMessage("Open the source that Trap15 is to run.");
  return (source.isUntitled ? await vscode.workspace.save(source.uri) : source.uri)?.fsPath;
}
