// The two ways to answer.

import { byId, find, make } from "../common/dom.js";
import { LETTERS, option } from "../common/parts.js";

/** @typedef {{text: string} | {choice: number}} Reply */
/** @typedef {{answer: (reply: Reply) => void, draft: (text: string) => void, typed: string}} Answering */

/** @param {Answering} answering */
export function typedAnswer({ answer, draft, typed }) {
  const copy = document.importNode(find("#typed-answer", HTMLTemplateElement).content, true);
  const form = find("form", HTMLFormElement, copy);
  const field = find("textarea", HTMLTextAreaElement, form);
  const submit = find("button", HTMLButtonElement, form);
  let isWarned = false;
  // A keyboard on a screen has no Shift+Return, so there Return must be the way to add a line.
  let isTouched = matchMedia("(pointer: coarse)").matches;
  field.value = typed;
  field.addEventListener("pointerdown", (event) => {
    isTouched ||= event.pointerType !== "mouse";
  });
  field.addEventListener("input", () => draft(field.value));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (isTouched && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) submit.click();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // An empty answer can be right, but is more often a slip of the thumb.
    if (field.value.trim() === "" && !isWarned) {
      isWarned = true;
      byId("notice").textContent = "Does it print nothing? Lock in again to say so.";
      return;
    }
    submit.disabled = field.readOnly = true;
    answer({ text: field.value });
  });
  return form;
}

/**
 * @param {string[]} options
 * @param {(reply: Reply) => void} answer
 */
export function chosenAnswer(options, answer) {
  const buttons = options.map((text, place) => option("button", text, place));
  buttons.forEach((button, choice) => {
    button.addEventListener("click", () => {
      for (const each of buttons) each.disabled = true;
      answer({ choice });
    });
  });
  return make("div", "options", ...buttons);
}

// A to D, or 1 to 4, picks an option.
document.addEventListener("keydown", (event) => {
  if (event.key?.length !== 1 || event.ctrlKey || event.metaKey || event.altKey) return;
  const place = Math.max(LETTERS.indexOf(event.key.toUpperCase()), "1234".indexOf(event.key));
  const button = document.querySelector(`button.option-${place}`);
  if (button instanceof HTMLButtonElement) button.click();
});
