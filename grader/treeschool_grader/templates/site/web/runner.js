// The part of the page that follows one request: its progress, its Stop button and its output.

import { button, element, say } from "./dom.js";
import { Stopped } from "./kernel.js";

const LONG_MS = 4000;
// The title of the runner that has Python now.
let busyWith = null;

export class Runner {
  #kernel;
  #title;
  #stopper = null;
  #status = element("span", { className: "status", role: "status" });
  #bar = element("progress", { hidden: true, ariaLabel: "Loading Python" });
  #stop = button("Stop", () => this.#stopper?.abort());
  output = element("div", { className: "result" });

  // Its controls go at the end of `toolbar`, and its output below.
  constructor(kernel, toolbar, title) {
    this.#title = title;
    this.#kernel = kernel;
    this.#stop.hidden = true;
    toolbar.append(this.#stop, this.#bar, this.#status);
    toolbar.after(this.output);
  }

  say(text) {
    say(this.#status, text);
  }

  // Say to a screen reader what others can see in the output.
  announce(text) {
    this.#status.replaceChildren(element("span", { className: "visually-hidden" }, text));
  }

  showError(text) {
    this.output.append(element("pre", { className: "error", tabIndex: 0 }, text));
  }

  // Return Python's reply, or null if there was none, or if a request is already under way.
  async ask(name, given) {
    if (this.#stopper) return null;
    this.#stopper = new AbortController();
    const opener = document.activeElement;
    const printed = element("pre", { className: "printed", tabIndex: 0, hidden: true });
    let timer;
    const listener = (event) => {
      if ("printed" in event) {
        printed.hidden = false;
        printed.append(event.printed);
        return;
      }
      busyWith = this.#title;
      this.#bar.hidden = !("loaded" in event);
      if (event.begun) {
        this.say("Running…");
        timer = setTimeout(() => this.say("Still running. If a loop never ends, press Stop."), LONG_MS);
      } else if (event.loaded < 1) {
        this.#bar.value = event.loaded;
        this.say("Loading Python…");
      } else {
        this.#bar.removeAttribute("value");
        this.say("Starting Python…");
      }
    };
    this.output.replaceChildren(printed);
    this.output.ariaBusy = "true";
    this.#stop.hidden = false;
    this.say(busyWith ? `Waiting for ${busyWith}. If that never ends, press Stop there.` : "");
    try {
      const reply = await this.#kernel.ask(name, given, listener, this.#stopper.signal);
      this.say("");
      return reply;
    } catch (error) {
      this.say(error instanceof Stopped ? "Stopped. Your work is kept." : "It did not finish.");
      if (!(error instanceof Stopped)) this.showError(error.message);
      return null;
    } finally {
      clearTimeout(timer);
      if (busyWith === this.#title) busyWith = null;
      if (document.activeElement === this.#stop) opener?.focus();
      this.#stop.hidden = this.#bar.hidden = true;
      this.output.ariaBusy = "false";
      this.#stopper = null;
    }
  }
}
