// The grammars, under the engine that VS Code colours with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (/** @type {string} */ path) => readFileSync(new URL(`../${path}`, import.meta.url));

await oniguruma.loadWASM(read("node_modules/vscode-oniguruma/release/onig.wasm"));
/** @type {{ scopeName: string, path: string }[]} */
const grammars = JSON.parse(String(read("package.json"))).contributes.grammars;
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  async loadGrammar(scope) {
    const found = grammars.find(({ scopeName }) => scopeName === scope);
    return found && JSON.parse(String(read(found.path)));
  },
});

for (const [grammar, line, expected] of [
  ["motorola", "loop move.w #$1F,d0 ; go", "loop=function move.w=control $1F=numeric d0=register ; go=line"],
  ["motorola", "  .next: dc.b 'a;b',2*3", ".next=function dc.b=control 'a;b'=single 2=numeric 3=numeric"],
  ["motorola", "  done:", "done=function"],
  ["motorola", "* move d0", "* move d0=line"],
  ["acme", "* = $0801 ; start", "$0801=numeric ; start=line"],
  ["acme", 'text !scr "a;b"', 'text=function !scr=preprocessor "a;b"=double'],
  ["kick", "loop: lda table,x; rts /* a */", "loop:=function lda=control x=register rts=control /*=block a=block */=block"],
  ["kick", ".var n = list.size() // two", ".var=preprocessor // two=line"],
]) {
  test(`${grammar}: ${line}`, async () => {
    const tokens = (await registry.loadGrammar(`source.trap15.${grammar}`))?.tokenizeLine(line, null).tokens ?? [];
    const coloured = tokens.filter(({ scopes }) => scopes.length > 1);
    const words = coloured.map(
      ({ startIndex, endIndex, scopes }) => `${line.slice(startIndex, endIndex).trim()}=${scopes[1].split(".").at(-1)}`,
    );
    assert.equal(words.join(" "), expected);
  });
}
