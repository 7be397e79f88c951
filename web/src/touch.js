// A packed game's controls on a touch screen, which act as one more gamepad.

import { element } from "./page.js";

/** @import { Gamepads } from "./gamepads.js" */

/** No real pad has this number. */
const PAD = 1000;
/** How far from its middle the D-pad begins, as a share of its width. */
const DEAD_ZONE = 0.14;

/** @param {Gamepads} gamepads */
export function connectTouchControls(gamepads) {
  const reading = new Float32Array(6);
  /** @param {string} id @param {number} index @param {(x: number, y: number) => number[]} read */
  const connect = (id, index, read) => {
    const control = element(id);
    /** @param {PointerEvent} event */
    const update = (event) => {
      const { left, top, width, height } = control.getBoundingClientRect();
      const values = read((event.clientX - left) / width - 0.5, (event.clientY - top) / height - 0.5);
      reading.set(event.buttons === 0 ? values.fill(0) : values, index);
      gamepads.report(PAD, reading);
    };
    control.onpointerdown = control.onpointermove = update;
    control.onpointerup = control.onpointercancel = update;
    // The screen must keep the focus.
    control.addEventListener("touchstart", (event) => event.preventDefault());
  };
  const way = (/** @type {number} */ offset) => (Math.abs(offset) < DEAD_ZONE ? 0 : Math.sign(offset));
  connect("d-pad", 2, (x, y) => [way(x), way(y)]);
  connect("fire", 4, () => [1]);
  connect("start", 5, () => [1]);
}
