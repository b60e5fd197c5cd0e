// Draws the threshold figure. From the top: the line of weights, the two children, the sum, the gains.

import { curve, group, legend, mark, pathThrough, place, set, shape, text } from "./svg.js";

const LINE = 68;
const BOX = { top: 112, height: 62 };
const MARGIN = { left: 34, right: 12 };

export function drawThreshold(svg, data, width) {
  const [low, high] = [data.splits[0].start, data.splits.at(-1).end];
  const unit = (width - MARGIN.left - MARGIN.right) / (high - low);
  const axis = { low, high, x: (weight) => MARGIN.left + unit * (weight - low) };
  const isNarrow = width < 680;
  const sumTop = BOX.top + BOX.height + (isNarrow ? 36 : 20);
  const chartTop = sumTop + (isNarrow ? 44 : 22);
  // A slide has less height to spare than a page.
  const chartBottom = chartTop + (svg.closest(".reveal") ? 98 : 140);
  const parts = [
    childBoxes(data, axis, width, isNarrow),
    numberLine(data, axis, width, isNarrow),
    gainSum(width, sumTop, isNarrow),
    gainChart(data, axis, chartTop, chartBottom, isNarrow),
  ];
  set(svg, { viewBox: `0 0 ${width} ${chartBottom + 40}`, class: isNarrow ? "narrow" : "" });
  svg.replaceChildren(legend(data.classes, width - 50, chartTop - 22), ...parts.map((part) => part.drawing));
  return {
    show: (threshold, split, tried) => parts.forEach((part) => part.show({ threshold, split, tried })),
    weightAt: (x) => low + (x - MARGIN.left) / unit,
  };
}

function ruler({ low, high, x }, y) {
  const ticks = [];
  for (let weight = low; weight <= high; weight += 2) {
    ticks.push(shape("path", { d: `M${x(weight)},${y}v4`, class: "rule" }), text(x(weight), y + 13, weight, "small faint"));
  }
  return group("ruler", shape("path", { d: `M${x(low)},${y}H${x(high)}`, class: "rule" }), ...ticks);
}

function numberLine({ weights, labels }, axis, width, isNarrow) {
  const animals = weights.flatMap((weight, n) => {
    // On a narrow line neighbours would overlap, so every other one stands higher.
    const [x, y] = [axis.x(weight), LINE - 13 - (isNarrow ? 14 * (n % 2) : 0)];
    return [shape("path", { d: `M${x},${y}V${LINE}`, class: "rule" }), place(mark(labels[n], isNarrow ? 13 : 17), [x, y])];
  });
  const half = 88;
  const question = text(0, 0, "", "bold");
  const arrows = shape("path", { d: `M${8 - half},0l6,-5v10zM${half - 8},0l-6,-5v10z` });
  const knob = group("knob", shape("rect", { x: -half, y: -14, width: 2 * half, height: 28, rx: 14 }), arrows, question);
  const cut = shape("path", { d: `M0,20V${LINE}`, class: "cut" });
  const leftSide = shape("rect", { x: MARGIN.left, y: 34, height: LINE - 34, class: "left-side" });
  function show({ threshold }) {
    const x = axis.x(threshold);
    question.textContent = `weight ≤ ${threshold}?`;
    place(knob, [Math.min(Math.max(x, half + 4), width - half - 4), 18]);
    place(cut, [x, 0]);
    set(leftSide, { width: x - MARGIN.left });
  }
  return { drawing: group("number-line", leftSide, ruler(axis, LINE), ...animals, cut, knob), show };
}

