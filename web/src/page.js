// What the module asks of the page, in the IDE and in a packed game. `src/browser/page.rs` declares it.

import { DOWNLOADS, FOLDERS, download, fileName, isIn, messageOf } from "./files.js";
import { Gamepads } from "./gamepads.js";
import { adaptKeyboard, claimEscape } from "./keyboard.js";
import { Speaker } from "./sound.js";
import { BrowserStorage } from "./storage.js";
import { Tabs } from "./tabs.js";
import { connectTurns } from "./turns.js";

/** @import { App } from "../generated/trap15.js" */
/** @import { Change } from "./files.js" */
/** @import { Report } from "./gamepads.js" */
/** @import { Outbox } from "./outbox.js" */

/** @template {Pick<App, "receive" | "takeChanges">} A */
export class Page {
  gamepads = new Gamepads();
  #speaker = new Speaker();
  #tabs = new Tabs();
  canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
  /** @type {BrowserStorage | undefined} */
  storage;
  /** Takes the changes to real folders. @type {Outbox | undefined} */
  folderOutbox;
  hasCrashed = false;

  /** @param {new (page: object) => A} App @param {object} exports Of the IDE's module or the player's. */
  constructor(App, exports) {
    connectTurns(exports, (error) => this.reportFailedTurn(messageOf(error)));
    this.app = new App(this);
    adaptKeyboard(() => element("notice").hidden === true);
    // A trap, such as running out of memory or stack, does not pass through the panic hook.
    addEventListener("error", ({ error }) => {
      if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
        this.showCrash(error.message);
      }
    });
  }

  /**
   * Loads the files of that name, and keeps them stored from now on.
   * @param {string} name @param {(copies: string[]) => void} keptBoth
   */
  async useStorage(name, keptBoth) {
    await this.#tabs.join();
    this.storage = new BrowserStorage(name, this.#tabs.own, this.listener(keptBoth));
    await this.storage.load();
    addEventListener("pagehide", () => {
      this.passOnChanges();
      this.storage?.writeJournal();
    });
  }

  /** @param {(copies: string[]) => void} keptBoth */
  listener(keptBoth) {
    const receive = (/** @type {Change[]} */ changes) => this.app.receive(changes);
    return { receive, keptBoth, statusChanged: () => this.requestFrame() };
  }

  /** Each kind of page draws in its own way. */
  requestFrame() {}

  passOnChanges() {
    /** @type {Change[]} */
    const changes = this.app.takeChanges();
    for (const [path, content] of changes) {
      if (isIn(path, DOWNLOADS) && typeof content !== "string") download(fileName(path), content);
    }
    this.folderOutbox?.add(changes.filter(([path]) => isIn(path, FOLDERS)));
    this.storage?.outbox.add(changes.filter(([path]) => !isIn(path, FOLDERS) && !isIn(path, DOWNLOADS)));
  }

  /** The module is in the middle of the change, and can be asked only once it has returned. */
  filesChanged() {
    queueMicrotask(() => this.passOnChanges());
  }

  tabName() {
    return this.#tabs.own;
  }

  /** @param {string} name */
  isTabOpen(name) {
    return this.#tabs.isOpen(name);
  }

  /** @param {string} title */
  setTitle(title) {
    document.title = title;
  }

  /** @param {boolean} isFull */
  setFullScreen(isFull) {
    // Where it is refused, the program's screen still fills the page.
    if (isFull) document.documentElement.requestFullscreen?.().then(claimEscape).catch(console.warn);
    else if (this.isFullScreen()) void document.exitFullscreen();
  }

  isFullScreen() {
    return Boolean(document.fullscreenElement);
  }

  /** @param {Int16Array} samples @param {number} rate */
  playSound(samples, rate) {
    this.#speaker.play(samples, rate);
  }

  stopSound() {
    this.#speaker.close();
  }

  /** @param {Report} report */
  watchGamepads(report) {
    this.gamepads.report = report;
  }

  /** @param {string} message */
  reportFailedTurn(message) {
    this.showCrash(message);
  }

  /** Only the first is shown, since the others follow from it. @param {string} message */
  showCrash(message) {
    if (this.hasCrashed) return;
    this.hasCrashed = true;
    showNotice(`Trap15 has stopped on a fault of its own.\n\n${message}\n\n`);
    element("notice").append(...this.waysOutOfCrash());
  }

  /** @returns {(Node | string)[]} */
  waysOutOfCrash() {
    return [button("Reload", () => this.reload())];
  }

  reload() {
    location.reload();
  }
}

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} textContent @param {() => void} onclick */
export const button = (textContent, onclick) =>
  Object.assign(document.createElement("button"), { textContent, onclick });

/** Covers the page with a text, or with none uncovers it. @param {string} [text] */
export function showNotice(text) {
  Object.assign(element("notice"), { textContent: text ?? "", hidden: !text });
}

/** @param {unknown} error @param {string} needs */
export function showFailureToStart(error, needs) {
  showNotice(`Trap15 cannot start. It needs ${needs}.\n\n${messageOf(error)}`);
}
