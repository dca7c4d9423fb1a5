// Builds the page. Strings only ever become text nodes, so a name or an answer can't be markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | false)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false));
  return element;
}

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} within
 * @returns {Kind}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return find(`#${id}`, HTMLElement);
}

/**
 * Hands numbers to the style sheet as custom properties.
 * @template {HTMLElement} Kind
 * @param {Kind} element
 * @param {Record<string, number>} numbers
 */
export function styled(element, numbers) {
  for (const [name, value] of Object.entries(numbers)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/**
 * @param {string} text
 * @param {string} label What a screen reader says.
 * @param {() => void} act
 */
export function button(text, label, act) {
  const element = make("button", "", text);
  element.setAttribute("aria-label", label);
  element.addEventListener("click", act);
  return element;
}
