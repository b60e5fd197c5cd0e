// A box that the reader writes in: an answer in code, with its scratch code, or an answer in words.

import { button, fromToolkit, say } from "./dom.js";
import { Draft } from "./draft.js";
import { codeEditor, wordsEditor } from "./editor.js";
import { Runner } from "./runner.js";
import * as storage from "./storage.js";

export class Box {
  #runner;
  #edits;

  // `about` is the box's entry in the lab's setup. `edits` returns the code of every box.
  constructor(lab, about, kernel, edits) {
    this.about = about;
    this.#edits = edits;
    const root = document.getElementById(about.anchor);
    const part = (name) => root.querySelector(`[data-part=${name}]`);
    const action = (name, act) => part(name)?.addEventListener("click", act);
    const submit = () => (part("check") ? this.check() : this.#run(this.#runner));
    const makeEditor = (onChange) =>
      about.is_code
        ? codeEditor(part("editor"), `Your code: ${about.title}`, onChange, submit)
        : wordsEditor(part("editor"), about.title, onChange);
    this.draft = new Draft(lab, about.key, about.start, makeEditor, part("versions"));
    storage.watch(() => {
      say(part("state"), this.state);
      root.classList.toggle("passed", this.hasPassed);
    });
    if (!about.is_code) return;

    this.#runner = new Runner(kernel, part("toolbar"), about.title);
    action("check", () => this.check());
    action("run", () => this.#run(this.#runner));
    action("reset", () => this.draft.replace(about.start));
    if (about.pasted) this.#offerOwnAnswer(lab, part("reset"));

    const scratchRunner = new Runner(kernel, part("scratch-toolbar"), `the scratch code below ${about.title}`);
    const runScratch = () => this.#run(scratchRunner, this.scratch);
    const makeScratch = (onChange) => codeEditor(part("scratch"), `Scratch code below ${about.title}`, onChange, runScratch);
    this.scratch = new Draft(lab, `scratch/${about.key}`, "", makeScratch, part("scratch-versions"));
    action("run-scratch", runScratch);
    if (this.scratch.isBegun) part("scratch").closest("details").open = true;
  }

  get #checked() {
    return Object.keys(this.about.checks);
  }

  get hasPassed() {
    const { ticks } = this.draft.record;
    return this.#checked.length > 0 && this.#checked.every((name) => ticks[name] === this.about.checks[name]);
  }

  get state() {
    if (this.hasPassed) return "✓ passed";
    const ticks = Object.entries(this.draft.record.ticks);
    if (ticks.some(([name, version]) => version !== this.about.checks[name])) return "its checks have changed: check again";
    if (!this.draft.isBegun) return "not begun";
    return this.#checked.length ? "not passed yet" : "written";
  }

  async #run(runner, scratch = undefined) {
    const reply = await runner.ask("run", () => ({ edits: this.#edits(), cell: this.about.cell, scratch: scratch?.text }));
    if (reply?.error) runner.showError(reply.error);
    if (reply) runner.say(reply.error ? "It stopped with an error." : "It ran with no error.");
  }

  // Return whether Python replied.
  async check() {
    let text;
    const reply = await this.#runner.ask("check", () => {
      text = this.draft.text;
      return { edits: this.#edits(), cell: this.about.cell, exercises: this.#checked };
    });
    if (!reply) return false;
    if (reply.error) this.#runner.showError(reply.error);
    this.#runner.output.append(...reply.results.map((each) => fromToolkit(each.html)));
    this.#runner.announce(reply.results.map((each) => [each.said, each.feedback.hint ?? ""].join(". ")).join(" "));
    const passed = reply.results.map((each) => each.feedback).filter((each) => each.state === "passed");
    this.draft.setTicks(text, Object.fromEntries(passed.map(({ name }) => [name, this.about.checks[name]])));
    return true;
  }

  // Where a class brings its own code from an earlier lab, that code may be in this browser.
  #offerOwnAnswer(lab, neighbour) {
    const own = () =>
      storage
        .listed()
        .filter(([other, key]) => other !== lab && key === `answer_${this.about.pasted}`)
        .map((record) => storage.read(...record).text)
        .find(Boolean);
    const offer = button("Use my earlier answer", () => this.draft.replace(own()));
    neighbour.after(offer);
    storage.watch(() => (offer.hidden = !own()));
  }
}
