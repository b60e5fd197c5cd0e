// Makes requests of labs in the Python that the pages will have. Returns each lab's replies.

import { loadPyodide } from "pyodide";

import { startPython } from "../web/python.js";
import { finish, given } from "./io.js";

const bytes = (encoded) => new Uint8Array(Buffer.from(encoded, "base64"));
const open = await startPython(loadPyodide, {}, given.libraries.map(bytes), () => {});
finish(
  given.labs.map(({ archive, requests }) => {
    const ask = open(bytes(archive));
    return requests.map((request) => ask(...request));
  }),
);
