// Draws the growing tree. A node's id is the way to it from the root, such as "LR".

import { curve, group, legend, mark, pathThrough, place, set, shape, text, travel } from "./svg.js";

// From the top of a node to the top of its children.
const LEVEL = 112;

const rowOrRows = (rows) => (rows.length === 1 ? "row" : "rows");

export function drawFlow(svg, data, width) {
  const isNarrow = width < 680;
  const pitch = isNarrow ? 27 : 31;
  const ids = Object.keys(data.nodes);
  const boxes = Object.fromEntries(ids.map((id) => [id, boxOf(id, data.nodes[id], width, pitch, isNarrow)]));
  const edgeTo = (id) => {
    const parent = boxes[id.slice(0, -1)];
    return curve([parent.x, parent.top + parent.height], [boxes[id].x, boxes[id].top]);
  };
  const nodes = new Map(ids.map((id) => [id, drawNode(id, data, boxes[id], id && edgeTo(id), isNarrow)]));
  const asking = ids.filter((id) => data.nodes[id].gains);
  const panels = new Map(asking.map((id) => [id, drawGains(data.nodes[id], data.features, boxes[id], width)]));
  const marks = data.labels.map((label, row) => mark(label, pitch - 3, row));
  const newcomer = group("newcomer", shape("path", { d: "M0,-15l15,15l-15,15l-15,-15z" }), text(0, 0, "?", "bold"));
  const height = Math.max(...ids.map((id) => boxes[id].top + boxes[id].height));
  const key = drawKey(data.classes, width, height, isNarrow);
  set(svg, { viewBox: `0 0 ${width} ${height + (isNarrow ? 48 : 3)}`, class: isNarrow ? "narrow" : "" });
  svg.replaceChildren(key, ...nodes.values(), ...panels.values(), ...marks, newcomer);

  // The node in which each row was last shown.
  const homes = [];

  function route(row, from, to) {
    const seat = (id) => boxes[id].seat(data.nodes[id].rows.indexOf(row));
    if (to && from === to.slice(0, -1)) return [seat(from), ...edgeTo(to), seat(to)];
    if (from && to === from.slice(0, -1)) return route(row, to, from).reverse();
    return from === undefined ? [seat(to)] : [seat(from), seat(to)];
  }

  function show({ split, scored }) {
    const grown = ids.filter((id) => !id || split.includes(id.slice(0, -1)));
    for (const [id, node] of nodes) {
      node.classList.toggle("shown", grown.includes(id));
      node.classList.toggle("split", split.includes(id));
      node.classList.toggle("scored", id === scored);
      node.classList.remove("visited");
    }
    for (const [id, panel] of panels) panel.classList.toggle("shown", id === scored);
    newcomer.classList.remove("shown");
    let queue = 0;
    marks.forEach((made, row) => {
      const home = grown.findLast((id) => data.nodes[id].rows.includes(row));
      if (home !== homes[row]) travel(made, route(row, homes[row], home), 1100, 130 * queue++);
      homes[row] = home;
    });
    set(svg, { "aria-label": grown.map((id) => describe(id, data, split.includes(id), id === scored)).join(" ") });
  }

  function sendTo(leaf) {
    const way = ids.filter((id) => leaf.startsWith(id));
    for (const [id, node] of nodes) node.classList.toggle("visited", way.includes(id));
    newcomer.classList.add("shown");
    const points = [[boxes[""].x, boxes[""].top + 14], ...way.slice(1).flatMap(edgeTo)];
    // It stops just above the leaf, where it hides no words.
    points.push([boxes[leaf].x, boxes[leaf].top - 6]);
    travel(newcomer, points, 1800);
  }
  return { show, sendTo };
}

