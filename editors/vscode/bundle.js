// Bundles the extension into dist/, with the licences of the packages that went into it and its own.
const fs = require("node:fs");
const esbuild = require("esbuild");

const { metafile } = esbuild.buildSync({
  entryPoints: ["src/extension.js"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node18",
  external: ["vscode"],
  metafile: true,
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("/").at(-1)}\n\n${fs.readFileSync(`${folder}/${licence}`, "utf8")}`;
});
fs.writeFileSync("dist/NOTICES.txt", notices.join("\n\n"));
fs.copyFileSync("../../LICENSE", "dist/LICENSE.txt");
