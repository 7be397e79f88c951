// Plays chunks of sound end to end, each starting on the sample after the one before.

/** Sound gathered before playing starts, to ride out uneven frames. */
const LEAD_SECONDS = 0.07;
/** Sound beyond this backlog, as from a run faster than real time, is dropped. */
const LONGEST_BACKLOG_SECONDS = 0.25;

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  /** In samples of the context's clock. */
  #end = 0;

  constructor() {
    // Browsers hold sound back until the user does something.
    for (const type of ["pointerup", "keydown"]) {
      addEventListener(type, () => void this.#context?.resume(), true);
    }
  }

  /** @param {Int16Array} samples Left and right in turn. @param {number} sampleRate */
  play(samples, sampleRate) {
    const length = samples.length / 2;
    if (length === 0 || (!this.#context && samples.every((sample) => sample === 0))) return;
    const context = (this.#context ??= new AudioContext({ sampleRate }));
    const now = context.currentTime * sampleRate;
    if (context.state !== "running" || this.#end - now > LONGEST_BACKLOG_SECONDS * sampleRate) return;
    if (this.#end <= now) this.#end = Math.round(now + LEAD_SECONDS * sampleRate);

    const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate });
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let index = 0; index < length; index++) channel[index] = samples[2 * index + side] / 32768;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / sampleRate);
    this.#end += length;
  }

  /** Lets go of the device, once what is queued has been heard. */
  close() {
    const context = this.#context;
    [this.#context, this.#end] = [undefined, 0];
    setTimeout(() => void context?.close(), 2 * LONGEST_BACKLOG_SECONDS * 1000);
  }
}
