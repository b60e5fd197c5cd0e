// The problems to work by hand. Python deals and marks them, as it does in a notebook.

import { button, element, fromToolkit } from "./dom.js";
import { Runner } from "./runner.js";

export function setUpPractice(root, kernel) {
  const toolbar = root.querySelector(".toolbar");
  const runner = new Runner(kernel, toolbar, "the practice problem");
  const sheet = element("div", { className: "sheet" });
  const another = toolbar.querySelector("button");
  const kind = element("select", { onchange: deal });
  root.append(sheet);
  another.onclick = deal;

  async function deal() {
    const problem = await runner.ask("problem", () => ({ kind: kind.value }));
    if (!problem) return;
    if (!kind.length) {
      kind.append(...problem.kinds.map(([title, name]) => new Option(title, name)));
      another.before(element("label", {}, "Kind of problem ", kind));
      another.textContent = "Another problem";
    }
    sheet.replaceChildren(fromToolkit(problem.statement), ...questions(problem, kernel, runner), ...solution(problem));
  }
}

function questions({ variant, parts }, kernel, runner) {
  // Each answer as it was when it was last checked.
  const answers = parts.map(() => null);
  const verdicts = parts.map(() => element("div"));
  const shown = parts.map(() => "");
  const score = element("p");

  async function check(at, answer) {
    answers[at] = answer;
    try {
      const reply = await kernel.ask("mark", () => ({ variant, answers, at }));
      reply.verdicts.forEach((html, n) => html !== shown[n] && verdicts[n].replaceChildren(fromToolkit((shown[n] = html))));
      score.innerHTML = reply.score;
    } catch (error) {
      runner.showError(error.message);
    }
  }

  const views = parts.flatMap(({ letter, question, options }, at) => {
    const field = options
      ? element("select", {}, new Option("", ""), ...options.map((label, n) => new Option(label, n)))
      : element("input", { type: "text", autocomplete: "off", onchange: () => check(at, field.value) });
    const label = element("label", {}, `Answer to (${letter}) `, field);
    const row = element("div", { className: "toolbar" }, label, button(`Check (${letter})`, () => check(at, field.value)));
    return [fromToolkit(question), row, verdicts[at]];
  });
  return [...views, score];
}

function solution({ note, steps }) {
  const opened = element("div", { ariaLive: "polite" });
  let count = 0;
  const more = button("Show a step of the solution", () => {
    if (count < steps.length) opened.append(fromToolkit((count ? "" : note) + steps[count++]));
    if (count === steps.length) more.textContent = "That is the whole solution";
  });
  return [opened, element("div", { className: "toolbar" }, more)];
}
