// The reader's work as a notebook: writing it into the lab's own, and loading one back.

import * as storage from "./storage.js";

const MOST_BYTES = 50 * 2 ** 20;

const lines = (text) => text.split(/(?<=\n)/);
const rawCell = (id, text) => ({ cell_type: "raw", id, metadata: {}, source: lines(text) });

// Return the key and text of work whose box is not in this edition of the lab.
export function leftOver(setup, boxes) {
  const known = new Set(boxes.flatMap((box) => [box.draft.key, box.scratch?.key]));
  return storage
    .listed()
    .filter(([lab, key]) => lab === setup.name && !known.has(key))
    .map(([lab, key]) => [key, storage.read(lab, key).text])
    .filter(([, text]) => text?.trim());
}

export async function download(setup, boxes, address) {
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Error("The lab's notebook could not be fetched. Check your connection, or reload the page.");
  const notebook = await response.json();
  const byCell = new Map(boxes.map((box) => [box.about.cell, box]));
  // The site may have changed since this page was loaded, so a box may have lost its cell.
  const placed = notebook.cells.flatMap((cell) => byCell.get(cell.id) ?? []);
  notebook.cells = notebook.cells.flatMap((cell, n) => {
    const { about, draft, scratch } = byCell.get(cell.id) ?? {};
    if (draft?.isBegun) cell.source = lines(about.before + draft.text + about.after);
    return scratch?.isBegun ? [cell, rawCell(`scratch-${n}`, `${setup.scratch_heading}\n${scratch.text}`)] : [cell];
  });
  // As comments, since the grader looks for a missing answer even in a cell of text.
  const old = leftOver(setup, placed).map(([key, text], n) =>
    rawCell(`earlier-${n}`, `From an earlier edition of this lab (${key}):\n${text}`.replace(/^/gm, "# ")),
  );
  notebook.cells.splice(1, 0, ...old);
  const file = new Blob([JSON.stringify(notebook, null, 1) + "\n"], { type: "application/x-ipynb+json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${setup.name}.ipynb` }).click();
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

// Put a notebook's work into the boxes. Return how many answers it had, or null after a Stop.
export async function load(file, boxes, runner) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over the limit of 50 MB.`);
  const given = { content: await inBase64(file), is_script: /\.py$/i.test(file.name), boxes: boxes.map((box) => box.about.cell) };
  const reply = await runner.ask("read", () => given);
  if (!reply) return null;
  if (reply.error) throw new Error(`${file.name} was not loaded, and your work is as it was. ${reply.error}`);
  const begun = boxes.filter(({ about }) => about.cell in reply.answers && reply.answers[about.cell] !== about.start);
  for (const { about, draft } of begun) draft.replace(reply.answers[about.cell]);
  for (const { about, scratch } of boxes) if (about.cell in reply.scratch) scratch.replace(reply.scratch[about.cell]);
  return begun.length;
}
