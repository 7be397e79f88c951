// The rest of what the module asks of the page, which only the IDE needs.

import { App } from "../generated/trap15.js";
import { download, fileName, messageOf } from "./files.js";
import { RealFolders } from "./folders.js";
import { chooseFiles, droppedFiles, fetchFromSite } from "./importing.js";
import { Page, button } from "./page.js";

/** @import { Change } from "./files.js" */
/** @import { Job } from "./workers/job.js" */

const CANCEL_POLL_MILLISECONDS = 50;
/** With this address, the start page shows in place of the last project. */
export const START_PAGE = "#start";

/** @typedef {{showDirectoryPicker?: (options: {mode: string}) => Promise<FileSystemDirectoryHandle>}} Pickers */
const pickers = /** @type {Pickers} */ (window);

/** @extends {Page<App>} */
export class IdePage extends Page {
  /** @param {string[]} copies */
  #keptBoth = (copies) => {
    const text = "A file was changed elsewhere at the same time. The version from this tab is now";
    this.app.tell("Both versions were kept", `${text} ${copies.map(fileName).join(", ")}.`);
  };
  #folders = new RealFolders(this.listener(this.#keptBoth));
  folderOutbox = this.#folders.outbox;
  /** @type {string | undefined} */
  #failedTurn;

  /** @param {WebAssembly.Module} module @param {object} exports Of its instance. */
  constructor(module, exports) {
    super(App, exports);
    this.module = module;
    // egui would take only the names of what is dropped, and no folders.
    addEventListener("dragover", takeOver, true);
    addEventListener("drop", (event) => this.#drop(event), true);
    document.addEventListener("fullscreenchange", () => this.requestFrame());
  }

  requestFrame() {
    this.app.repaint();
  }

  /** @param {string} message */
  reportFailedTurn(message) {
    this.#failedTurn ??= message;
    // A panic reports itself from inside the module, and may have left a lock held.
    setTimeout(() => this.requestFrame());
  }

  failedTurn() {
    return this.#failedTurn;
  }

  /** If the project itself brings the fault, the start page still lets it be downloaded. */
  waysOutOfCrash() {
    if (!this.storage) return super.waysOutOfCrash();
    const toStartPage = () => {
      history.replaceState(null, "", START_PAGE);
      this.reload();
    };
    const state = this.storageProblem() ?? "Your work is kept.";
    return [`${state}\n\n`, ...super.waysOutOfCrash(), " ", button("Reload at the start page", toStartPage)];
  }

  paste() {
    navigator.clipboard?.readText().then((text) => this.app.paste(text), console.warn);
  }

  async useProjectStorage() {
    // Before the storage's own listener, which keeps what this has the IDE write.
    addEventListener("pagehide", () => this.app.storeNow());
    document.addEventListener("visibilitychange", () => this.app.storeNow());
    addEventListener("beforeunload", (event) => {
      this.app.storeNow();
      this.passOnChanges();
      if (this.storage?.outbox.problem || this.folderOutbox.waiting.size > 0) event.preventDefault();
    });
    await this.useStorage("trap15", this.#keptBoth);
    if (this.canOpenFolders()) await this.#folders.reopenLast().catch(console.warn);
  }

  storageProblem() {
    const [stored, real] = [this.storage?.outbox.problem, this.folderOutbox.problem];
    const advice = "Your work is only in this tab. Trap15 keeps trying.";
    if (stored) return `The browser does not store your changes (${stored}). ${advice}`;
    return real && `Your changes cannot be written to the folder (${real}). ${advice}`;
  }

  isStoragePersistent() {
    return this.storage?.isPersistent === true;
  }

  /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
  download(name, bytes) {
    download(name, bytes);
  }

  importFiles() {
    void this.#import(chooseFiles({ multiple: true }));
  }

  /** @param {string | undefined} folder */
  addFiles(folder) {
    void this.#import(chooseFiles({ multiple: true }), (files) => this.app.addFiles(files, folder));
  }

  /** @param {string} folder */
  uploadFile(folder) {
    return this.#import(chooseFiles({}), (files) => this.app.storeUpload(files, folder));
  }

  importFolder() {
    void this.#import(chooseFiles({ webkitdirectory: true }));
  }

  /** @param {DragEvent} event */
  #drop(event) {
    takeOver(event);
    if (event.dataTransfer) void this.#import(droppedFiles(event.dataTransfer));
  }

  /** @param {Promise<Change[]>} reading @param {(files: Change[]) => unknown} take */
  #import(reading, take = (files) => this.app.importFiles(files)) {
    return reading.then(
      (files) => {
        if (files.length === 0) return;
        this.canvas.focus();
        return take(files);
      },
      (error) => this.app.tell("Cannot import it", messageOf(error)),
    );
  }

  canOpenFolders() {
    return pickers.showDirectoryPicker !== undefined;
  }

  async openFolder() {
    try {
      const handle = await pickers.showDirectoryPicker?.({ mode: "readwrite" });
      if (handle) this.app.openFolder(await this.#folders.open(handle));
    } catch (error) {
      const isCancelled = error instanceof DOMException && error.name === "AbortError";
      if (!isCancelled) this.app.tell("Cannot open the folder", messageOf(error));
    }
  }

  siteAddress() {
    return location.origin + location.pathname;
  }

  /** @param {string} address */
  fetchFromSite(address) {
    return fetchFromSite(address);
  }

  /** @param {Uint8Array} request @param {() => boolean} isCancelled */
  runScript(request, isCancelled) {
    // The request is a view of the module's memory, all of which would be copied with it.
    return this.inWorker({ script: request.slice() }, isCancelled);
  }

  /** @param {Job} job @param {() => boolean} isCancelled @returns {Promise<unknown>} */
  inWorker(job, isCancelled) {
    const worker = new Worker("worker.js");
    /** @type {ReturnType<typeof setInterval>} */
    let timer;
    return new Promise((resolve, reject) => {
      const fail = (/** @type {string} */ why) => reject(new Error(why));
      timer = setInterval(() => isCancelled() && fail("it was stopped"), CANCEL_POLL_MILLISECONDS);
      worker.onmessage = ({ data }) => ("error" in data ? fail(data.error) : resolve(data.result));
      worker.onerror = (event) => fail(event.message ?? "the worker cannot be started");
      worker.postMessage({ module: this.module, job });
    }).finally(() => {
      clearInterval(timer);
      worker.terminate();
    });
  }
}

/** @param {Event} event */
function takeOver(event) {
  event.preventDefault();
  event.stopPropagation();
}
