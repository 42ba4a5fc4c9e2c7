// `hint lsp`, as a real client sees it.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { test } = require("node:test");
const { Editor, offsetIn, positionIn } = require("./editor");
const { hint } = require("./scratch");

const tasks = `import "std/penn.hint"
import "std/spans.hint" as rules
import "std/references.hint" as references
alphabet Entity { PER, LOC, NN, first }
task pos: tags Pos
task entity: spans Entity
# Proper nouns are \`names\`, see [this](command:x) <b>.
constraint names: NNP implies inside entity
`;

/**
 * @param {string} text
 * @param {import("vscode-languageserver-protocol").Range} range
 */
const covered = (text, range) => text.slice(offsetIn(text, range.start), offsetIn(text, range.end));

test("diagnostics follow unsaved text, in UTF-16 positions", async (t) => {
  const editor = await Editor.start(t);
  for (const name of ["a.hint", "untitled:Untitled-1"]) {
    const text = `\uFEFF${tasks}constraint c: word == "😀é" implies NPP\n`.replaceAll("\n", "\r\n");
    await editor.type(name, text);
    const [mistake, ...others] = await editor.diagnostics(name);
    assert.deepEqual([mistake.code, mistake.severity, others], ["unknown-label", 1, []]);
    assert.equal(covered(text, mistake.range), "NPP");
    await editor.type(name, text.replace("NPP", "NNP"));
    assert.deepEqual(await editor.diagnostics(name), []);
  }
});

test("an open import counts as it is typed, and again as it is saved once it is closed", async (t) => {
  const editor = await Editor.start(t, { "lib/b.hint": "let edge = first\n" });
  await editor.type("a.hint", 'import "lib/../lib/b.hint"\nlet x = edge\n');
  assert.deepEqual(await editor.diagnostics("a.hint"), []);
  await editor.type("lib/b.hint", "let rim = first\n");
  assert.match((await editor.diagnostics("a.hint"))[0].message, /nothing is called edge/);
  await editor.close("lib/b.hint");
  assert.deepEqual(await editor.diagnostics("a.hint"), []);
});

test("a mistake in an import shows in that file until nothing imports it", async (t) => {
  const editor = await Editor.start(t, { "b.hint": "\uFEFF\r\nlet edge = frist\r\n" });
  await editor.type("a.hint", 'import "b.hint"\n');
  assert.deepEqual((await editor.diagnostics("b.hint"))[0].range.start, { line: 1, character: 11 });
  await editor.type("a.hint", "");
  assert.deepEqual(await editor.diagnostics("b.hint"), []);
});

test("completion offers what may stand at the cursor of an unfinished line", async (t) => {
  const editor = await Editor.start(t);
  /** @type {[string, string[], string[]][]} */
  const cases = [
    [
      "constraint c: ‸",
      ["PER", "NNP", "names", "inside", "lower", "pos.NN", "entity.first", 'pos."PRP$"'],
      ["NN"],
    ],
    ["constraint c: entity.‸", ["PER", "LOC"], ["NNP", "names"]],
    ["constraint c: pos.{NNP, N‸", ["NNS", '"PRP$"'], ["PER"]],
    ["constraint c: rules.on‸", ["once", "covering"], ["names"]],
    ["constraint c: rules.requires(‸", ["spans:", "other:", "PER"], []],
    ["let r = references.cora(entity).‸", ["years"], ["cora"]],
    ["constraints r = references.rules(entity) { soft ‸ }", ["years"], []],
    ["constraint c(cue): forall t in labels(entity): ‸", ["cue", "t"], []],
    ["experiment e {\n  vary n in [1]\n  system s = supervised(entity, ‸\n}", ["n", "learner:"], []],
    ["experiment e { vary n in [1] }\nlet x = ‸", ["names"], ["n"]],
    ['import "std/‸"', ["std/ud.hint"], ["names"]],
    ["# entity.‸", [], ["PER"]],
    ['let x = "entity.‸"', [], ["PER"]],
  ];
  for (const [line, wanted, unwanted] of cases) {
    /** @type {{label: string}[]} */
    const items = await editor.ask("completion", tasks + line);
    const offered = (/** @type {string} */ label) => items.some((item) => item.label === label);
    assert.deepEqual([wanted.filter(offered), unwanted.filter(offered)], [wanted, []], line);
  }
  const marked = `${tasks}let x = word == "😀" and entity.PE‸`;
  assert.equal(covered(marked, (await editor.ask("completion", marked))[0].textEdit.range), "PE");
});

