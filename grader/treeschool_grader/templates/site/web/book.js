// What every page of the book has: sliders, the moving figures, and progress through the labs.

import { jsonIn, say } from "./dom.js";
import { setUpMovingFigures } from "./moving/figures.js";
import { setUpSliders } from "./sliders.js";
import { countTicks, openStorage, watch } from "./storage.js";

function showProgress(labs) {
  for (const [lab, exercises] of Object.entries(labs)) {
    const place = document.querySelector(`[data-progress="${CSS.escape(lab)}"]`);
    const count = countTicks(lab, exercises);
    say(place, count ? `✓ ${count} of ${exercises.length} passed` : "");
  }
}

// Only a box that scrolls takes the focus, so that Tab does not stop at every one.
function letKeysScroll() {
  const observer = new ResizeObserver((entries) => {
    for (const { target: box } of entries) {
      if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  });
  document.querySelectorAll(".scrolls").forEach((box) => observer.observe(box));
}

addEventListener("DOMContentLoaded", async () => {
  letKeysScroll();
  setUpSliders();
  setUpMovingFigures();
  const labs = jsonIn("progress-setup");
  if (!labs) return;
  await openStorage();
  watch(() => showProgress(labs));
});
