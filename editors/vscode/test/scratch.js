// What the tests share: the program under test, and folders outside the checkout.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const hint = process.env.HINT ?? "";

/**
 * A new folder with these files, which is removed at the end. Its name needs escaping in a URI.
 * @param {Record<string, string | Uint8Array>} files
 */
function scratch(files) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hint é#%-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

process.setMaxListeners(100);
module.exports = { hint, scratch };
