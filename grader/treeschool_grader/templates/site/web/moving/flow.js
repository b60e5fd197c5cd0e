// Lab 1's figure: which step of the tree's growth is shown, and the buttons that change it.

import { say } from "../dom.js";
import { drawFlow } from "./flow_picture.js";

// Long enough for the rows to arrive, and for the sentence to be read.
const PLAY_INTERVAL = 3200;

export function setUpFlow(root, data) {
  const [back, next, play, send] = ["back", "next", "play", "send"].map((name) => root.querySelector(`[name=${name}]`));
  const sentence = root.querySelector(".sentence");
  const newMushroom = root.querySelector("fieldset");
  const last = data.steps.length - 1;
  let current = 0;
  let timer = null;
  let picture;

  function goTo(step) {
    current = Math.min(Math.max(step, 0), last);
    picture.show(data.steps[current]);
    say(sentence, data.steps[current].words);
    // A button that was really disabled would lose the keyboard's focus.
    back.setAttribute("aria-disabled", current === 0);
    next.setAttribute("aria-disabled", current === last);
    newMushroom.hidden = current < last;
    if (current === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = current === last ? "Replay" : "Play";
  }

  function stopAt(step) {
    goTo(step);
    pause();
  }

  function start() {
    timer = setInterval(() => goTo(current + 1), PLAY_INTERVAL);
    play.textContent = "Pause";
    goTo(current === last ? 0 : current + 1);
  }

  function sendDown() {
    const answers = [...newMushroom.querySelectorAll("input")].map((box) => Number(box.checked));
    const { leaf, words } = data.journeys[answers.join("")];
    picture.sendTo(leaf);
    say(sentence, words);
  }

  back.onclick = () => stopAt(current - 1);
  next.onclick = () => stopAt(current + 1);
  play.onclick = () => (timer ? pause() : start());
  send.onclick = newMushroom.onchange = sendDown;

  function draw(width) {
    picture = drawFlow(root.querySelector("svg"), data, width);
    goTo(current);
  }
  function finish() {
    stopAt(last);
    root.getAnimations({ subtree: true }).forEach((animation) => animation.finish());
  }
  return { draw, finish };
}
