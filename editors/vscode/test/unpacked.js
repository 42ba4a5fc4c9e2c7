// The .vsix, unpacked where nothing of the checkout can be reached.
const fs = require("node:fs");
const path = require("node:path");
const { unzipSync } = require("fflate");
const { scratch } = require("./scratch");

const files = unzipSync(fs.readFileSync(path.join(__dirname, "../hint.vsix")));
const root = path.join(scratch(files), "extension");
const read = (/** @type {string} */ name) => fs.readFileSync(path.join(root, name), "utf8");

module.exports = { names: Object.keys(files), root, read, manifest: JSON.parse(read("package.json")) };
