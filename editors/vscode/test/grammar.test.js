// The packaged grammar, in the highlighter that VS Code uses.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");
const { manifest, read } = require("./unpacked");

const checkout = path.join(__dirname, "../../..");
const { path: file, scopeName } = manifest.contributes.grammars[0];
const registry = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(read(file), file),
});

/**
 * Each token's text and innermost scope.
 * @param {string} text
 */
async function highlight(text) {
  const grammar = await registry.loadGrammar(scopeName);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((token) => [
      line.slice(token.startIndex, token.endIndex).trim(),
      token.scopes.at(-1) ?? "",
    ]);
  });
}

test("each kind of token has its scope", async () => {
  for (const [text, token, scope] of [
    ["constraint názvy weight 2.5: NNP", "constraint", "storage.type"],
    ["constraint názvy weight 2.5: NNP", "názvy", "entity.name"],
    ["constraint názvy weight 2.5: NNP", "weight", "keyword"],
    ["constraint názvy weight 2.5: NNP", "2.5", "constant.numeric"],
    ["constraint názvy weight 2.5: NNP", "NNP", "variable.other.enummember"],
    ["data d = weight(d, 2)", "weight", "entity.name.function"],
    ["let x = word[-2..2]", "..", "keyword.operator"],
    ['let x = word == "#" # why', "# why", "comment"],
    ['let x = word == "a\\"#"', "#", "string.quoted"],
    ['let x = word matches /["#]\\// or last', '/["#]\\//', "string.regexp"],
    ['let x = "open\ninput a', "input", "storage.type"],
    ["let x = entity.first", "first", "variable.other.member"],
    ["let x = f(data: inner)", "data", "variable.parameter"],
    ["let x = f(data: inner)", "inner", "variable.other"],
  ]) {
    const found = (await highlight(text)).find(([piece]) => piece === token)?.[1];
    assert.ok(found?.startsWith(scope), `${token} in ${text} is ${found}`);
  }
});

test("every keyword of the language is highlighted", async () => {
  const words = [...fs.readFileSync(`${checkout}/grammar/Hint.g4`, "utf8").matchAll(/[A-Z]+ : '([a-z]+)'/g)];
  assert.ok(words.length > 40);
  for (const [, word] of words) {
    const [[, scope]] = await highlight(word === "structure" ? "structure(" : `${word} x`);
    assert.match(scope, /^(keyword|storage)\./, word);
  }
});

test("no word of the standard library or the specs is left plain or marked as wrong", async () => {
  for (const folder of ["stdlib", "specs"]) {
    for (const name of fs.readdirSync(`${checkout}/${folder}`).filter((name) => name.endsWith(".hint"))) {
      const tokens = await highlight(fs.readFileSync(`${checkout}/${folder}/${name}`, "utf8"));
      const missed = tokens.filter(
        ([text, scope]) => scope.startsWith("invalid") || (scope === scopeName && /\w/.test(text)),
      );
      assert.deepEqual(missed, [], name);
    }
  }
});
