// Joins our scripts and styles with their packages. Returns each file by name, in base64.

import { basename } from "node:path";

import { build } from "esbuild";

import { finish } from "./io.js";

const { outputFiles } = await build({
  entryPoints: ["book.js", "lab.js", "deck.js", "worker.js", "book.css", "deck.css"].map((name) => `web/${name}`),
  bundle: true,
  minify: true,
  outdir: "bundled",
  write: false,
  // Every browser that can run Pyodide takes KaTeX's first kind of font.
  loader: { ".woff2": "file" },
  external: ["*.woff", "*.ttf"],
});
finish(Object.fromEntries(outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents).toString("base64")])));
