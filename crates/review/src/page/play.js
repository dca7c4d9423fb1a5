// Plays a student's program, and regrades it with a start command or replies of their own.

import { change, decided } from "./decisions.js";
import { byId, complain, make, part } from "./dom.js";
import { ask } from "./server.js";

/** @import {Desk, Student} from "./server.js" */

const [line, run] = ["line", "run"].map((id) => byId(id, HTMLInputElement));
const screen = part("screen");

/** @type {{number: number, typed: string[]} | null} `typed` has yet to be echoed. */
let game = null;
let sending = Promise.resolve();

/**
 * @param {Desk} desk
 * @param {Student} student
 */
export function drawPlay(desk, student) {
  const test = byId("test", HTMLSelectElement);
  const chosen = test.value;
  test.replaceChildren(make("option", { value: "" }, "(the first)"), ...desk.class.playable.map((id) => make("option", { value: id, selected: id === chosen }, id)));
  const command = [decided(student, ["run"]) ?? []].flat().join(" ");
  run.value = command;
  part("replies").replaceChildren(...[decided(student, ["replies"]) ?? []].flat().map(replyFields));
  part("add-reply").onclick = () => part("replies").append(replyFields({ when: "", send: "" }));

  let seen = student;
  const save = async () => {
    const pairs = [...part("replies").children].map((pair) => [...pair.querySelectorAll("input")].map(({ value }) => value));
    const replies = pairs.filter(([when]) => when).map(([when, send]) => ({ when, send }));
    const changes = [
      // A command that was written as a list of words stays one.
      change(seen, ["run"], run.value === command ? decided(student, ["run"]) : run.value.trim()),
      change(seen, ["replies"], replies.length && replies),
    ].filter(({ value, was }) => JSON.stringify(value) !== JSON.stringify(was));
    const isSaved = !changes.length || (await desk.save(changes, student.summary.name));
    seen = desk.students.get(student.id) ?? seen;
    return isSaved;
  };
  part("start").onclick = async () => (await save()) && play(student.id, test.value).catch(complain);
  part("starting").onsubmit = async (event) => {
    event.preventDefault();
    if (await save()) await desk.regrade(student.id);
  };
}

/** @param {{when: string, send: string | null}} reply */
function replyFields({ when, send }) {
  return make(
    "div",
    {},
    make("label", {}, "When the prompt matches", make("input", { value: when })),
    make("label", {}, "Type", make("input", { value: send ?? "" })),
  );
}

/** Ends the game, and clears its screen. */
export function leaveGame() {
  if (game) send(game.number, null);
  setGame(null);
  screen.replaceChildren();
}

/** @param {typeof game} now */
function setGame(now) {
  game = now;
  line.disabled = byId("stop", HTMLButtonElement).disabled = !now;
}

/**
 * @param {number} number
 * @param {string | null} text Null ends the game.
 */
function send(number, text) {
  sending = sending.then(() => ask(`games/${number}`, { line: text })).catch((error) => text !== null && complain(error));
}

/**
 * @param {string} id
 * @param {string} test
 */
async function play(id, test) {
  leaveGame();
  /** @type {NonNullable<typeof game>} */
  const own = { number: 0, typed: [] };
  game = own;
  own.number = await ask("games", { id, test: test || null });
  if (game !== own) return send(own.number, null);
  setGame(own);
  line.focus();
  for (let since = 0; ; ) {
    const { text, next, ending } = await ask(`games/${own.number}?since=${since}`);
    if (game !== own) return;
    const isEcho = own.typed.length > 0 && text.startsWith(`${own.typed[0]}\n`);
    const echo = isEcho ? (own.typed[0] ?? "") : "";
    if (text) own.typed.shift();
    screen.append(isEcho ? make("kbd", {}, echo) : "", text.slice(echo.length), ending === null ? "" : make("i", {}, ending));
    screen.scrollTop = screen.scrollHeight;
    if (ending !== null) return setGame(null);
    since = next;
  }
}

part("stop").onclick = () => game && send(game.number, null);
part("typing").onsubmit = (event) => {
  event.preventDefault();
  if (!game) return;
  game.typed.push(line.value);
  send(game.number, line.value);
  line.value = "";
};
