// The page of the screen panel: draws the adapter's pictures, and sends it the user's input.

import { keyEvents } from "./keys.js";
import { playSound, wakeSound } from "./sound.js";

/** @typedef {{ width: number, height: number, pixelAspect: number, top: number, png: string,
 *   hasJoysticks: boolean }} Picture */

const MOUSE_BUTTONS = ["Left", "Middle", "Right"];

const editor = acquireVsCodeApi();
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const status = /** @type {HTMLElement} */ (document.querySelector("span"));
const joystick = /** @type {HTMLSelectElement} */ (document.querySelector("select"));

/** The latest of the adapter's events that say what the program is doing. */
let state = "continued";
/** Each picture has only the rows that changed, so they are drawn in order. */
let drawing = Promise.resolve();

/** @param {string} command @param {object} parameters */
const request = (command, parameters) => editor.postMessage({ command, parameters });
/** @param {unknown[]} events */
const give = (...events) => request("trap15/input", { events });
/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** @param {Picture} picture */
async function draw({ width, height, pixelAspect, top, png, hasJoysticks }) {
  const rows = await createImageBitmap(new Blob([bytesOf(png)]));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.setProperty("--shape", String((width * pixelAspect) / height));
  // Under twice the size, pixels of unequal widths show more than blur does.
  canvas.classList.toggle("sharp", canvas.clientHeight * devicePixelRatio >= 2 * height);
  canvas.getContext("2d")?.drawImage(rows, 0, top);
  rows.close();
  joystick.hidden = !hasJoysticks;
}

function showState() {
  const isLive = state === "continued" && document.hasFocus();
  canvas.classList.toggle("live", isLive);
  if (state === "terminated") status.textContent = "The run has ended.";
  else if (state === "stopped") status.textContent = "Right-click a pixel to find what drew it.";
  else if (isLive) status.textContent = "Keys go to the program. F6 pauses.";
  else status.textContent = "Click the picture to give the program the keys.";
}

/** @param {MouseEvent} event */
const pixelAt = ({ offsetX, offsetY }) => ({
  x: Math.floor((offsetX * canvas.width) / canvas.clientWidth),
  y: Math.floor((offsetY * canvas.height) / canvas.clientHeight),
});

/** @param {PointerEvent} event @param {boolean} down */
function followButton(event, down) {
  const button = MOUSE_BUTTONS[event.button];
  if (down) canvas.setPointerCapture(event.pointerId);
  if (button) give({ MouseMove: pixelAt(event) }, { MouseButton: { button, down } });
}

/** @param {KeyboardEvent} event */
function followKey(event) {
  const events = keyEvents(event, joystick.hidden ? "" : joystick.value);
  if (events.length === 0) return;
  event.preventDefault();
  event.stopPropagation();
  give(...events);
}

addEventListener("message", ({ data: { event, body } }) => {
  if (event === "trap15/picture") {
    // Asking only when the page is next painted keeps a hidden panel from costing anything.
    requestAnimationFrame(() => request("trap15/nextPicture", {}));
    drawing = drawing.then(() => draw(body)).catch(console.error);
  } else if (event === "trap15/sound") {
    playSound(new Int16Array(bytesOf(body.samples).buffer), body.rate);
  } else {
    state = event;
    showState();
  }
});
addEventListener("focus", () => {
  canvas.focus();
  showState();
});
addEventListener("blur", () => {
  give("ReleaseAll");
  showState();
});
addEventListener("pointerdown", wakeSound);
canvas.addEventListener("keydown", wakeSound);
canvas.addEventListener("keydown", followKey);
canvas.addEventListener("keyup", followKey);
canvas.addEventListener("pointermove", (event) => give({ MouseMove: pixelAt(event) }));
canvas.addEventListener("pointerdown", (event) => followButton(event, true));
canvas.addEventListener("pointerup", (event) => followButton(event, false));
canvas.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  if (state === "stopped") request("trap15/lastDraw", pixelAt(event));
});
joystick.addEventListener("change", () => canvas.focus());

if (document.hasFocus()) canvas.focus();
showState();
request("trap15/nextPicture", { whole: true });
