// Starts a packed game, whose page holds the module and the game as text.

import init from "../generated/trap15.js";
import { fromBase64 } from "./files.js";
import { Page, element, showFailureToStart, showNotice } from "./page.js";
import { connectTouchControls } from "./touch.js";

async function start() {
  const packed = new Blob([fromBase64(element("module").textContent)]);
  const unpacked = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(unpacked).arrayBuffer() });
  const page = new Page();
  // For the game's scores. Games on one site do not share them.
  await page.useStorage(`trap15 game ${location.pathname}`, () => {});
  await page.app.startGame(page.canvas, element("game").textContent);
  connectTouchControls(page.gamepads);
  showNotice();
  page.canvas.focus();
}

start().catch(showFailureToStart);
