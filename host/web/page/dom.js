// Finding and making elements. Text only ever goes in as text.

/**
 * @param {string} selector
 * @returns {any}
 */
export function find(selector) {
  return document.querySelector(selector);
}

/**
 * @param {string} tag and any classes, such as "td.total"
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** @param {number} share from 0 to 1 */
export function bar(share) {
  const element = make("div.bar");
  element.style.setProperty("--share", `${100 * Math.min(share || 0, 1)}%`);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * A button that only changes what is shown, and so may be clicked in quick succession.
 * @param {string} classes such as ".latest"
 * @param {() => unknown} onClick
 * @param {(Node | string)[]} children
 */
export function link(classes, onClick, ...children) {
  const button = make(`button.plain${classes}`, ...children);
  button.dataset.repeats = "";
  button.onclick = onClick;
  return button;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element anew only if what it shows has changed, so that a click or the focus is not lost.
 * @param {Element} element
 * @param {unknown} facts
 * @param {() => (Node | string)[]} draw
 */
export function redraw(element, facts, draw) {
  const text = JSON.stringify(facts);
  if (drawn.get(element) === text) return false;
  drawn.set(element, text);
  element.replaceChildren(...draw());
  return true;
}

/**
 * A choice that outlasts a reload, where the browser allows that.
 * @param {string} name
 * @param {string} [value] to store
 */
export function remembered(name, value) {
  const key = `${location.hash.slice(1, 7)}${location.search}:${name}`;
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return value ?? null;
  }
}
