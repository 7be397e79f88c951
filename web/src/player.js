// Starts a packed game, whose page holds the module and the game as text.

import { decompress } from "brotli/decompress";

import init from "../generated/player.js";
import { fromBase64 } from "./files.js";
import { GamePage } from "./game-page.js";
import { element, showFailureToStart, showNotice } from "./page.js";
import { connectTouchControls } from "./touch.js";

async function start() {
  const module = decompress(fromBase64(element("module").textContent));
  const page = new GamePage(await init({ module_or_path: module }));
  // For the game's scores. Games on one site do not share them.
  await page.useStorage(`trap15 game ${location.pathname}`, () => {});
  page.app.start(element("game").textContent);
  connectTouchControls(page.gamepads);
  showNotice();
  page.canvas.focus();
}

start().catch((error) => showFailureToStart(error, "WebAssembly"));
