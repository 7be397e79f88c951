// Reads what the user chooses or drops, and files of the site.

import { importLimits } from "../generated/trap15.js";

/** @import { Change } from "./files.js" */

/** @param {number} files @param {number} size */
export function checkLimits(files, size) {
  const [maxFiles, maxSize] = importLimits();
  if (files > maxFiles) throw new Error(`It has over the limit of ${maxFiles} files.`);
  if (size > maxSize) throw new Error(`Its files are over the limit of ${maxSize / 2 ** 20} MB.`);
}

/**
 * Gives no files if the user cancels.
 * @param {{webkitdirectory?: boolean, multiple?: boolean}} options
 */
export async function chooseFiles(options) {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  return readAll([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
}

/** @param {DataTransfer} transfer */
export function droppedFiles(transfer) {
  // The items can be asked only during the event.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return readAll(walk(items));
}

/**
 * @param {(FileSystemEntry | File | null)[]} entries
 * @returns {AsyncGenerator<[string, File]>}
 */
async function* walk(entries) {
  for (const entry of entries) {
    if (entry instanceof File) {
      yield [entry.name, entry];
    } else if (entry?.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      yield [entry.fullPath, await new Promise((resolve, reject) => file.file(resolve, reject))];
    } else if (entry && entry.name !== ".git") {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @returns {Promise<FileSystemEntry[]>} */
      const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await next(); batch.length > 0; batch = await next()) yield* walk(batch);
    }
  }
}

/** @param {AsyncIterable<[string, File]> | [string, File][]} files */
async function readAll(files) {
  /** @type {Change[]} */
  const read = [];
  let size = 0;
  for await (const [path, file] of files) {
    if (path.includes("/.git/")) continue;
    checkLimits(read.length + 1, (size += file.size));
    read.push([path, new Uint8Array(await file.arrayBuffer())]);
  }
  return read;
}

/** @param {string} address */
export async function fetchFromSite(address) {
  const url = new URL(address, location.href);
  if (url.origin !== location.origin) throw new Error(`${address} is not on this site`);
  const response = await fetch(url, { mode: "same-origin" }).catch(() => undefined);
  if (!response?.ok || !response.body) {
    throw new Error(`${address} cannot be fetched${response ? ` (status ${response.status})` : ""}`);
  }
  const reader = response.body.getReader();
  const chunks = [];
  let size = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      checkLimits(1, (size += next.value.length));
      chunks.push(next.value);
    }
  } finally {
    void reader.cancel();
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