test("hover gives a declaration and its comment, which stays text", async (t) => {
  const editor = await Editor.start(t);
  const hover = async (/** @type {string} */ line) =>
    (await editor.ask("hover", tasks + line))?.contents.value;
  assert.equal(
    await hover("let x = [na‸mes]"),
    "```hint\nconstraint names: NNP implies inside entity\n```\n\n" +
      "Proper nouns are `names`, see \\[this\\](command:x) \\<b\\>.",
  );
  assert.match(await hover("constraint c: rules.on‸ce(PER)"), /There is at most one such span/);
  assert.match(
    await hover("constraints r = references.cora(entity)\nlet y = r.ye‸ars"),
    /A year is the date/,
  );
  assert.match(await hover("let x = P‸ER"), /PER is a label of\s+```hint\nalphabet Entity/);
  assert.match(await hover("let x = suf‸fix(word, 2)"), /suffix\(\w+, \w+\)/);
  assert.equal(await hover("let x = 1‸2"), undefined);
});

test("definitions are found across imports, in the standard library too", async (t) => {
  const editor = await Editor.start(t, {
    "lib/b.hint": 'import "c.hint"\n',
    "lib/c.hint": '\uFEFF# 😀\r\nlet s = "😀" let edge = first\r\n',
  });
  for (const [line, file, name] of [
    ['import "lib/b.hint"\nlet x = ed‸ge', "lib/c.hint", "edge"],
    ['import "lib/b.h‸int"', "lib/b.hint", ""],
    ["let x = NNP‸", "std/penn.hint", "NNP"],
    ["let x = rules.‸once(PER)", "std/spans.hint", "once"],
    ["let x = rules.requires(PER, oth‸er: LOC)", "std/spans.hint", "other"],
  ]) {
    const { uri, range } = await editor.ask("definition", tasks + line);
    assert.ok(uri.endsWith(file), uri);
    assert.equal(covered(fs.readFileSync(new URL(uri), "utf8"), range), name);
  }
  const inner = await editor.ask("definition", "let n = 1\nlet f(n) = ‸n");
  assert.deepEqual([inner.uri, inner.range.start], [editor.uri("a.hint"), positionIn("\nlet f(‸")]);
  assert.equal(await editor.ask("definition", "let a = a.b.c\nlet x = a.‸b"), null);
});

test("formatting gives what hint fmt does, and leaves broken text alone", async (t) => {
  const editor = await Editor.start(t);
  for (const text of ['input a\r\nlet x=["😀",2] #c\r\ninput b\r\n', "let  é=1", "\n\ninput a\n\n\n", "\n"]) {
    const [{ range, newText }] = await editor.ask("formatting", text);
    const edited =
      text.slice(0, offsetIn(text, range.start)) + newText + text.slice(offsetIn(text, range.end));
    assert.equal(edited, spawnSync(hint, ["fmt", "-"], { input: text, encoding: "utf8" }).stdout);
  }
  assert.deepEqual(await editor.ask("formatting", "let  x = ("), []);
});

test("every question has an answer at every place of a spec that is being typed", async (t) => {
  const editor = await Editor.start(t);
  const spec =
    'task t: tags\nconstraints r(a: 1) {\n  constraint é: t.{A} or exists [a]\n}\naccept r().é { t: "😀" }';
  const characters = [...spec];
  for (let at = 0; at <= characters.length; at++) {
    const before = `${characters.slice(0, at).join("")}‸`;
    for (const text of [before, before + characters.slice(at).join("")]) {
      assert.ok(Array.isArray(await editor.ask("completion", text)));
      await editor.ask("hover", text);
      await editor.ask("definition", text);
    }
  }
});

test("wrong requests are refused, and the session goes on", async (t) => {
  const editor = await Editor.start(t);
  await assert.rejects(editor.client.sendRequest("textDocument/rename", {}), { code: -32601 });
  await assert.rejects(editor.client.sendRequest("textDocument/hover", { position: 1 }), { code: -32602 });
  await editor.client.sendNotification("textDocument/didOpen", { textDocument: 1 });
  editor.server.stdin.write("Content-Length: 3\r\n\r\n{{{");
  assert.match((await editor.ask("hover", "input ‸a")).contents.value, /input a/);

  const early = new Editor({});
  await assert.rejects(early.client.sendRequest("shutdown"), { code: -32002 });
  assert.equal(await early.leave(), 1);
});
