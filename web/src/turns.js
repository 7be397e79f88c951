// Runs the module's background work in turns. `src/browser/turns.rs` is the other side.
//
// Where the browser can suspend WebAssembly (JSPI), a long turn stops for a moment in the middle of
// its work. The browser keeps its own stack meanwhile, but not the one in the module's memory, which
// other calls will use. So that part is copied out, and put back just before the turn goes on.

/** @typedef {{takeTurn: (number: number) => void, memory: WebAssembly.Memory, __stack_pointer: WebAssembly.Global}} Exports */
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
/** The stack is empty when a task begins, so every turn begins and resumes here. */
let stackTop = 0;

/** @param {object} exports Of the module, when it has just been instantiated. */
export function connectTurns(exports) {
  module = /** @type {Exports} */ (exports);
  stackTop = module.__stack_pointer.value;
  const suspendable = promising?.(module.takeTurn);
  takeTurn = suspendable ? (number) => suspendable(number).catch(reportError) : module.takeTurn;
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
  after(milliseconds, () => {
    // A call that ended in a trap has left its frames behind.
    module.__stack_pointer.value = stackTop;
    takeTurn(number);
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
