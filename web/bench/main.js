// Measures the built site in Chromium against its targets: npm run bench [ROW]...

import { shutDown } from "../tests/site.js";
import { amiga, c64, m68000 } from "./machines.js";
import { asNewUser } from "./measure.js";
import { blocking, frame, memory, size, sound } from "./page.js";

const ROWS = { 68000: m68000, c64, amiga, frame, sound, blocking, size, memory };

try {
  const wanted = process.argv.slice(2);
  const unknown = wanted.find((name) => !(name in ROWS));
  if (unknown) throw new Error(`no row ${unknown}; there are ${Object.keys(ROWS).join(", ")}`);
  console.log("| Work | Result | Target | Met |\n|---|---|---|---|");
  for (const [name, row] of Object.entries(ROWS)) {
    if (wanted.length === 0 || wanted.includes(name)) await asNewUser(row);
  }
} finally {
  await shutDown();
}
