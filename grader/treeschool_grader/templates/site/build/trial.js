// Makes requests of labs, in the very Python that their pages will have. Returns each lab's replies.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { loadPyodide } from "pyodide";

import { startPython } from "../web/python.js";
import { finish, given } from "./io.js";

const libraries = new Uint8Array(readFileSync("libraries.zip"));
const open = await startPython(loadPyodide, { stdLibURL: resolve("python_stdlib.zip") }, libraries, () => {});
finish(
  given.map(({ lab, requests }) => {
    const ask = open(new Uint8Array(Buffer.from(lab, "base64")));
    return requests.map((request) => ask(...request));
  }),
);
