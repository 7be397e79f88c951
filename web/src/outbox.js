// Changes on their way to somewhere slow that may refuse them.

import { messageOf } from "./files.js";

/** @import { Change, Content } from "./files.js" */

const RETRY_MILLISECONDS = 2000;

export class Outbox {
  /** Each change stays here until it has been written. @type {Map<string, Content>} */
  waiting = new Map();
  /** Why the latest write failed. @type {string | undefined} */
  problem;
  #isBusy = false;

  /**
   * @param {(changes: Change[]) => Promise<void>} write
   * @param {() => void} onProblemChange
   */
  constructor(write, onProblemChange) {
    this.write = write;
    this.onProblemChange = onProblemChange;
  }

  /** @param {Change[]} changes */
  add(changes) {
    for (const [path, content] of changes) this.waiting.set(path, content);
    if (!this.#isBusy) void this.#drain();
  }

  async #drain() {
    this.#isBusy = true;
    while (this.waiting.size > 0) {
      const [batch, before] = [[...this.waiting], this.problem];
      this.problem = await this.write(batch).then(() => undefined, messageOf);
      if (this.problem !== before) this.onProblemChange();
      if (this.problem) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
        continue;
      }
      for (const [path, content] of batch) {
        if (this.waiting.get(path) === content) this.waiting.delete(path);
      }
    }
    this.#isBusy = false;
  }
}
