// The panel that shows the program's screen. It carries messages between the adapter and the page in
// `screen/`, and outlasts a run so that the last picture stays.

import * as vscode from "vscode";

/** The adapter's events that are for the page. */
const PAGE_EVENTS = ["trap15/picture", "trap15/sound", "stopped", "continued", "terminated"];
/** The requests that the page may make. */
const PAGE_REQUESTS = ["trap15/nextPicture", "trap15/input", "trap15/lastDraw"];
const MOVES = ["continue", "next", "stepIn", "stepOut", "restart"];

export class ScreenPanel {
  #extension;
  /** @type {vscode.WebviewPanel | undefined} */
  #panel;
  /** Resolves once the page listens. @type {Promise<void>} */
  #loaded = Promise.resolve();
  /** The run on show. @type {vscode.DebugSession | undefined} */
  #session;
  /** Whether the user has played in this run, and so wants the keyboard there when it goes on. */
  #wasPlayed = false;

  /** @param {vscode.Uri} extension */
  constructor(extension) {
    this.#extension = extension;
  }

  /** @param {vscode.DebugSession} session @returns {vscode.DebugAdapterTracker} */
  track(session) {
    let hasPicture = false;
    return {
      onDidSendMessage: ({ event, body }) => {
        if (event === "trap15/picture" && !hasPicture) {
          hasPicture = true;
          [this.#session, this.#wasPlayed] = [session, false];
          this.show();
          this.#post("continued");
        }
        if (session === this.#session && PAGE_EVENTS.includes(event)) this.#post(event, body);
      },
      onWillReceiveMessage: ({ command }) => {
        if (session !== this.#session || !MOVES.includes(command)) return;
        this.#post("continued");
        if (command === "continue" && this.#wasPlayed) this.#panel?.reveal();
      },
      onWillStopSession: () => {
        if (session !== this.#session) return;
        this.#session = undefined;
        this.#post("terminated");
      },
    };
  }

  show() {
    if (this.#panel) return this.#panel.reveal();
    const panel = vscode.window.createWebviewPanel("trap15.screen", "Screen", vscode.ViewColumn.Beside, {
      enableScripts: true,
      retainContextWhenHidden: true,
      localResourceRoots: [this.#extension],
    });
    this.#panel = panel;
    this.#loaded = new Promise((resolve) =>
      panel.webview.onDidReceiveMessage(({ command, parameters }) => {
        resolve();
        this.#request(command, parameters);
      }),
    );
    panel.onDidDispose(() => (this.#panel = undefined));
    panel.webview.html = this.#page(panel.webview);
  }

  dispose() {
    this.#panel?.dispose();
  }

  /** @param {string} event @param {unknown} [body] */
  #post(event, body) {
    const webview = this.#panel?.webview;
    this.#loaded.then(() => webview?.postMessage({ event, body }));
  }

  /** @param {string} command @param {{ events?: object[] }} parameters */
  #request(command, parameters) {
    if (!PAGE_REQUESTS.includes(command)) return;
    this.#wasPlayed ||= parameters.events?.some((event) => Object.hasOwn(event, "Key")) ?? false;
    // The run may end while a request is on its way.
    this.#session?.customRequest(command, parameters).then(undefined, () => {});
  }

  /** @param {vscode.Webview} webview */
  #page(webview) {
    const file = (/** @type {string} */ name) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.#extension, name));
    const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
    return `<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" href="${file("screen.css")}">
        </head>
        <body>
          <main><canvas tabindex="0" width="0" height="0" aria-label="The program's screen"></canvas></main>
          <footer>
            <span role="status"></span>
            <select aria-label="Joystick" hidden>
              <option value="Two">Arrows and Space: joystick 2</option>
              <option value="One">Arrows and Space: joystick 1</option>
              <option value="">Arrows and Space: only keys</option>
            </select>
          </footer>
          <script src="${file("screen.js")}"></script>
        </body>
      </html>`;
  }
}
