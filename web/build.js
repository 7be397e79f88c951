// Puts the site together around the compiled module: node build.js SITE VERSION <LICENCES

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";

import { buildSync } from "esbuild";

const [site, version] = process.argv.slice(2);
const licences = readFileSync(0, "utf8");
const source = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
const read = (/** @type {string} */ name) => readFileSync(source(name));

/** @param {string} entry @param {Record<string, string>} [define] */
function bundle(entry, define) {
  const options = { entryPoints: [source(entry)], bundle: true, target: "es2022", define };
  return buildSync({ ...options, write: false }).outputFiles[0].text;
}

/**
 * Up to a third smaller than with gzip, which pays for the decoder many times over.
 * @param {Buffer} bytes @param {number} quality Above 9 it takes ten times as long.
 */
function compressed(bytes, quality) {
  const { BROTLI_PARAM_LGWIN, BROTLI_MAX_WINDOW_BITS, BROTLI_PARAM_QUALITY } = constants;
  const params = { [BROTLI_PARAM_LGWIN]: BROTLI_MAX_WINDOW_BITS, [BROTLI_PARAM_QUALITY]: quality };
  return brotliCompressSync(bytes, { params });
}

const module = compressed(read("generated/trap15_bg.wasm"), 9);
const offline = {
  "index.html": read("index.html"),
  "licences.txt": licences,
  "main.js": bundle("src/main.js"),
  "manifest.json": read("manifest.json"),
  "page.css": bundle("src/page.css"),
  "trap15.svg": read("../packaging/trap15.svg"),
  "worker.js": bundle("src/workers/worker.js"),
};
const release = [module, ...Object.values(offline)].reduce((hash, it) => hash.update(it), createHash("sha256"));
const serviceWorker = bundle("src/workers/service-worker.js", {
  RELEASE: JSON.stringify(release.digest("hex").slice(0, 16)),
  FILES: JSON.stringify(Object.keys(offline)),
});

/** `trap15 pack` fills in the one that is left. @type {Record<string, string>} */
const parts = {
  "@VERSION@": version,
  "@STYLE@": bundle("src/player.css"),
  "@SCRIPT@": bundle("src/player.js"),
  "@MODULE@": compressed(read("generated/player_bg.wasm"), 11).toString("base64"),
  "@LICENCES@": licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
const player = String(read("player.html")).replace(/@[A-Z]+@/g, (name) => parts[name] ?? name);

rmSync(site, { recursive: true, force: true });
mkdirSync(site, { recursive: true });
const files = { ...offline, "trap15.bin": module, "service-worker.js": serviceWorker, "player.html": player };
for (const [name, content] of Object.entries(files)) writeFileSync(join(site, name), content);