function childBoxes({ weights, labels }, axis, width, isNarrow) {
  const boxWidth = width / 2 - 6;
  const height = BOX.height + (isNarrow ? 14 : 0);
  const pitch = Math.min((boxWidth - 8) / weights.length, 36);
  const sides = ["yes: left", "no: right"].map((answer, side) => {
    const left = side ? width - boxWidth - 1 : 1;
    const [middle, bottom] = [left + boxWidth / 2, BOX.top + height];
    const edge = shape("path", { class: "edge" });
    const contents = isNarrow ? text(middle, bottom - 34, "") : text(left + 12, bottom - 13, "", "start");
    const entropy = isNarrow ? text(middle, bottom - 14, "", "bold") : text(left + boxWidth - 12, bottom - 13, "", "end bold");
    const box = shape("rect", { x: left, y: BOX.top, width: boxWidth, height, rx: 8, class: side ? "frame" : "frame left-side" });
    const label = side ? text(left + boxWidth - 6, BOX.top - 11, answer, "end small") : text(left + 6, BOX.top - 11, answer, "start small");
    return { middle, edge, contents, entropy, drawing: group("child", edge, box, label, contents, entropy) };
  });
  // Like the beads of an abacus, each animal has one place in each child and slides between them.
  const hasRoomForWeights = pitch >= 32;
  const beads = weights.map((weight, n) => mark(labels[n], hasRoomForWeights ? 32 : Math.min(pitch - 1, 24), hasRoomForWeights ? weight : ""));
  function show({ threshold, split }) {
    sides.forEach(({ middle, edge, contents, entropy }, side) => {
      const x = axis.x(threshold);
      set(edge, { d: pathThrough([[x, LINE], ...curve([x, LINE + 16], [middle, BOX.top])]) });
      contents.textContent = split.children[side].contents;
      entropy.textContent = `entropy ${split.children[side].entropy}`;
    });
    beads.forEach((bead, n) => {
      const x = n < split.children[0].size ? 6 + pitch * (n + 0.5) : width - 6 - pitch * (beads.length - n - 0.5);
      place(bead, [x, BOX.top + 21]);
    });
  }
  return { drawing: group("children", ...sides.map((side) => side.drawing), ...beads), show };
}

function gainSum(width, y, isNarrow) {
  const terms = shape("tspan");
  const result = shape("tspan", { class: "result", ...(isNarrow && { x: width / 2, dy: 22 }) });
  function show({ split }) {
    terms.textContent = `gain = ${split.sum} `;
    result.textContent = `= ${split.result} bits`;
  }
  const drawing = text(width / 2, y, terms, "sum");
  drawing.append(result);
  return { drawing, show };
}

// The gain is the same all across a gap, so the chart is a staircase with a step for each candidate.
function gainChart({ splits }, axis, top, bottom, isNarrow) {
  const greatest = Math.max(...splits.map((split) => split.gain));
  const y = (gain) => bottom - (gain / greatest) * (bottom - top - 20);
  const grid = [];
  for (let gain = 0; gain <= greatest; gain += 0.2) {
    grid.push(shape("path", { d: `M${MARGIN.left},${y(gain)}H${axis.x(axis.high)}`, class: "grid" }));
    grid.push(text(MARGIN.left - 6, y(gain), gain.toFixed(1), "end small faint"));
  }
  const stairs = splits.map(({ start, end, gain, candidate, isBest }) => {
    const [left, right] = [axis.x(start), axis.x(end)];
    const area = shape("rect", { x: left, y: y(gain), width: right - left, height: bottom - y(gain) });
    const stair = group("stair", area, shape("path", { d: `M${left},${y(gain)}H${right}` }));
    if (isBest) stair.append(text(axis.x(candidate), y(gain) - 14, isNarrow ? "★" : `★ ${candidate}`, "best"));
    return stair;
  });
  const drop = shape("path", { class: "drop" });
  const dot = shape("circle", { r: 5.5, class: "dot" });
  const names = [
    text(0, top - 4, "gain (bits)", "start small faint"),
    text(axis.x((axis.low + axis.high) / 2), bottom + 30, "threshold on weight (pounds)", "small faint"),
  ];
  function show({ threshold, split, tried }) {
    stairs.forEach((stair, n) => stair.classList.toggle("shown", tried.has(splits[n])));
    set(drop, { d: `M${axis.x(threshold)},${bottom}V${y(split.gain)}` });
    set(dot, { cx: axis.x(threshold), cy: y(split.gain) });
  }
  return { drawing: group("chart", ...grid, ...stairs, ruler(axis, bottom), ...names, drop, dot), show };
}
