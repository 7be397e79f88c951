// Keeps a copy of the module's files in IndexedDB, which every tab of the site shares.
//
// Each record has the stamp of the write that made it. A tab never replaces a record whose stamp
// it has not seen: its own version of a project's file then goes beside that one.

import { openDatabase, settled } from "./database.js";
import { PROJECTS, conflictPath, fromBase64, isSame, toBase64 } from "./files.js";
import { Outbox } from "./outbox.js";

/** @import { Change, Content } from "./files.js" */
/** @typedef {{path: string, content: Content, tab: string, stamp: number}} FileRecord */
/** @typedef {{path: string, kind: "file" | "folder" | "removed", base64: string, seen?: number}} JournalEntry */
/**
 * @typedef {object} Listener
 * @property {(changes: Change[]) => void} receive Takes what others have stored.
 * @property {(copies: string[]) => void} keptBoth
 * @property {() => void} statusChanged
 */

const FILES = "files";

export class BrowserStorage {
  isPersistent = false;
  #hasAskedToPersist = false;
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  /** The stamp of each file as this tab knows it. @type {Map<string, number>} */
  #seen = new Map();

  /** @param {string} name @param {string} tab @param {Listener} listener */
  constructor(name, tab, listener) {
    this.name = name;
    this.tab = tab;
    this.listener = listener;
    this.outbox = new Outbox((changes) => this.#save(changes), listener.statusChanged);
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = (event) => void this.#read(event.data);
    // A page that comes back from the browser's cache goes on writing by itself.
    addEventListener("pageshow", (event) => {
      if (event.persisted) localStorage.removeItem(this.#journalKey(tab));
    });
  }

  /** Hands all that is stored to the listener. A refusal shows when something is to be written. */
  async load() {
    await this.#replayJournals().catch(console.warn);
    await this.#read().catch(console.warn);
    this.isPersistent = await navigator.storage?.persisted().catch(() => false);
  }

  /** A closing tab cannot wait for IndexedDB, but `localStorage` takes its last changes at once. */
  writeJournal() {
    const entries = [...this.outbox.waiting].map(([path, content]) => ({
      path,
      kind: typeof content === "string" ? content : "file",
      base64: typeof content === "string" ? "" : toBase64(content),
      seen: this.#seen.get(path),
    }));
    if (entries.length > 0) localStorage.setItem(this.#journalKey(this.tab), JSON.stringify(entries));
  }

  /** @param {string} tab */
  #journalKey(tab) {
    return `${this.name} journal ${tab}`;
  }

  async #replayJournals() {
    const prefix = this.#journalKey("");
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
      /** @type {JournalEntry[]} */
      const entries = JSON.parse(localStorage.getItem(key) ?? "[]");
      /** @type {Change[]} */
      const changes = entries.map((it) => [it.path, it.kind === "file" ? fromBase64(it.base64) : it.kind]);
      const seen = new Map(entries.map((entry) => [entry.path, entry.seen ?? 0]));
      await this.#write(changes, key.slice(prefix.length), seen);
      localStorage.removeItem(key);
    }
  }

  /** @param {Change[]} changes */
  async #save(changes) {
    const { refused, copies } = await this.#write(changes, this.tab, this.#seen);
    // Once these have left the outbox, the stored versions take their place.
    if (refused.length > 0) setTimeout(() => void this.#read([...refused, ...copies]));
    if (copies.length > 0) this.listener.keptBoth(copies);
    if (!this.#hasAskedToPersist && changes.some(([path]) => path.startsWith(PROJECTS))) {
      this.#hasAskedToPersist = true;
      void navigator.storage?.persist?.().then((isGranted) => (this.isPersistent = isGranted));
    }
  }

  /** @param {Change[]} changes @param {string} tab @param {Map<string, number>} seen */
  async #write(changes, tab, seen) {
    const stamp = Math.random();
    const [refused, copies] = /** @type {string[][]} */ ([[], []]);
    await this.#transact("readwrite", async (files) => {
      const records = await Promise.all(changes.map(([path]) => get(files, path)));
      for (const [index, [path, content]] of changes.entries()) {
        const stored = records[index];
        const isUnseen = stored && stored.tab !== tab && stored.stamp !== seen.get(path);
        if (isUnseen && !isSame(stored.content, content)) {
          refused.push(path);
          if (path.startsWith(PROJECTS) && typeof content !== "string") {
            copies.push(conflictPath(path));
            files.put({ path: copies.at(-1), content, tab, stamp });
          }
        } else if (content === "removed") {
          files.delete(path);
        } else {
          files.put({ path, content, tab, stamp });
        }
      }
    });
    this.channel.postMessage([...changes.map(([path]) => path), ...copies]);
    return { refused, copies };
  }

  /** @param {string[]} [paths] All, if none are given. */
  async #read(paths) {
    /** @type {FileRecord[]} */
    const records = await this.#transact("readonly", (files) => {
      if (!paths) return settled(files.getAll());
      const removed = { content: "removed", tab: "", stamp: 0 };
      return Promise.all(paths.map(async (path) => (await get(files, path)) ?? { path, ...removed }));
    });
    const news = records.filter(({ path }) => !this.outbox.waiting.has(path));
    for (const { path, stamp } of news) this.#seen.set(path, stamp);
    this.listener.receive(news.map(({ path, content }) => [path, content]));
  }

  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(files: IDBObjectStore) => Promise<T>} work
   */
  async #transact(mode, work) {
    try {
      const database = await (this.#database ??= openDatabase(this.name, FILES));
      const transaction = database.transaction(FILES, mode, { durability: "strict" });
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return (await Promise.all([work(transaction.objectStore(FILES)), ended]))[0];
    } catch (error) {
      // The browser may have closed the connection, as it does when its data is cleared.
      this.#database = undefined;
      throw error;
    }
  }
}

/** @param {IDBObjectStore} files @param {string} path @returns {Promise<FileRecord | undefined>} */
const get = (files, path) => settled(files.get(path));
