// Starts `hint lsp` for the open specs, once the workspace is trusted.
const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { findProgram } = require("./program");

/** @type {LanguageClient | undefined} */
let client;
/** Starts and stops wait for each other here, so that there is never a second server. */
let queue = Promise.resolve();

async function stop() {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

/** @param {vscode.FileSystemWatcher} watcher */
async function restart(watcher) {
  await stop();
  if (!vscode.workspace.isTrusted) return;
  // The setting's scope keeps workspaces from setting it; reading only the user's value does not rely on that.
  const name = vscode.workspace.getConfiguration("hint").inspect("path")?.globalValue || "hint";
  client = new LanguageClient(
    "hint",
    {
      command: findProgram(String(name), process.env.PATH ?? ""),
      args: ["lsp"],
      options: { cwd: os.homedir() },
    },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "hint" })),
      synchronize: { fileEvents: watcher },
    },
  );
  await client.start();
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/{*.hint,hint.json}");
  const again = () =>
    (queue = queue
      .then(() => restart(watcher))
      .catch((error) => void vscode.window.showErrorMessage(`hint: ${error.message}`)));
  context.subscriptions.push(
    watcher,
    vscode.workspace.onDidGrantWorkspaceTrust(again),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("hint.path") && again(),
    ),
  );
  return again();
}

module.exports = { activate, deactivate: () => queue.then(stop) };
