// Finds the hint program without ever looking in the working folder, which may be someone else's project.
const fs = require("node:fs");
const path = require("node:path");

/** @param {string} file */
function canRun(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * @param {string} name An absolute path, or a bare name.
 * @param {string} searchPath The value of PATH, whose relative entries are ignored.
 */
function findProgram(name, searchPath) {
  const places =
    name === path.basename(name)
      ? searchPath.split(path.delimiter).map((folder) => path.join(folder, name))
      : [name];
  const found = places.find((place) => path.isAbsolute(place) && canRun(place));
  if (!found)
    throw new Error("the program was not found; put it on the PATH, or set hint.path to its absolute path.");
  return found;
}

module.exports = { findProgram };
