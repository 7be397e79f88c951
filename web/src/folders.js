// Real folders, open in place. The module works on a copy, which this keeps in step both ways.

import { openDatabase, settled } from "./database.js";
import { FOLDERS, conflictPath, fileName, isIn, isSame } from "./files.js";
import { checkLimits } from "./importing.js";
import { Outbox } from "./outbox.js";

/** @import { Change } from "./files.js" */
/** @import { Listener } from "./storage.js" */

/** Browsers do not say when a file changes. */
const POLL_MILLISECONDS = 700;
/** The store that holds the folder opened last. */
const LAST = "last";

export class RealFolders {
  /** By their paths in the module. @type {Map<string, FileSystemDirectoryHandle>} */
  #roots = new Map();
  /** The time and size of each file as the module has it. @type {Map<string, string>} */
  #seen = new Map();
  /** A scan must not see half of a write. @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    const write = (/** @type {Change[]} */ changes) => this.#inTurn(() => this.#write(changes));
    this.outbox = new Outbox(write, listener.statusChanged);
  }

  /** Gives the folder's path in the module. @param {FileSystemDirectoryHandle} handle */
  async open(handle) {
    for (const [path, root] of this.#roots) if (await root.isSameEntry(handle)) return path;
    let path = `${FOLDERS}/${handle.name}`;
    while (this.#roots.has(path)) path += "+";
    await this.#follow(path, handle);
    // Without storage, the folder only has to be chosen again after a reload.
    await remember(path, handle).catch(console.warn);
    return path;
  }

  /** A browser's permission for a folder outlasts a reload, and longer if the user has said so. */
  async reopenLast() {
    /** @type {{path: string, handle: FileSystemDirectoryHandle & {queryPermission: (options: object) => Promise<string>}}[]} */
    const [last] = await settled((await lastFolderStore("readonly")).getAll());
    if ((await last?.handle.queryPermission({ mode: "readwrite" })) === "granted") {
      await this.#follow(last.path, last.handle);
    }
  }

  /** @param {string} path @param {FileSystemDirectoryHandle} handle */
  async #follow(path, handle) {
    const scan = () => this.#inTurn(() => this.#scan(path, handle));
    await scan();
    this.#roots.set(path, handle);
    // A scan fails if it meets a file that another editor is replacing. The next one succeeds.
    const poll = () => setTimeout(() => scan().catch(console.warn).finally(poll), POLL_MILLISECONDS);
    poll();
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** @param {string} root @param {FileSystemDirectoryHandle} handle */
  async #scan(root, handle) {
    /** @type {Map<string, File | "folder">} */
    const found = new Map();
    let size = 0;
    for await (const [path, entry] of walk(root, handle)) {
      found.set(path, entry);
      checkLimits(found.size, (size += entry === "folder" ? 0 : entry.size));
    }
    /** @type {[...Change, version?: string][]} */
    let changes = [...this.#seen.keys()]
      .filter((path) => isIn(path, root) && !found.has(path))
      .map((path) => [path, "removed"]);
    for (const [path, entry] of found) {
      if (this.#seen.get(path) === versionOf(entry)) continue;
      changes.push([path, entry === "folder" ? entry : await bytesOf(entry), versionOf(entry)]);
    }
    changes = changes.filter(([path]) => !this.outbox.waiting.has(path));
    for (const [path, , version] of changes) {
      if (version) this.#seen.set(path, version);
      else this.#seen.delete(path);
    }
    if (changes.length > 0) this.listener.receive(changes.map(([path, content]) => [path, content]));
  }

  /** @param {Change[]} changes */
  async #write(changes) {
    const kept = changes.filter(([, content]) => content !== "removed");
    const removed = changes.filter(([, content]) => content === "removed").map(([path]) => path);
    removed.sort().reverse();
    // Removals come last, so that a renamed file is never without a copy. But where only the letter
    // case changes, the two names may be one file.
    const folded = new Set(kept.map(([path]) => path.toLowerCase()));
    const recased = removed.filter((path) => folded.has(path.toLowerCase()));
    for (const path of recased) await this.#remove(path);
    for (const [path, content] of kept) {
      if (typeof content !== "string") await this.#writeFile(path, content);
      else if (path !== FOLDERS) await this.#folder(path, true);
    }
    for (const path of removed) await this.#remove(path);
  }

  /** @param {string} path @param {Uint8Array<ArrayBuffer>} bytes */
  async #writeFile(path, bytes) {
    const folder = await this.#folder(parentOf(path), true);
    const handle = await folder.getFileHandle(fileName(path), { create: true });
    const before = await handle.getFile();
    const isUnseen = before.size > 0 && versionOf(before) !== this.#seen.get(path);
    if (isUnseen && !isSame(await bytesOf(before), bytes)) {
      const copy = conflictPath(path);
      await this.#writeFile(copy, bytes);
      // The next scan brings in both.
      this.#seen.delete(copy);
      return this.listener.keptBoth([copy]);
    }
    const stream = await handle.createWritable();
    await stream.write(bytes);
    await stream.close();
    this.#seen.set(path, versionOf(await handle.getFile()));
  }

  /** What the module has not seen stays: a changed file, or a folder with hidden ones. @param {string} path */
  async #remove(path) {
    const seen = this.#seen.get(path);
    try {
      const folder = await this.#folder(parentOf(path), false);
      const file = await folder.getFileHandle(fileName(path)).catch(() => undefined);
      if (!file || versionOf(await file.getFile()) === seen) await folder.removeEntry(fileName(path));
    } catch (error) {
      const isFine = ["NotFoundError", "InvalidModificationError"];
      if (!(error instanceof DOMException && isFine.includes(error.name))) throw error;
    }
    this.#seen.delete(path);
  }

  /** @param {string} path @param {boolean} create @returns {Promise<FileSystemDirectoryHandle>} */
  async #folder(path, create) {
    if (path === FOLDERS || path === "") throw new Error("a file lies outside the folders that are open");
    const root = this.#roots.get(path);
    if (root) return root;
    return (await this.#folder(parentOf(path), create)).getDirectoryHandle(fileName(path), { create });
  }
}

/** @param {IDBTransactionMode} mode */
const lastFolderStore = async (mode) =>
  (await openDatabase("trap15 folders", LAST)).transaction(LAST, mode).objectStore(LAST);

/** @param {string} path @param {FileSystemDirectoryHandle} handle */
async function remember(path, handle) {
  const store = await lastFolderStore("readwrite");
  store.clear();
  await settled(store.put({ path, handle }));
}

/**
 * Hidden folders are not entered, but are listed since they may mark a project's root.
 * @param {string} path @param {FileSystemDirectoryHandle} folder
 * @returns {AsyncGenerator<[string, File | "folder"]>}
 */
async function* walk(path, folder) {
  yield [path, "folder"];
  for await (const [name, entry] of folder.entries()) {
    if (entry instanceof FileSystemFileHandle) yield [`${path}/${name}`, await entry.getFile()];
    else if (name.startsWith(".")) yield [`${path}/${name}`, "folder"];
    else yield* walk(`${path}/${name}`, /** @type {FileSystemDirectoryHandle} */ (entry));
  }
}

/** @param {string} path */
const parentOf = (path) => path.slice(0, path.lastIndexOf("/"));

/** @param {File | "folder"} entry */
const versionOf = (entry) => (entry === "folder" ? entry : `${entry.lastModified} ${entry.size}`);

/** @param {File} file */
const bytesOf = async (file) => new Uint8Array(await file.arrayBuffer());
