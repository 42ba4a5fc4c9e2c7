// The packaged extension, run against a stand-in for VS Code's API and the real server.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { test } = require("node:test");
const { findProgram } = require("../src/program");
const { hint, scratch } = require("./scratch");
const { manifest, names, read, root } = require("./unpacked");

/**
 * An object with these members, and for any other something that can be called, extended and disposed of.
 * @param {object} members
 * @returns {any}
 */
function standIn(members = {}) {
  return new Proxy(function () {}, {
    get(target, key) {
      if (Object.hasOwn(members, key)) return Reflect.get(members, key);
      if (key === Symbol.iterator) return () => [].values();
      if (key === Symbol.toPrimitive) return () => "";
      return key === "then" ? undefined : key === "prototype" ? target.prototype : standIn();
    },
    apply: () => standIn(),
    construct: (target, _, subclass) =>
      subclass.prototype === target.prototype ? standIn() : Object.create(subclass.prototype),
  });
}

/**
 * @param {boolean} isTrusted
 * @param {{globalValue?: string, workspaceValue?: string}} setting
 */
function load(isTrusted, setting) {
  /** @type {{errors: string[], hovers: number, grantTrust: () => Promise<void>}} */
  const seen = { errors: [], hovers: 0, grantTrust: async () => {} };
  const workspace = {
    isTrusted,
    workspaceFolders: undefined,
    rootPath: undefined,
    getConfiguration: () => ({
      inspect: () => setting,
      get: (/** @type {string} */ key, /** @type {unknown} */ usual) =>
        key === "path" ? setting.workspaceValue : usual,
    }),
    onDidGrantWorkspaceTrust(/** @type {() => Promise<void>} */ listener) {
      seen.grantTrust = () => ((workspace.isTrusted = true), listener());
    },
  };
  const vscode = standIn({
    version: "1.82.0",
    env: { appName: "test", language: "en" },
    workspace: standIn(workspace),
    window: standIn({ showErrorMessage: async (/** @type {string} */ text) => void seen.errors.push(text) }),
    languages: standIn({ registerHoverProvider: () => (seen.hovers++, standIn()) }),
  });
  const fromPackage = createRequire(path.join(root, manifest.main));
  /** @type {{exports: any}} */
  const module = { exports: {} };
  const resolve = (/** @type {string} */ name) => (name === "vscode" ? vscode : fromPackage(name));
  new Function("module", "exports", "require", read(manifest.main))(module, module.exports, resolve);
  return { extension: module.exports, seen };
}

/** A program that leaves a mark if it is run. */
function trap() {
  const folder = scratch({ hint: '#!/bin/sh\ntouch "$0.ran"\n' });
  fs.chmodSync(`${folder}/hint`, 0o755);
  return { folder, program: `${folder}/hint`, ran: () => fs.existsSync(`${folder}/hint.ran`) };
}

test("the package has what its manifest names, its licences and nothing else", () => {
  const { languages, grammars } = manifest.contributes;
  const named = [manifest.main, languages[0].configuration, grammars[0].path];
  const wanted = [...named, "package.json", "README.md", "dist/LICENSE.txt", "dist/NOTICES.txt"];
  assert.deepEqual(
    names.filter((name) => name.startsWith("extension/")).sort(),
    wanted.map((name) => path.join("extension", name)).sort(),
  );
  assert.equal(JSON.parse(read(languages[0].configuration)).comments.lineComment, "#");
  assert.match(read("dist/NOTICES.txt"), /vscode-languageclient/);
  assert.equal(execFileSync(hint, ["--version"], { encoding: "utf8" }), `hint ${manifest.version}\n`);
});

test("it starts the user's program once the workspace is trusted, and never the workspace's", async () => {
  assert.equal(manifest.contributes.configuration.properties["hint.path"].scope, "machine");
  const planted = trap();
  const { extension, seen } = load(false, { globalValue: hint, workspaceValue: planted.program });
  await extension.activate({ subscriptions: [] });
  assert.equal(seen.hovers, 0);
  await seen.grantTrust();
  await extension.deactivate();
  assert.deepEqual([seen.errors, seen.hovers, planted.ran()], [[], 1, false]);
});

test("a program that is not there is reported with the setting to change", async () => {
  const { extension, seen } = load(true, { globalValue: `${scratch({})}/hint` });
  await extension.activate({ subscriptions: [] });
  assert.match(seen.errors.join(), /not found.*hint\.path/);
});

test("the program is never looked for in the working folder", (t) => {
  const planted = trap();
  const before = process.cwd();
  t.after(() => process.chdir(before));
  process.chdir(planted.folder);
  assert.throws(() => findProgram("./hint", planted.folder), /not found/);
  assert.throws(() => findProgram("hint", ".::"), /not found/);
  assert.equal(findProgram("hint", `.:${path.dirname(hint)}`), hint);
});

test("the lock file ties nobody to one registry", () => {
  assert.doesNotMatch(fs.readFileSync(path.join(__dirname, "../package-lock.json"), "utf8"), /"resolved"/);
});
