// The lists of students to go through: one for each question, one for each cause, and everybody.

import { decided } from "./decisions.js";
import { byId, make, part } from "./dom.js";

/**
 * @import {Desk, Kind, Question, Student} from "./server.js"
 * @typedef {{key: string, kind: Kind | "cause" | "anybody", text: string,
 *   members: Map<string, string[]>}} Group Each member has the ids of their tests or rubric line.
 */

/** @type {Record<Kind, string>} The most pressing first. */
const KINDS = {
  error: "Error",
  review: "Could not be observed",
  "new-work": "New work",
  late: "Late",
  manual: "Points from a person",
  rubric: "Rubric",
};
const MOST_CAUSES = 40;
const MOST_FOUND = 12;

/** @type {WeakMap<Question, string>} Each drawing asks for every student's keys, several times. */
const keys = new WeakMap();

/** @param {Question} question */
function keyOf(question) {
  const key = keys.get(question) ?? JSON.stringify([question.kind, question.text, question.ids]);
  keys.set(question, key);
  return key;
}

/**
 * Whether this member of the group has yet to be decided.
 * @param {Group} group
 * @param {Student} student
 */
export function isOpen(group, student) {
  if (group.kind === "anybody") return student.summary.questions.length > 0;
  if (group.kind !== "cause") return student.summary.questions.some((question) => keyOf(question) === group.key);
  return (group.members.get(student.id) ?? []).every((id) => decided(student, ["tests", id]) === null);
}

export class Queue {
  /** @type {Map<string, Group>} Those who are decided stay, so that one can go back to them. */
  #questions = new Map();

  /**
   * @param {Desk} desk
   * @param {(group: Group, id?: string) => void} choose
   */
  constructor(desk, choose) {
    this.desk = desk;
    this.choose = choose;
    byId("search", HTMLInputElement).oninput = () => this.#drawFound();
    byId("search", HTMLInputElement).onkeydown = (event) => {
      if (event.key !== "Enter") return;
      // The focus moves to the form, which the same key would then submit.
      event.preventDefault();
      part("everybody").querySelector("button")?.click();
    };
  }

  questions() {
    for (const student of this.desk.students.values()) {
      for (const question of student.summary.questions) {
        const key = keyOf(question);
        const group = this.#questions.get(key) ?? { key, kind: question.kind, text: question.text, members: new Map() };
        this.#questions.set(key, group);
        group.members.set(student.id, question.ids);
      }
    }
    const order = Object.keys(KINDS);
    return [...this.#questions.values()].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  }

  /** @returns {Group} */
  everybody() {
    return { key: "", kind: "anybody", text: "Everybody", members: new Map([...this.desk.students.keys()].map((id) => [id, []])) };
  }

  /** @param {Group} group */
  studentsOf(group) {
    return [...group.members.keys()].flatMap((id) => this.desk.students.get(id) ?? []);
  }

  /** @param {Group} current */
  draw(current) {
    /** @param {Group} group */
    const entry = (group) => {
      const students = this.studentsOf(group);
      const open = students.filter((student) => isOpen(group, student)).length;
      const isQuestion = group.kind !== "cause" && group.kind !== "anybody";
      const badge = isQuestion
        ? make("span", { className: `badge ${open ? "unsure" : "good"}` }, open ? `${open} left` : "done")
        : make("span", { className: "badge plain" }, String(students.length));
      const kind = group.kind === "cause" || group.kind === "anybody" ? "" : KINDS[group.kind];
      const properties = { className: "group", ariaCurrent: String(group.key === current.key), onclick: () => this.choose(group) };
      return make("button", properties, make("span", {}, make("small", {}, kind), group.text), badge);
    };
    const questions = this.questions().map(entry);
    part("questions").replaceChildren(...(questions.length ? questions : [make("p", { className: "aside" }, "Nothing waits for a person.")]));
    const { causes, doubts, strays } = this.desk.class;
    const byCause = causes.slice(0, MOST_CAUSES).map(({ text, failed }) => entry({ key: `cause ${text} ${failed[0]}`, kind: "cause", text, members: new Map(failed) }));
    part("causes").replaceChildren(...byCause);
    part("by-cause").hidden = !causes.length;
    part("doubts").replaceChildren(...doubts.map(({ text, remedy }) => make("div", { className: "question" }, text.replaceAll("`", ""), make("pre", {}, remedy.join("\n")))));
    part("strays").replaceChildren(...strays.map(({ path, reason }) => make("p", { className: "aside" }, `${path} went to no student: ${reason}.`)));
    this.all = entry(this.everybody());
    this.#drawFound();
  }

  #drawFound() {
    /** @param {string} text */
    const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    const words = plain(byId("search", HTMLInputElement).value).split(/\s+/).filter(Boolean);
    if (!words.length) return part("everybody").replaceChildren(this.all ?? "");
    const found = [...this.desk.students.values()].filter(({ summary }) => words.every((word) => plain(summary.name).includes(word)));
    /** @param {Student} student */
    const entry = ({ id, summary }) =>
      make("button", { className: "group", onclick: () => this.choose(this.everybody(), id) }, summary.name, make("small", {}, summary.score));
    part("everybody").replaceChildren(...(found.length ? found.slice(0, MOST_FOUND).map(entry) : ["Nobody fits."]));
  }
}
