// Packed pages, gamepads, full screen and other keyboards.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { beginAndHear, openBullseye, openTally, pressUntilTally } from "./actions.js";
import {
  ROOT, drawn, fileHolds, newUser, press, scratch, shutDown, titled, trap15, type, until, visit,
} from "./site.js";

after(shutDown);

/** @param {import("playwright-core").BrowserContext} user @param {string} example */
function playPacked(user, example) {
  trap15(["pack", join(ROOT, "examples", example), "-o", "game.html"]);
  return visit(user, pathToFileURL(join(scratch, "game.html")).href);
}

test("a packed page plays from a file, by touch", async (t) => {
  const phone = await newUser(t, { hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });
  const page = await playPacked(phone, "bullseye/bullseye.X68");
  await beginAndHear(page, () => page.locator("#start").tap());
  assert.match(String(await page.locator("#licences pre").textContent()), /Permission is hereby granted/);
});

test("a packed page takes keys, on the Amiga and on the C64", async (t) => {
  const user = await newUser(t);
  const amiga = await playPacked(user, "bullseye/bullseye-amiga.s");
  await beginAndHear(amiga, () => amiga.keyboard.press("Enter", { delay: 100 }));
  await amiga.close();

  const c64 = await playPacked(user, "c64/joystick/joystick.a");
  const saucerPlace = () =>
    c64.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const picture = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      const yellow = 0xff71f1ed;
      return picture ? new Uint32Array(picture.data.buffer).indexOf(yellow) + 1 : 0;
    });
  const before = await until("the saucer is shown", saucerPlace);
  await c64.keyboard.down("ArrowDown");
  await until("the saucer moves", async () => (await saucerPlace()) > before);
});

test("a gamepad starts a game", async (t) => {
  const page = await openBullseye(await newUser(t));
  await press(page, "F9");
  await page.evaluate(`{
    window.pad = { index: 0, axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
    navigator.getGamepads = () => [pad, null];
    dispatchEvent(new Event("gamepadconnected"));
  }`);
  await beginAndHear(page, () => page.evaluate("pad.buttons[9].pressed = !pad.buttons[9].pressed"));
});

test("full screen can be left by the browser's own means, and entered again", async (t) => {
  const page = await openTally(await newUser(t));
  await press(page, "F9");
  await pressUntilTally(page, /A$/);
  for (let time = 0; time < 2; time++) {
    await press(page, "Alt+Enter");
    await until("the screen is full", () => page.evaluate("document.fullscreenElement !== null"));
    await drawn(page);
    await page.evaluate("document.exitFullscreen()");
    await drawn(page);
  }
});

test("AltGr, dead keys and a Cyrillic layout work", async (t) => {
  const user = await newUser(t);
  const page = await openTally(user);
  const keyboard = await user.newCDPSession(page);
  const [ALT, CONTROL] = [1, 2];
  /** @param {string} code @param {string} key @param {number} modifiers @param {string} [text] */
  const strike = async (code, key, modifiers, text) => {
    // A real keyboard always gives the key's number, and egui ignores a key without one.
    const stroke = { code, key, modifiers, windowsVirtualKeyCode: code.charCodeAt(code.length - 1) };
    await keyboard.send("Input.dispatchKeyEvent", { type: "keyDown", ...stroke, text });
    await keyboard.send("Input.dispatchKeyEvent", { type: "keyUp", ...stroke });
    await drawn(page);
  };
  await press(page, "Control+Home");
  await type(page, "* ");
  // Ctrl+Alt+E would close the file.
  await strike("KeyE", "€", CONTROL | ALT, "€");
  await strike("Digit3", "#", CONTROL | ALT, "#");
  await keyboard.send("Input.imeSetComposition", { text: "^", selectionStart: 1, selectionEnd: 1 });
  await drawn(page);
  await type(page, "ê");
  await strike("KeyS", "ы", 0, "ы");
  await fileHolds(page, "tally.X68", "* €#êыLETTER");
  await strike("KeyS", "ы", CONTROL);
  await titled(page, "tally – Trap15");
});
