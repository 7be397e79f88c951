// The rest of what the player's module asks of the page, and the player's keys and mouse.

import { Game } from "../generated/player.js";
import { Page, element } from "./page.js";

/** Under twice the size, pixels of unequal widths show more than blur does. */
const SHARP_FROM_SCALE = 2;

/** @extends {Page<Game>} */
export class GamePage extends Page {
  #isFrameDue = false;
  #pixelAspect = 1;
  #context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));

  /** @param {object} exports */
  constructor(exports) {
    super(Game, exports);
    const { app, canvas } = this;
    addEventListener("keydown", (event) => this.#key(event));
    addEventListener("keyup", (event) => this.#key(event));
    addEventListener("paste", (event) => app.typeText(event.clipboardData?.getData("text") ?? ""));
    addEventListener("blur", () => app.releaseKeys());
    canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = (event) => this.#point(event);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#point(event);
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    new ResizeObserver(() => this.#fit()).observe(element("stage"));

    element("play-again").onclick = () => app.playAgain();
    element("full-screen").hidden = !document.fullscreenEnabled;
    element("full-screen").onclick = () => this.setFullScreen(!this.isFullScreen());
  }

  requestFrame() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.app.draw();
    });
  }

  /** @param {Uint8Array<ArrayBuffer>} rgba @param {number} width @param {number} pixelAspect */
  showPicture({ buffer, byteOffset, length }, width, pixelAspect) {
    const [{ canvas }, picture] = [this, new ImageData(new Uint8ClampedArray(buffer, byteOffset, length), width)];
    if (canvas.width !== width || canvas.height !== picture.height || this.#pixelAspect !== pixelAspect) {
      [canvas.width, canvas.height, this.#pixelAspect] = [width, picture.height, pixelAspect];
      this.#fit();
    }
    this.#context.putImageData(picture, 0, 0);
  }

  /** @param {string | undefined} text */
  showEnding(text) {
    if (element("ending").hidden !== !text) element("ending").hidden = !text;
    if (text) element("ending-text").textContent = text;
  }

  #fit() {
    const [stage, { height, style }] = [element("stage"), this.canvas];
    const width = this.canvas.width * this.#pixelAspect;
    const scale = Math.min(stage.clientWidth / width, stage.clientHeight / height);
    [style.width, style.height] = [`${width * scale}px`, `${height * scale}px`];
    style.imageRendering = scale * devicePixelRatio >= SHARP_FROM_SCALE ? "pixelated" : "auto";
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [{ key, code, ctrlKey, altKey, metaKey }, isDown] = [event, event.type === "keydown"];
    // Once the game is over, the keys reach the button that starts it again.
    if (isDown && (metaKey || !element("ending").hidden)) return;
    if (isDown && ctrlKey && key === "v") return;
    if (isDown && altKey && key === "Enter") return this.setFullScreen(!this.isFullScreen());
    this.app.key(key, code, isDown, ctrlKey, altKey);
    if (ctrlKey) return;
    event.preventDefault();
    if (isDown && [...key].length === 1) this.app.typeText(key);
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY, buttons }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    this.app.point(Math.floor(x * this.canvas.width), Math.floor(y * this.canvas.height), buttons);
  }
}
