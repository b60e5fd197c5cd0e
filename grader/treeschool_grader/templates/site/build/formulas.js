// Turns each [LaTeX, has a line of its own] into HTML, with MathML for screen readers.

import katex from "katex";

import { finish, given } from "./io.js";

finish(given.map(([latex, displayMode]) => katex.renderToString(latex, { displayMode, throwOnError: false, strict: false })));
