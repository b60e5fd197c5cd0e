// A lab's page: its boxes, its practice, and the panel with the reader's work.

import { Box } from "./box.js";
import { element, jsonIn, say } from "./dom.js";
import { download, leftOver, load } from "./files.js";
import { Kernel } from "./kernel.js";
import { setUpPractice } from "./practice.js";
import { Runner } from "./runner.js";
import * as storage from "./storage.js";

function setUpWork(setup, boxes, kernel, absolute) {
  const panel = document.getElementById("work-panel");
  const part = (name) => panel.querySelector(`[data-part=${name}]`);
  const runner = new Runner(kernel, part("toolbar"), "your notebook to load");
  const reporting = (action) => async () => {
    try {
      await action();
    } catch (error) {
      runner.say("It did not work.");
      runner.output.replaceChildren();
      runner.showError(error.message);
      panel.scrollIntoView();
    }
  };

  for (const link of document.querySelectorAll("[data-download]")) {
    link.addEventListener("click", (event) => event.preventDefault());
    link.addEventListener("click", reporting(() => download(setup, boxes, absolute(setup.notebook))));
  }
  part("load").onclick = () => part("file").click();
  part("file").onchange = reporting(async () => {
    const [file] = part("file").files;
    const loading = file && load(file, boxes, runner);
    // Or else choosing the same file again would do nothing.
    part("file").value = "";
    const count = await loading;
    if (count === 0) runner.say("No answer has been begun in that notebook, so yours are as they were.");
    if (count) runner.say(`Loaded ${count} answer${count > 1 ? "s" : ""}. Any that they replaced are kept as earlier versions.`);
  });
  part("check-all").onclick = async () => {
    for (const box of boxes.filter(({ about }) => Object.keys(about.checks).length)) {
      runner.say(`Checking ${box.about.title}…`);
      if (!(await box.check())) return runner.say(`The check of ${box.about.title} did not finish.`);
    }
    runner.say(`Checked. ${boxes.filter((box) => box.hasPassed).length} answers pass.`);
  };

  let listed = "[]";
  storage.watch(() => {
    for (const box of boxes) say(panel.querySelector(`[data-state-of="${box.about.anchor}"]`), box.state);
    const old = leftOver(setup, boxes);
    if (JSON.stringify(old) === listed) return;
    listed = JSON.stringify(old);
    part("left-over").hidden = !old.length;
    part("left-over").lastElementChild.replaceChildren(...old.map(([, text]) => element("pre", { tabIndex: 0 }, text)));
  });
}

async function start() {
  const setup = jsonIn("lab-setup");
  const absolute = (address) => new URL(`../${address}`, location.href).href;
  const { worker, runtime, lab, bytes } = setup.python;
  const kernel = new Kernel({ worker: absolute(worker), runtime: absolute(runtime), lab: absolute(lab), bytes });
  await storage.openStorage();

  const edits = () => Object.fromEntries(boxes.filter(({ about }) => about.is_code).map(({ about, draft }) => [about.cell, draft.text]));
  const boxes = setup.boxes.map((about) => new Box(setup.name, about, kernel, edits));
  setUpWork(setup, boxes, kernel, absolute);
  for (const place of document.querySelectorAll(".practice")) setUpPractice(place, kernel);

  const warning = document.getElementById("storage-warning");
  storage.watch(() => (warning.hidden = !storage.cannotStore()));
  addEventListener("beforeunload", (event) => storage.hasUnsaved() && event.preventDefault());
  document.documentElement.dataset.lab = "ready";
}

addEventListener("DOMContentLoaded", start);
