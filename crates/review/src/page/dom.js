// Finds and makes elements. Text always goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no #${id}`);
}

/** @param {string} id */
export const part = (id) => byId(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "autocomplete">> & {autocomplete?: "off"}} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export const button = (label, action) => make("button", { type: "button", onclick: action }, label);

/**
 * Shows a message until it is dismissed, so that no failed save goes by unseen.
 * @param {unknown} error
 */
export function complain(error) {
  const message = error instanceof Error ? error.message : String(error);
  const problems = part("problems");
  if ([...problems.children].some((known) => known.firstChild?.textContent === message)) return;
  const problem = make("div", { className: "problem" }, make("span", {}, message));
  problem.append(button("Dismiss", () => problem.remove()));
  problems.append(problem);
}
