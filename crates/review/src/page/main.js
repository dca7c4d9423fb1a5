// Joins the queue, the form and the student's work, and keeps them on one student.

import { byId, complain, make, part } from "./dom.js";
import { drawEvidence, showPane } from "./evidence.js";
import { Form } from "./form.js";
import { drawMarks } from "./marks.js";
import { drawPlay, leaveGame } from "./play.js";
import { isOpen, Queue } from "./queue.js";
import { ask, Desk } from "./server.js";

/**
 * @import {Change, Student} from "./server.js"
 * @import {Group} from "./queue.js"
 */

const REFRESH_MILLISECONDS = 2000;
/** @type {Record<string, string>} */
const PANE_KEYS = { KeyC: "code", KeyR: "results", KeyP: "play" };

const desk = new Desk(await ask("class").catch((error) => Promise.reject(complain(error))), () => draw(false));
const queue = new Queue(desk, choose);
const picker = byId("student", HTMLSelectElement);
/** @type {Set<string>} Group and student of each decision that is on its way to the server. */
const sent = new Set();
let group = queue.everybody();
let id = "";
/** @type {Form | undefined} */
let form;
/** The student as the page shows them. */
let drawn = "";

/** @type {(within: Group, student: Student) => boolean} */
const waits = (within, student) => isOpen(within, student) && !sent.has(within.key + student.id);

/**
 * @param {Group} chosen
 * @param {string} [student] By default, the first who waits.
 */
function choose(chosen, student) {
  const students = queue.studentsOf(chosen);
  const [[subject] = []] = chosen.members.values();
  const isAboutCode = chosen.kind === "manual" ? !desk.class.tests[subject]?.runs : ["rubric", "new-work"].includes(chosen.kind);
  if (chosen.key !== group.key || !id) showPane(isAboutCode ? "code" : "results");
  group = chosen;
  goTo(student ?? (students.find((one) => waits(chosen, one)) ?? students[0])?.id ?? "");
}

/** @param {string} student */
function goTo(student) {
  if (student !== id) leaveGame();
  id = student;
  draw(true);
}

/** @param {number} steps */
function step(steps) {
  const students = queue.studentsOf(group);
  goTo(students[students.findIndex((one) => one.id === id) + steps]?.id ?? id);
}

/**
 * Moves on at once: to the next who waits in this list, or else to the next list.
 * @param {Change[]} changes
 * @param {Student[]} students
 */
function save(changes, students) {
  const keys = students.map((one) => group.key + one.id);
  keys.forEach((key) => sent.add(key));
  desk.save(changes, students[0].summary.name).then(() => keys.forEach((key) => sent.delete(key)));
  if (group.kind === "anybody") return draw(true);
  const all = queue.studentsOf(group);
  const at = all.findIndex((one) => one.id === id);
  const next = [...all.slice(at), ...all.slice(0, at)].find((one) => waits(group, one));
  const later = queue.questions().find((other) => queue.studentsOf(other).some((one) => waits(other, one)));
  if (next) goTo(next.id);
  else if (later && group.kind !== "cause") choose(later);
  else draw(true);
}

async function undo() {
  const changes = await desk.undo();
  const [first] = changes;
  if (!first) return;
  const isAbout = (/** @type {Group} */ one) => one.members.get(first.student)?.some((it) => changes.some(({ key }) => key[1] === it));
  choose([group, ...queue.questions()].find(isAbout) ?? (group.members.has(first.student) ? group : queue.everybody()), first.student);
  if (changes.some(({ key }) => key[0] === "run" || key[0] === "replies")) await desk.regrade(first.student);
}

/**
 * Changes only what differs, as laying out a large class's list again is slow.
 * @param {Student[]} students
 */
function drawPicker(students) {
  if (picker.length !== students.length) picker.replaceChildren(...students.map(() => make("option")));
  [...picker.options].forEach((option, index) => {
    const student = students[index];
    const text = (group.kind === "anybody" || waits(group, student) ? "" : "✓ ") + student.summary.name;
    if (option.getAttribute("value") !== student.id) option.value = student.id;
    if (option.textContent !== text) option.textContent = text;
  });
  picker.value = id;
}

/** @param {boolean} isMove Otherwise the class has changed, and what the person is typing stays. */
function draw(isMove) {
  const waiting = [...desk.students.values()].filter(({ summary }) => summary.questions.length).length;
  document.title = `${desk.class.assignment}: review`;
  part("title").textContent = desk.class.assignment;
  part("waiting").textContent = `${waiting} of ${desk.students.size} wait for a person`;
  queue.draw(group);
  const students = queue.studentsOf(group);
  drawPicker(students);
  const student = desk.students.get(id);
  part("decision").hidden = part("evidence").hidden = !student;
  const state = JSON.stringify(student);
  if (!student || (!isMove && state === drawn)) return;
  drawn = state;

  const { score, badge, tone, late, is_copy } = student.summary;
  const facts = [`${students.indexOf(student) + 1} of ${students.length}`, late, is_copy && "same code as another"].filter(Boolean);
  part("standing").replaceChildren(make("b", {}, score), make("span", { className: `badge ${tone}` }, badge), make("small", {}, facts.join(" · ")));
  const isBusy = (/** @type {string} */ name) => !isMove && part(name).contains(document.activeElement);
  if (isMove || !form?.isTouched) {
    const hasFocus = isMove || isBusy("form");
    const others = () => (group.kind === "anybody" ? [] : queue.studentsOf(group).filter((one) => one.id !== id && waits(group, one)));
    form = new Form(desk, group, student, { others, save });
    if (hasFocus) form.focus();
  }
  if (isMove && group.kind === "new-work") byId("all-marks", HTMLDetailsElement).open = true;
  if (!isBusy("play")) drawPlay(desk, student);
  drawEvidence(id, student.work, (results) => isBusy("marks") || drawMarks(desk, student, results)).catch(complain);
}

addEventListener("keydown", (event) => {
  const { code, altKey, ctrlKey, metaKey } = event;
  /** @type {Record<string, () => unknown>} */
  const actions = { ArrowDown: () => step(1), ArrowUp: () => step(-1), KeyZ: undo };
  const panes = part("panes");
  if (ctrlKey || metaKey) return;
  else if (altKey && code in actions) actions[code]();
  else if (altKey && code in PANE_KEYS) showPane(PANE_KEYS[code]);
  // On some keyboards, Alt and a digit type a bracket.
  else if (altKey && /^Digit[1-9]$/.test(code) && form?.offered[Number(code.at(-1)) - 1] && form.element.contains(document.activeElement)) form.reuse(Number(code.at(-1)) - 1);
  else if (/^Page(Down|Up)$/.test(code) && panes.scrollHeight > panes.clientHeight) panes.scrollBy(0, panes.clientHeight * (code === "PageDown" ? 0.85 : -0.85));
  else return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => desk.unsaved && event.preventDefault());
for (const tab of document.querySelectorAll("[data-pane]")) {
  tab.addEventListener("click", () => showPane(tab.getAttribute("data-pane") ?? ""));
}
picker.onchange = () => goTo(picker.value);
part("previous").onclick = () => step(-1);
part("next").onclick = () => step(1);
part("undo").onclick = undo;
const table = byId("table", HTMLInputElement);
part("import").onclick = () => table.click();
table.onchange = async () => {
  if (table.files?.[0]) await desk.importMarks(table.files[0]);
  table.value = "";
};

choose(queue.questions()[0] ?? group);
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLISECONDS));
  if (!document.hidden) await desk.refresh();
}
