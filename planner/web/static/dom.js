// Building elements. Text goes in as text nodes, so nothing a user wrote is ever parsed.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");

/** Show a message over the drawing, or none. `choices` maps captions to what they do. */
export function say(text, choices = {}) {
  const buttons = Object.entries({ ...choices, Close: () => {} }).map(([caption, action]) =>
    html("button", { click: () => (say(""), action()) }, caption));
  byId("message").hidden = !text;
  byId("message").replaceChildren(...(text ? [sentence(text), ...buttons] : []));
}
