// Lab 2's figure: where the threshold is, which splits have been tried, and what moves it.

import { say } from "../dom.js";
import { set } from "./svg.js";
import { drawThreshold } from "./threshold_picture.js";

const DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export function setUpThreshold(root, data) {
  const svg = root.querySelector("svg");
  const { splits } = data;
  const [low, high] = [splits[0].start, splits.at(-1).end];
  const candidates = splits.filter((split) => split.candidate !== null);
  const best = splits.filter((split) => split.isBest);
  const stops = [low, ...candidates.map((split) => split.candidate), high];
  const tried = new Set();
  // The last candidate gains little, so the reader has something to find.
  const first = candidates.at(-1).candidate;
  let threshold = first;
  let picture;

  const indexAt = (value) => splits.findLastIndex((split) => split.start <= value);

  function moveTo(value, isSweep = false) {
    const from = indexAt(threshold);
    threshold = Math.min(Math.max(Math.round(10 * value) / 10, low), high);
    const to = indexAt(threshold);
    const split = splits[to];
    tried.add(split);
    // A quick drag passes narrow gaps between two of its events.
    if (isSweep) splits.slice(Math.min(from, to), Math.max(from, to)).forEach((passed) => tried.add(passed));
    picture.show(threshold, split, tried);
    const [left, right] = split.children.map((child) => `${child.contents}, entropy ${child.entropy}`);
    const spoken = `At most ${threshold} pounds. Gain ${split.result} bits. Left: ${left}. Right: ${right}.`;
    set(svg, { "aria-valuenow": threshold, "aria-valuetext": spoken });
    say(root.querySelector(".sentence"), progress(split));
  }

  function progress(split) {
    const found = best.filter((each) => tried.has(each));
    const names = found.map((each) => each.candidate).join(" and ");
    if (split.candidate === null) return "One child is empty. This question separates nothing, so it gains nothing.";
    if (!found.length) return "The gain changes only when the threshold passes an animal. How high can it go?";
    if (found.length < best.length) return `No threshold gains more than ${names} does, but another gains as much. Can you find it?`;
    return `The thresholds ${names} tie for the greatest gain: ${best[0].result} bits.`;
  }

  function finish() {
    splits.forEach((split) => tried.add(split));
    moveTo(best[0].candidate);
  }

  svg.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = DIRECTIONS[event.key];
    const value = direction ? (stops[indexAt(threshold) + direction] ?? threshold) : { Home: low, End: high }[event.key];
    if (value === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    moveTo(value);
  });
  followPointer(svg, (x, isSweep) => moveTo(picture.weightAt(x), isSweep));
  root.querySelector("[name=all]").onclick = finish;
  root.querySelector("[name=again]").onclick = () => {
    tried.clear();
    moveTo(first);
  };

  function draw(width) {
    picture = drawThreshold(svg, data, width);
    moveTo(threshold);
  }
  return { draw, finish };
}

// Reports the pointer's x, in the drawing's own units, and whether it was dragged there.
function followPointer(svg, report) {
  let press = null;
  let hasReported = false;
  function follow({ clientX, clientY }) {
    report(new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse()).x, hasReported);
    hasReported = true;
  }
  svg.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    [press, hasReported] = [event, false];
    svg.setPointerCapture(event.pointerId);
    // A finger may have come to scroll the page, so it counts once it moves sideways or lifts.
    if (event.pointerType !== "touch") follow(event);
  });
  svg.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    if (hasReported || Math.abs(event.clientX - press.clientX) > Math.abs(event.clientY - press.clientY)) follow(event);
  });
  svg.addEventListener("pointerup", (event) => event.pointerId === press?.pointerId && follow(event));
  svg.addEventListener("lostpointercapture", () => (press = null));
}