// Where a node's box is, and where its nth row sits in it.
function boxOf(id, { rows, gains }, figureWidth, pitch, isNarrow) {
  const column = figureWidth / 2 ** id.length;
  const x = [...id].reduce((left, side, depth) => left + (side === "R" ? figureWidth / 2 ** (depth + 1) : 0), column / 2);
  const top = 2 + LEVEL * id.length;
  const width = Math.min(column - 3, Math.max(pitch * rows.length + 20, 160));
  const perLine = Math.min(rows.length, Math.floor(width / pitch));
  const firstLine = top + (gains ? 21 : 43);
  const seat = (n) => [x + pitch * ((n % perLine) - (perLine - 1) / 2), firstLine + pitch * Math.floor(n / perLine)];
  return { x, top, width, seat, height: gains ? 60 : 82 + (isNarrow ? pitch : 0) };
}

function drawNode(id, { nodes, features, classes }, { x, top, width, height }, edge, isNarrow) {
  const { rows, counts, gains, feature, prediction } = nodes[id];
  const size = isNarrow && !gains ? "" : `${rows.length} ${rowOrRows(rows)} `;
  const node = group(
    gains ? "node" : `node leaf class-${prediction}`,
    shape("rect", { x: x - width / 2, y: top, width, height, rx: gains ? 3 : 10, class: "frame" }),
    gains ? text(x, top + 21, `${features[feature]}?`, "bold question-asked") : text(x, top + 15, classes[prediction], "bold verdict"),
    text(x, top + height - 12, `${size}[${counts.join(", ")}]`, "small"),
  );
  if (edge) {
    const isLeft = id.endsWith("L");
    const answer = isLeft ? text(x - 4, top - 34, "yes", "end small") : text(x + 4, top - 34, "no", "start small");
    node.prepend(shape("path", { d: pathThrough(edge), class: "edge" }), answer);
  }
  return node;
}

// The key goes beside the root if there is room, and otherwise below the leaves.
function drawKey(classes, width, height, isNarrow) {
  const [marks, [x, y]] = isNarrow ? [[8, height + 16], [width - 140, height + 16]] : [[width - 134, 12], [width - 140, 60]];
  const lines = ["rows of each class:", `[${classes.join(", ")}]`];
  return group("key", legend(classes, ...marks), ...lines.map((words, n) => text(x, y + 19 * n, words, "start small faint")));
}

// The gains appear below the node, in the room that its children will take. A full bar is one bit.
function drawGains({ gains, feature }, features, box, figureWidth) {
  const width = Math.min(box.width + 100, box.top > LEVEL ? figureWidth / 2 - 4 : figureWidth);
  const [left, top] = [box.x - width / 2, box.top + box.height + 26];
  const lines = gains.map((gain, n) => {
    const y = top + 29 * n;
    return group(
      n === feature ? "gain chosen" : "gain",
      shape("rect", { x: left, y, width, height: 25, rx: 3, class: "track" }),
      shape("rect", { x: left, y, width: gain * width, height: 25, rx: 3, class: "bar" }),
      text(left + 5, y + 12.5, features[n], "start"),
      text(left + width - 5, y + 12.5, gain.toFixed(4), "end"),
    );
  });
  return group("gains", text(box.x, top - 12, "gain (bits)", "small faint"), ...lines);
}

// What a screen reader is told of one node.
function describe(id, { nodes, features, classes }, isSplit, isScored) {
  const { rows, counts, gains, feature, prediction } = nodes[id];
  const name = ["Root", ...[...id].map((side) => (side === "L" ? "left" : "right"))].join(", ");
  if (isSplit) return `${name}: asks about ${features[feature]}.`;
  const holds = `${name}: ${rowOrRows(rows)} ${rows.join(", ")}; ${counts.map((count, label) => `${count} ${classes[label]}`).join(", ")}.`;
  if (isScored) return `${holds} Gains: ${gains.map((gain, n) => `${features[n]} ${gain.toFixed(4)}`).join(", ")}.`;
  return gains ? holds : `${holds} A leaf that predicts ${classes[prediction]}.`;
}
