// Does one job with the module, away from the page's thread.

import init, { runChecks, runProgram, runScript } from "../../generated/trap15.js";

/** @param {MessageEvent<{module: WebAssembly.Module, job: import("./job.js").Job}>} event */
onmessage = async ({ data: { module, job } }) => {
  try {
    await init({ module_or_path: module });
    if ("script" in job) return postMessage({ result: runScript(job.script) });
    if ("checks" in job) return postMessage({ result: runChecks(job.checks.files, job.checks.script) });
    const { files, main, input, frames } = job.program;
    postMessage({ result: runProgram(files, main, input, frames) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
