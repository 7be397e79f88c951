import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["generated"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["src/*.js", "tests/*.js", "bench/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["src/workers/*.js"], languageOptions: { globals: globals.worker } },
  { files: ["*.js", "tests/*.js", "bench/*.js"], languageOptions: { globals: globals.node } },
];
