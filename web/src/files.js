// Files as they cross between the module and the page. `src/browser/files.rs` is the other side.

/** @typedef {Uint8Array<ArrayBuffer> | "folder" | "removed"} Content */
/** @typedef {[path: string, content: Content]} Change */

export const PROJECTS = "/projects/";
export const DOWNLOADS = "/downloads";
/** Each real folder that is open in place appears in this one. */
export const FOLDERS = "/folders";

/** @param {string} path @param {string} folder */
export const isIn = (path, folder) => path === folder || path.startsWith(`${folder}/`);

/** @param {string} path */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {unknown} error */
export const messageOf = (error) =>
  error instanceof Error ? error.message || error.name : String(error);

/** @param {Content} a @param {Content} b */
export function isSame(a, b) {
  if (typeof a === "string" || typeof b === "string") return a === b;
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/**
 * Where our version of a file goes if someone else has changed it first.
 * @param {string} path
 */
export const conflictPath = (path) =>
  path.replace(/(\.[^./]*)?$/, `-conflict-${Date.now().toString(36)}$&`);

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
