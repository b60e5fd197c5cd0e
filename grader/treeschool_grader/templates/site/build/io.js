// How these scripts get their input from Python, and return their result.

import { readFileSync, writeFileSync } from "node:fs";

export const given = JSON.parse(readFileSync("given.json", "utf8"));
export const finish = (result) => writeFileSync("result.json", JSON.stringify(result));
