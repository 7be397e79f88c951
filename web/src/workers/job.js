// What the page asks of a worker.

/** @typedef {{files: [string, unknown][], main?: string, input: string, frames?: number}} Program */
/** @typedef {{files: [string, unknown][], script: string}} Checks */
/** @typedef {{script: Uint8Array} | {program: Program} | {checks: Checks}} Job */

export {};
