// Builds elements. Strings only ever become text nodes, so nothing that a user
// or a file supplies is parsed as markup.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

/** Replaces an element's children. Arrays are flattened, and false and null left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

// A function is a listener, such as onclick, and a name such as --share is a CSS variable.
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element[name] = value;
    else if (name.startsWith('--')) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const note = (...children) => html('p', { class: 'note' }, children);

/** A bar that is filled to a share from 0 to 1. */
export const bar = (share) => html('span', { class: 'bar', '--share': share });

/** One of a group of radio buttons, which the arrow keys move through. */
export const choice = (name, checked, onchange, ...children) =>
  html('label', {}, html('input', { type: 'radio', name, checked, onchange }), children);

const minus = (text) => text.replace(/^-/, +text === 0 ? '' : '−');
export const fixed = (x, digits = 2) => minus(x.toFixed(digits));
export const percent = (share) => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
/** Three significant digits, at any magnitude. */
export const brief = (x) => minus(x !== 0 && Math.abs(x) < 1e-3 ? x.toExponential(1) : String(+x.toPrecision(3)));
export const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format;
