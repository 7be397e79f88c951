// Tells which tabs of the site are open: each holds a lock of its name for as long as it lives.

export class Tabs {
  own = Array.from(crypto.getRandomValues(new Uint32Array(3)), (it) => it.toString(36)).join("");
  #open = new Set([this.own]);

  /** Without locks, as on plain HTTP, every other tab counts as closed. */
  async refresh() {
    const locks = await navigator.locks?.query().catch(() => undefined);
    this.#open = new Set([this.own, ...(locks?.held ?? []).map((lock) => lock.name ?? "")]);
  }

  async join() {
    navigator.locks?.request(this.own, () => new Promise(() => {})).catch(console.warn);
    // A tab may have opened or closed only while this one was not in front.
    addEventListener("focus", () => void this.refresh(), true);
    await this.refresh();
  }

  /** @param {string} name */
  isOpen(name) {
    return this.#open.has(name);
  }
}
