// The form for the question at hand.

import { change, comments, decided, marking, markOf, points, remember, rounded } from "./decisions.js";
import { button, make, part } from "./dom.js";
import { isOpen } from "./queue.js";

/**
 * @import {Change, Desk, Student} from "./server.js"
 * @import {Group} from "./queue.js"
 * @typedef {{element: HTMLElement, read: () => string | null}} Field `read` gives null for a mistake.
 */

export class Form {
  /** Whether the person has typed into it, so that it must not be drawn again under their hands. */
  isTouched = false;
  element = make("form", { oninput: () => (this.isTouched = true), noValidate: true });
  comment = make("textarea", { rows: 2 });
  /** @type {string[]} */
  offered = [];
  /** @type {((student: Student) => Change[] | null) | undefined} What Enter decides. */
  #decision;

  /**
   * @param {Desk} desk
   * @param {Group} group
   * @param {Student} student
   * @param {{others: () => Student[], save: (changes: Change[], students: Student[]) => void}} page
   */
  constructor(desk, group, student, page) {
    this.student = student;
    this.page = page;
    const notes = student.rubric.filter(({ id }) => group.kind === "rubric" && id === group.members.get(student.id)?.[0]);
    const asked = group.kind === "anybody" ? student.summary.questions.map(({ text }) => text) : [group.text];
    const details = notes.flatMap(({ pending }) => pending ?? []).map((text) => make("small", {}, text));
    const className = `question${isOpen(group, student) ? "" : " settled"}`;
    if (asked.length) this.element.append(make("p", { className }, asked.join(" "), ...details));

    /** @type {(student: Student) => Change[]} */
    const letStand = (one) => [change(one, ["reviewed"], "true")];
    if (group.kind === "new-work") {
      this.element.append(make("p", { className: "aside" }, "Check the marks below against the new work, and change any that no longer hold."));
      this.#decision = (one) => [change(one, ["work"], one.work)];
    } else if (group.kind === "late") {
      const time = make("input", { value: decided(student, ["handed_in"]) ?? "", placeholder: "2026-03-02 08:15" });
      this.element.append(make("label", {}, "Handed in at ", time));
      this.#decision = (one) => [change(one, ["handed_in"], time.value.trim())];
    } else {
      this.#addMark(desk, group);
    }

    const action = group.kind === "new-work" ? "The marks hold" : group.kind === "anybody" ? "Save" : "Save and next";
    const buttons = make("div", { className: "tools" }, make("button", { className: "main" }, action));
    const count = page.others().length + 1;
    if (count > 1) buttons.append(button(`Save for all ${count}`, () => this.submit(true)));
    if (group.kind === "review" || group.kind === "late") {
      buttons.append(button("Let the score stand", () => this.submit(false, letStand)));
      if (count > 1) buttons.append(button(`Let all ${count} stand`, () => this.submit(true, letStand)));
    }
    if (["error", "review"].includes(group.kind)) buttons.append(button("Grade again", () => desk.regrade(student.id)));
    const reusable = this.offered.map((text, index) => {
      const offer = button(text, () => this.reuse(index));
      offer.prepend(make("small", {}, `Alt+${index + 1} `));
      return offer;
    });
    this.element.append(buttons, make("div", { className: "comments" }, ...reusable));
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.submit(false);
    };
    this.element.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || event.target instanceof HTMLButtonElement) return;
      event.preventDefault();
      if (!event.repeat) this.submit(event.shiftKey);
    };
    part("form").replaceChildren(this.element);
  }

  /**
   * Points or a level, and a comment. Points for several tests are shared out by their worth.
   * @param {Desk} desk
   * @param {Group} group
   */
  #addMark({ class: { tests, levels }, students }, group) {
    /** @param {Student} one */
    const keysOf = (one) => {
      const ids = group.members.get(one.id) ?? [];
      return ids.length ? ids.map((id) => [group.kind === "rubric" ? "rubric" : "tests", id]) : [[]];
    };
    /** @param {string[]} key */
    const worth = ([, id]) => tests[id]?.points ?? 0;
    const keys = keysOf(this.student);
    const [first] = keys;
    const marks = keys.map((key) => markOf(this.student, key));
    const most = rounded((first.length ? keys.map(worth) : Object.values(tests).map((test) => test.points)).reduce((a, b) => a + b, 0));
    const given = marks.every(({ value }) => value) ? String(rounded(marks.reduce((sum, { value }) => sum + Number(value), 0))) : "";
    const label = first.length ? `Points, 0 to ${most}, for ${keys.map(([, id]) => tests[id]?.name).join("; ")}` : "Final score, in place of the tests’";
    const field = group.kind === "rubric" ? levelField(levels[first[1]] ?? [], marks[0].value) : pointsField(label, given, most);
    this.comment.value = marks[0].comment;
    this.offered = comments(students.values(), first).slice(0, 9);
    this.element.append(field.element, make("label", {}, "Comment for the student", this.comment));

    this.#decision = (one) => {
      const [value, comment] = [field.read(), this.comment.value.trim()];
      if (value === null) return null;
      remember(first, comment);
      /** @param {string[]} key */
      const share = (key) => (key[0] === "tests" && value && most ? String(rounded((Number(value) * worth(key)) / most)) : value);
      // With no comment to give, the others keep their own.
      /** @type {(key: string[], index: number) => string} */
      const commentOn = (key, index) => (index === 0 && (comment || one === this.student) ? comment : markOf(one, key).comment);
      return keysOf(one).flatMap((key, index) => marking(one, key, share(key), commentOn(key, index)));
    };
  }

  /** @param {boolean} isForAll */
  submit(isForAll, decision = this.#decision) {
    const students = [this.student, ...(isForAll ? this.page.others() : [])];
    const changes = students.map((one) => decision?.(one));
    if (changes.every((some) => some)) this.page.save(changes.flatMap((some) => some ?? []), students);
  }

  /** @param {number} index */
  reuse(index) {
    const [text, typed] = [this.offered[index], this.comment.value.trim()];
    if (text && !typed.includes(text)) this.comment.value = `${typed} ${text}`.trim();
    this.isTouched = true;
    if (document.activeElement instanceof HTMLButtonElement) this.comment.focus();
  }

  focus() {
    const first = this.element.querySelector("input:checked") ?? this.element.querySelector("input, button");
    if (first instanceof HTMLElement) first.focus({ preventScroll: true });
    if (first instanceof HTMLInputElement && first.type === "text") first.select();
  }
}

