// Reports the gamepads, which a page has to poll.

/**
 * A reading is the stick and then the D-pad, each across and down, and then fire and Start.
 * @typedef {(pad: number, reading?: Float32Array) => void} Report
 */

const POLL_MILLISECONDS = 8;
// The buttons of the standard layout.
const FIRE = [0, 1, 2, 3, 4, 5, 6, 7];
const [START, UP, DOWN, LEFT, RIGHT] = [9, 12, 13, 14, 15];

export class Gamepads {
  /** @type {Report} */
  report = () => {};
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;

  constructor() {
    addEventListener("gamepadconnected", () => {
      this.#timer ??= setInterval(() => this.#poll(), POLL_MILLISECONDS);
    });
    addEventListener("gamepaddisconnected", (event) => this.report(event.gamepad.index));
  }

  #poll() {
    const pads = navigator.getGamepads().filter((pad) => pad !== null);
    for (const { index, axes, buttons } of pads) {
      const held = (/** @type {number} */ button) => Number(buttons[button]?.pressed ?? false);
      const dPad = [held(RIGHT) - held(LEFT), held(DOWN) - held(UP)];
      const reading = [axes[0] ?? 0, axes[1] ?? 0, ...dPad, Number(FIRE.some(held)), held(START)];
      this.report(index, Float32Array.from(reading));
    }
    if (pads.length === 0) this.#timer = void clearInterval(this.#timer);
  }
}
