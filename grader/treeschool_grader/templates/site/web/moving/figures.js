// Starts the figures that move, and fits each to its place: a page of the book, a slide, or paper.

import { setUpFlow } from "./flow.js";
import { setUpThreshold } from "./threshold.js";

// Each returns { draw(width), finish() }.
const FIGURES = { flow: setUpFlow, threshold: setUpThreshold };
// A slide is scaled as a whole, so a drawing of this width fills it on any screen.
const WIDTH_ON_A_SLIDE = 860;
const LEAST_WIDTH = 320;

export function setUpMovingFigures() {
  for (const root of document.querySelectorAll(".moving")) {
    const figure = FIGURES[root.dataset.name](root, JSON.parse(root.dataset.figure));
    if (root.closest(".reveal")) {
      figure.draw(WIDTH_ON_A_SLIDE);
      shareKeysWithDeck(root);
    } else {
      drawAtEachWidth(root, figure);
    }
    if (location.search.includes("print-pdf")) figure.finish();
    addEventListener("beforeprint", figure.finish);
  }
}

// Shrinking one wide drawing would make its text too small on a phone.
function drawAtEachWidth(root, figure) {
  let drawnWidth;
  function fit() {
    const width = Math.max(root.clientWidth, LEAST_WIDTH);
    if (width !== drawnWidth) figure.draw((drawnWidth = width));
  }
  fit();
  addEventListener("resize", fit);
}

function shareKeysWithDeck(root) {
  // The space bar presses a button, and must not turn the slide as well.
  root.addEventListener("keydown", (event) => {
    if (event.key === " " && event.target.matches("button, input")) event.stopPropagation();
  });
  // After a mouse or a finger, the keys are the deck's again. A click made by a key has no detail.
  root.addEventListener("click", (event) => {
    if (event.detail) setTimeout(() => document.activeElement.blur());
  });
}