/**
 * @param {string} label
 * @param {string} value
 * @param {number} most
 * @returns {Field}
 */
function pointsField(label, value, most) {
  const input = make("input", { value, inputMode: "decimal", autocomplete: "off", size: 6, oninput: () => input.setCustomValidity("") });
  const read = () => {
    const typed = points(input.value, most);
    input.setCustomValidity(typed === null ? `Give a number from 0 to ${most}.` : "");
    input.reportValidity();
    return typed;
  };
  return { element: make("label", {}, label, make("br"), input), read };
}

/**
 * A digit chooses the level of that name, or else the one in that place.
 * @param {string[]} names
 * @param {string} value
 * @returns {Field}
 */
function levelField(names, value) {
  const radios = names.map((name) => make("input", { type: "radio", name: "level", value: name, checked: name === value }));
  const areNumbers = names.some((name) => /^\d$/.test(name));
  const labels = radios.map((radio, index) => make("label", {}, radio, " ", radio.value, areNumbers ? "" : make("small", {}, ` ${index + 1}`)));
  const element = make("fieldset", { ariaLabel: "Level" }, ...labels);
  element.onkeydown = ({ key, altKey }) => {
    const radio = areNumbers ? radios.find((one) => one.value === key) : radios[Number(key) - 1];
    if (altKey || !radio) return;
    radio.click();
    radio.focus();
  };
  return { element, read: () => radios.find((radio) => radio.checked)?.value ?? "" };
}
