// An editor for the tests: Microsoft's protocol client, joined to a running `hint lsp`.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const lsp = require("vscode-languageserver-protocol/node");
const { hint, scratch } = require("./scratch");

/**
 * Where `‸` stands in a text. JavaScript counts UTF-16 units, as the protocol does.
 * @param {string} marked
 */
function positionIn(marked) {
  const lines = marked.slice(0, marked.indexOf("‸")).split(/\r\n?|\n/);
  return { line: lines.length - 1, character: lines[lines.length - 1].length };
}

/**
 * @param {string} text
 * @param {lsp.Position} position
 */
function offsetIn(text, { line, character }) {
  return (
    text
      .split(/(?<=\n)/)
      .slice(0, line)
      .join("").length + character
  );
}

class Editor {
  /** @type {Map<string, number>} */
  versions = new Map();
  /** @type {Map<string, (diagnostics: lsp.Diagnostic[]) => void>} */
  waiting = new Map();

  /** @param {Record<string, string>} files */
  constructor(files) {
    this.folder = scratch(files);
    const env = { ...process.env, XDG_CACHE_HOME: path.join(this.folder, "cache") };
    this.server = spawn(hint, ["lsp", "--stdio"], { env, stdio: ["pipe", "pipe", "inherit"] });
    this.client = lsp.createProtocolConnection(this.server.stdout, this.server.stdin);
    this.client.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, version, diagnostics }) => {
      if (version === this.versions.get(uri)) this.waiting.get(uri)?.(diagnostics);
    });
    this.client.listen();
  }

  /**
   * Starts one that leaves in good order when the test ends.
   * @param {import("node:test").TestContext} test
   * @param {Record<string, string>} files
   */
  static async start(test, files = {}) {
    const editor = new Editor(files);
    test.after(async () => {
      await editor.client.sendRequest(lsp.ShutdownRequest.type);
      if ((await editor.leave()) !== 0) throw new Error("the server did not end well");
    });
    await editor.client.sendRequest(lsp.InitializeRequest.type, {
      processId: null,
      rootUri: null,
      capabilities: {},
    });
    await editor.client.sendNotification(lsp.InitializedNotification.type, {});
    return editor;
  }

  /** Gives the server's exit status. */
  async leave() {
    const ended = once(this.server, "exit");
    await this.client.sendNotification(lsp.ExitNotification.type);
    const [status] = await ended;
    this.client.dispose();
    return status;
  }

  /** @param {string} name */
  uri(name) {
    return name.includes(":") ? name : pathToFileURL(path.join(this.folder, name)).href;
  }

  /**
   * @param {string} name
   * @returns {Promise<lsp.Diagnostic[]>} The next that are published for it.
   */
  diagnostics(name) {
    return new Promise((resolve) => this.waiting.set(this.uri(name), resolve));
  }

  /**
   * Opens or changes a document, and saves nothing.
   * @param {string} name
   * @param {string} text
   */
  type(name, text) {
    const uri = this.uri(name);
    const version = (this.versions.get(uri) ?? 0) + 1;
    this.versions.set(uri, version);
    return version === 1
      ? this.client.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
          textDocument: { uri, version, languageId: "hint", text },
        })
      : this.client.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        });
  }

  /** @param {string} name */
  close(name) {
    const uri = this.uri(name);
    this.versions.delete(uri);
    return this.client.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument: { uri } });
  }

  /**
   * Types a text into a.hint and asks about the place of its `‸`.
   * @param {"hover" | "definition" | "completion" | "formatting"} question
   * @param {string} marked
   * @returns {Promise<any>}
   */
  async ask(question, marked) {
    await this.type("a.hint", marked.replace("‸", ""));
    return this.client.sendRequest(`textDocument/${question}`, {
      textDocument: { uri: this.uri("a.hint") },
      position: positionIn(marked),
      options: { tabSize: 8, insertSpaces: false },
    });
  }
}

module.exports = { Editor, offsetIn, positionIn };
