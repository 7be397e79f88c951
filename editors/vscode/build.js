// Lays out the extension as it is packed: node build.js FOLDER

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const stage = resolve(process.argv[2]);
const here = fileURLToPath(new URL(".", import.meta.url));
const read = (/** @type {string} */ name) => readFileSync(join(here, name), "utf8");

rmSync(stage, { recursive: true, force: true });
mkdirSync(join(stage, "licences"), { recursive: true });

const { metafile } = buildSync({
  absWorkingDir: here,
  entryPoints: ["src/extension.js"],
  outfile: join(stage, "extension.cjs"),
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
buildSync({
  absWorkingDir: here,
  entryPoints: ["src/screen/screen.js", "src/screen/screen.css"],
  outdir: stage,
  bundle: true,
});

// Each package that went into the bundle brings its licence.
const packageOf = (/** @type {string} */ file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
const bundled = new Set(Object.keys(metafile.inputs).flatMap((file) => packageOf(file) ?? []));
const notices = [...bundled].map((folder) => {
  const licence = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!licence) throw new Error(`${folder} has no licence`);
  return `${folder.split("node_modules/").at(-1)}\n\n${read(join(folder, licence))}`;
});
writeFileSync(join(stage, "licences/packages.txt"), notices.join("\n\n"));
writeFileSync(join(stage, "LICENSE.txt"), `${read("../../LICENSE-MIT")}\n${read("../../LICENSE-APACHE")}`);

// The version is Trap15's own, which is written down once.
const version = read("../../Cargo.toml").match(/^version = "(.*)"/m)?.[1];
const manifest = { ...JSON.parse(read("package.json")), version, files: ["**"] };
for (const key of ["type", "scripts", "dependencies", "devDependencies"]) delete manifest[key];
writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
for (const name of ["README.md", "languages"]) cpSync(join(here, name), join(stage, name), { recursive: true });
