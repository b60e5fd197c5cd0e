// Compiles the modules that a page's Python loads. Returns their bytecode by path, in base64.

import { readFileSync } from "node:fs";

import { loadPyodide } from "pyodide";

import { finish } from "./io.js";

const pyodide = await loadPyodide();
pyodide.unpackArchive(new Uint8Array(readFileSync("libraries.zip")), "zip", { extractDir: "/libraries" });
const compiled = pyodide.runPython(`
import sys

sys.path.insert(0, "/libraries")
import numpy.random, treeschool.page.requests

loaded = [m.__spec__ for m in sys.modules.values() if getattr(m.__spec__, "has_location", False)]

import base64, importlib.util, json, marshal

def bytecode(spec):
    # These flags tell Python to trust the file without a look at its source.
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
    return base64.b64encode(header + marshal.dumps(spec.loader.get_code(spec.name))).decode()

json.dumps({spec.origin: bytecode(spec) for spec in loaded if spec.origin.endswith(".py")})
`);
finish(JSON.parse(compiled));
