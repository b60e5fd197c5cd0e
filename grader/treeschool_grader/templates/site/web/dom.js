// Making elements. A string is always added as text.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", className: "button", onclick }, text);

// For HTML that the toolkit wrote, in which the reader's own text is already escaped.
export function fromToolkit(html) {
  const made = element("div", { innerHTML: html });
  // A box that scrolls must take the focus, or a keyboard could not scroll it.
  for (const box of made.querySelectorAll('pre, [style*="overflow"]')) box.tabIndex = 0;
  return made;
}

export const jsonIn = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

// Setting the same text again would make a screen reader say it again.
export function say(place, text) {
  if (place.textContent !== text) place.textContent = text;
}
