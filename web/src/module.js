// The IDE's module is published compressed with Brotli, since a plain file server compresses nothing.
// The service worker keeps it unpacked, so that later visits start sooner.

import { decompress } from "brotli/decompress";

/** Only the service worker has a file of this name. */
export const MODULE = "trap15.wasm";
const PUBLISHED = "trap15.bin";

/** @param {RequestCache} [cache] */
export async function downloadModule(cache) {
  const response = await fetch(PUBLISHED, { cache });
  if (!response.ok) throw new Error(`${PUBLISHED} cannot be fetched (status ${response.status})`);
  const bytes = decompress(new Uint8Array(await response.arrayBuffer()));
  return new Response(bytes.slice(), { headers: { "Content-Type": "application/wasm" } });
}
