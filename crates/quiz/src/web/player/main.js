// The player's page: taking a seat, keeping it, and sending answers.

import { byId, find } from "../common/dom.js";
import { Link } from "../common/link.js";
import { recall, remember } from "../common/memory.js";
import { screen } from "./screens.js";

/** @import { PlayerState, Refused, Seat, ToPlayer } from "../common/types.js" */
/** @import { Reply } from "./question.js" */

const LOSES_SEAT = ["removed", "replaced", "closed"];

const roomField = find("#room", HTMLInputElement);
const nameField = find("#name", HTMLInputElement);
const stage = byId("stage");

/** @type {Seat} */
let seat = { room: "", name: "" };
let isSeated = false;
/** @type {PlayerState | undefined} */
let state;
/** @type {{round: number, reply: Reply} | undefined} Kept to send again after a drop. */
let given;

const link = new Link(() => {
  isSeated = false;
  return { type: "join", ...seat };
}, receive);

/** @param {ToPlayer} message */
function receive(message) {
  if (message.type === "joined") {
    seat = { room: message.room, name: message.name, token: message.token };
    isSeated = true;
    keep(seat);
  } else if (message.type === "state") {
    state = message;
    if (state.phase !== "question" || given?.round !== state.round) given = undefined;
    if (given && !state.you.answered) answer(given.reply);
    draw();
  } else if (message.type === "answered" && state?.round === message.round) {
    state.you.answered = true;
    draw();
  } else if (message.type === "refused") {
    refused(message);
  }
}

/**
 * The tab rejoins by itself after a reload; the browser offers the seat to a new tab.
 * @param {Seat} seat
 */
function keep(seat) {
  remember("sessionStorage", "seat", seat);
  remember("localStorage", "seat", seat);
}

/** @param {Refused} refusal */
function refused({ reason, message }) {
  byId("notice").textContent = message;
  if (isSeated && !LOSES_SEAT.includes(reason)) return;
  if (reason === "removed") keep({ room: seat.room, name: seat.name });
  leave(reason === "no-room" || reason === "closed" ? roomField : nameField);
}

/** @param {HTMLInputElement} field The one to fill in next. */
function leave(field) {
  link.hangUp();
  remember("sessionStorage", "seat", undefined);
  state = given = undefined;
  stage.replaceChildren();
  byId("offline").hidden = true;
  showGame(false);
  field.focus();
  field.select();
}

/** @param {Reply} reply */
function answer(reply) {
  if (!state) return;
  given = { round: state.round, reply };
  link.send({ type: "answer", round: given.round, ...reply });
}

function draw() {
  if (!state) return;
  byId("notice").textContent = "";
  byId("seat-name").textContent = state.you.name;
  byId("seat-round").textContent = state.round ? `${state.round} of ${state.rounds}` : state.room;
  byId("seat-score").textContent = `${state.you.score} pts`;
  showGame(true);

  // What was being typed outlives a reconnection.
  const draft = stage.dataset.round === String(state.round) && stage.querySelector("textarea")?.value;
  stage.dataset.round = String(state.round);
  stage.replaceChildren(screen(state, given?.reply, answer));
  const field = stage.querySelector("textarea");
  if (field && draft) field.value = draft;

  // On a phone, the keyboard would cover the code before it had been read.
  const heading = find("h1", HTMLElement, stage);
  heading.tabIndex = -1;
  (field && matchMedia("(pointer: fine)").matches ? field : heading).focus();
}

/** @param {boolean} isShown */
function showGame(isShown) {
  byId("join").hidden = isShown;
  byId("seat").hidden = stage.hidden = !isShown;
  byId("leave").hidden = !isShown || state?.phase === "question";
}

/** @param {Seat} wanted */
function join(wanted) {
  seat = wanted;
  byId("notice").textContent = "";
  link.open();
}

async function labelNameField() {
  const room = roomField.value.trim().toUpperCase();
  if (!/^[A-Z]{5}$/.test(room)) return;
  const about = await fetch(`/api/rooms/${room}`).then((reply) => reply.json()).catch(() => ({}));
  byId("name-label").textContent = about.teams ? "Team name" : "Nickname";
}

byId("join").addEventListener("submit", (event) => {
  event.preventDefault();
  const [room, name] = [roomField.value.trim().toUpperCase(), nameField.value.trim()];
  /** @type {Seat | undefined} */
  const last = recall("localStorage", "seat");
  const isSame = last?.room === room && last.name.toLowerCase() === name.toLowerCase();
  join({ room, name, token: isSame ? last.token : undefined });
});
roomField.addEventListener("input", labelNameField);
byId("leave").addEventListener("click", () => leave(roomField));

/** @type {Seat | undefined} */
const tabSeat = recall("sessionStorage", "seat");
/** @type {Seat | undefined} */
const lastSeat = tabSeat ?? recall("localStorage", "seat");
const invitedTo = new URLSearchParams(location.search).get("room");
// A reload must go back to the seat, even if the player has since typed another code.
history.replaceState(null, "", "/");
roomField.value = invitedTo ?? lastSeat?.room ?? "";
nameField.value = lastSeat?.name ?? "";
(invitedTo ? nameField : roomField).focus();
labelNameField();
if (tabSeat?.room === roomField.value) join(tabSeat);
