// Builds elements. A string always becomes a text node, so nothing on the page is ever parsed as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** A double click counts once. @param {string} label @param {() => unknown} action */
export function button(label, action, className = "") {
  /** @param {MouseEvent} event */
  const onclick = (event) => (event.detail < 2 ? action() : undefined);
  return make("button", { type: "button", className, onclick }, label);
}

/** A paragraph, or nothing for no text. @param {string | null | undefined} text */
export function paragraph(text, className = "") {
  return text ? make("p", { className, dir: "auto" }, text) : null;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page lacks ${selector}.`);
  return element;
}

/** @param {unknown} failure */
export function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
