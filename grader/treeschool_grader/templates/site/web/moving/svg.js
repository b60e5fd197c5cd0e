// The pieces that the figures are drawn with.

export function set(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

export function shape(tag, attributes = {}, ...children) {
  const made = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

export const group = (look, ...children) => shape("g", { class: look }, ...children);

// The words are centred on (x, y), unless their look is "start" or "end".
export const text = (x, y, words, look = "") => shape("text", { x, y, dy: "0.35em", class: look }, words);

export const translation = ([x, y]) => `translate(${x}px, ${y}px)`;

export function place(made, point) {
  made.style.transform = translation(point);
  return made;
}

// One row of the table. As in the lessons, class 0 is a square and class 1 a circle.
export function mark(label, size, words = "") {
  const side = 0.9 * size;
  const outline = label
    ? shape("circle", { r: size / 2 })
    : shape("rect", { x: -side / 2, y: -side / 2, width: side, height: side, rx: 1.5 });
  return group(`mark class-${label}`, outline, text(0, 0, words));
}

export function legend(classes, x, y) {
  const entry = (name, label) => [place(mark(label, 13), [x, y + 20 * label]), text(x + 12, y + 20 * label, name, "start small")];
  return group("legend", ...classes.flatMap(entry));
}

// The points of an S-shaped edge, which leaves and arrives vertically. Rows travel through the same points.
export function curve([x0, y0], [x1, y1]) {
  const count = 24;
  return Array.from({ length: count + 1 }, (_, n) => {
    const t = n / count;
    const across = t * t * (3 - 2 * t);
    const down = 1.5 * t * (1 - t) + t ** 3;
    return [x0 + across * (x1 - x0), y0 + down * (y1 - y0)];
  });
}

export const pathThrough = (points) => `M${points.join("L")}`;

// Moves a shape through the points at an even pace, and leaves it at the last.
export function travel(made, points, duration, delay = 0) {
  made.getAnimations().forEach((animation) => animation.cancel());
  place(made, points.at(-1));
  if (points.length < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  let length = 0;
  const distances = points.map(([x, y], n) => (length += n && Math.hypot(x - points[n - 1][0], y - points[n - 1][1])));
  const frames = points.map((point, n) => ({ transform: translation(point), offset: distances[n] / length }));
  made.animate(frames, { duration, delay, easing: "ease-in-out", fill: "backwards" });
}
