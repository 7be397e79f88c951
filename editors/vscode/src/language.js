// The language server, and the language of each source.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** Of a source whose name does not tell its dialect. Each dialect's language is `trap15-NAME`. */
const UNDECIDED = "trap15";

/** @param {vscode.TextDocument} document */
export const isAssembly = (document) => document.languageId.startsWith(UNDECIDED);

/** @param {vscode.ExtensionContext} context @param {string} program */
export async function startLanguageServer(context, program) {
  /** @type {{ id: string }[]} */
  const languages = context.extension.packageJSON.contributes.languages;
  const documentSelector = languages.flatMap(({ id }) =>
    ["file", "untitled"].map((scheme) => ({ scheme, language: id })),
  );
  const client = new LanguageClient("Trap15", { command: program, args: ["lsp"] }, { documentSelector });
  context.subscriptions.push(client);
  try {
    await client.start();
  } catch {
    const advice = "Install Trap15, or give its place in the setting trap15.path.";
    return void vscode.window.showErrorMessage(`Cannot run ${program}. ${advice}`);
  }

  /** Gives a source the comment marks and colours of the dialect that it is assembled in.
   * @param {vscode.TextDocument} document */
  async function followDialect(document) {
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const language = `${UNDECIDED}-${await client.sendRequest("trap15/dialect", { textDocument })}`;
    const isKnown = languages.some(({ id }) => id === language);
    if (isKnown && !document.isClosed && document.languageId !== language) {
      await vscode.languages.setTextDocumentLanguage(document, language);
    }
  }
  /** @param {vscode.TextDocument} document */
  const decide = (document) => document.languageId === UNDECIDED && followDialect(document);
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(decide),
    vscode.workspace.onDidSaveTextDocument((document) => isAssembly(document) && followDialect(document)),
  );
  vscode.workspace.textDocuments.forEach(decide);
}
