// Runs the module's background work in turns. `src/browser/turns.rs` is the other side.
//
// Where the browser can suspend WebAssembly (JSPI), a long turn stops for a moment in the middle of
// its work. The browser keeps its own stack meanwhile, but not the one in the module's memory, which
// other calls will use. So that part is copied out, and put back just before the turn goes on.

/**
 * @typedef {object} Exports
 * @property {(number: number) => void} takeTurn
 * @property {() => void} abandonTurn
 * @property {WebAssembly.Memory} memory
 * @property {WebAssembly.Global} __stack_pointer
 */
/**
 * @typedef {object} Jspi
 * @property {new (wait: () => Promise<void>) => object} [Suspending]
 * @property {(work: Exports["takeTurn"]) => (number: number) => Promise<void>} [promising]
 */

const { Suspending, promising } = /** @type {Jspi} */ (WebAssembly);

/** @type {Exports} */
let module;
/** @type {(number: number) => unknown} */
let takeTurn;
/** @type {(error: unknown) => void} */
let reportFailure;
/** The stack is empty when a task begins, so every turn begins and resumes here. */
let stackTop = 0;

/**
 * @param {object} exports Of the module, while none of its code is running.
 * @param {(error: unknown) => void} onFailure Takes what has ended a turn early.
 */
export function connectTurns(exports, onFailure) {
  module = /** @type {Exports} */ (exports);
  stackTop = module.__stack_pointer.value;
  takeTurn = promising?.(module.takeTurn) ?? module.takeTurn;
  reportFailure = onFailure;
}

/** @type {(() => void)[]} */
const dueNow = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => dueNow.shift()?.();

/** A timer waits 4 ms at least, which would leave a third of the time unused. @param {number} milliseconds @param {() => void} task */
function after(milliseconds, task) {
  if (milliseconds > 0) setTimeout(task, milliseconds);
  else port2.postMessage(dueNow.push(task));
}

/** @param {number} number @param {number} milliseconds */
export function schedule(number, milliseconds) {
  after(milliseconds, async () => {
    try {
      await takeTurn(number);
    } catch (error) {
      // A trap leaves its frames behind.
      module.__stack_pointer.value = stackTop;
      module.abandonTurn();
      reportFailure(error);
    }
  });
}

export const suspend = Suspending ? new Suspending(letOthersRun) : () => {};

/** @returns {Promise<void>} */
function letOthersRun() {
  const bottom = module.__stack_pointer.value;
  const frames = new Uint8Array(module.memory.buffer).slice(bottom, stackTop);
  module.__stack_pointer.value = stackTop;
  return new Promise((resume) =>
    after(0, () => {
      new Uint8Array(module.memory.buffer).set(frames, bottom);
      module.__stack_pointer.value = bottom;
      resume();
    }),
  );
}
