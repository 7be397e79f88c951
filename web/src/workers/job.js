// What the page asks of a worker.

/** @typedef {{files: [string, unknown][], main?: string, input: string, frames?: number}} Program */
/** @typedef {{script: Uint8Array} | {program: Program}} Job */

export {};
