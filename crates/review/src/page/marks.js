// Every mark and date of one student, each saved as it is changed. An empty field decides nothing.

import { change, decided, marking, markOf } from "./decisions.js";
import { make, part } from "./dom.js";

/** @import {Change, Desk, Student} from "./server.js" */

/**
 * @param {Desk} desk
 * @param {Student} seen
 * @param {{tests: {id: string, score: number}[], handedIn: string | null}} results
 */
export function drawMarks(desk, seen, { tests, handedIn }) {
  // Each save builds on the one before, and on nothing that the person has not seen.
  let student = seen;
  let saving = Promise.resolve();
  /** @param {() => Change[]} changes */
  const save = (changes) => {
    saving = saving.then(async () => {
      if (await desk.save(changes(), seen.summary.name)) student = desk.students.get(seen.id) ?? student;
    });
  };
  /** @type {(title: string, ...fields: HTMLElement[]) => HTMLElement} */
  const row = (title, ...fields) => make("div", { className: "mark" }, make("p", {}, title), make("div", { className: "fields" }, ...fields));

  /** @type {(title: string, key: string[], value: HTMLInputElement | HTMLSelectElement) => HTMLElement} */
  const mark = (title, key, value) => {
    const comment = make("textarea", { rows: 1, placeholder: "Comment", ariaLabel: `Comment on ${title}` });
    ({ value: value.value, comment: comment.value } = markOf(student, key));
    value.ariaLabel = title;
    const typed = () => (value instanceof HTMLInputElement ? value.value.trim().replace(",", ".") : value.value);
    value.onchange = comment.onchange = () => save(() => marking(student, key, typed(), comment.value.trim()));
    return row(title, value, comment);
  };
  /** @type {(title: string, key: string, placeholder: string) => HTMLElement} */
  const time = (title, key, placeholder) => {
    const input = make("input", { value: decided(student, [key]) ?? "", placeholder, ariaLabel: title });
    input.onchange = () => save(() => [change(student, [key], input.value.trim())]);
    return row(title, input);
  };
  const stands = make("input", { type: "checkbox", checked: /^(true|yes)$/i.test(decided(student, ["reviewed"]) ?? "") });
  stands.onchange = () => save(() => [change(student, ["reviewed"], stands.checked && "true")]);

  part("marks").replaceChildren(
    ...tests.map(({ id, score }) => {
      const { name, points } = desk.class.tests[id] ?? { name: id, points: 0 };
      return mark(`${name}, of ${points}`, ["tests", id], make("input", { inputMode: "decimal", placeholder: String(score) }));
    }),
    ...student.rubric.map(({ id, name }) => {
      const options = ["", ...(desk.class.levels[id] ?? [])].map((level) => make("option", { value: level }, level));
      return mark(name, ["rubric", id], make("select", {}, ...options));
    }),
    mark("Final score", [], make("input", { inputMode: "decimal" })),
    time("Extension until", "due", "2026-03-04 23:59"),
    time("Handed in at", "handed_in", handedIn ?? ""),
    make("label", {}, stands, " Reviewed: the score stands as it is"),
  );
}
