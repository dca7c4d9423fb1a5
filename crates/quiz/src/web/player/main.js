// The player's page: taking a seat, keeping it, and sending answers.

import { byId, find } from "../common/dom.js";
import { Link } from "../common/link.js";
import { recall, remember } from "../common/memory.js";
import { timer } from "../common/parts.js";
import { OpenReply } from "./reply.js";
import { screen } from "./screens.js";

/** @import { PlayerState, Refused, Seat, ToPlayer } from "../common/types.js" */

const LOSES_SEAT = ["removed", "replaced", "closed"];

const roomField = find("#room", HTMLInputElement);
const nameField = find("#name", HTMLInputElement);
const stage = byId("stage");

/** @type {Seat} */
let seat = { room: "", name: "" };
let isSeated = false;
/** @type {PlayerState | undefined} */
let state;
/** The player has said that the seat under their name is their own. */
let isReturning = false;

const link = new Link(() => {
  isSeated = false;
  return { type: "join", ...seat, new: !isReturning };
}, receive);
const reply = new OpenReply((message) => isSeated && link.send(message));

/** @param {ToPlayer} message */
function receive(message) {
  if (message.type === "joined") {
    seat = { room: message.room, name: message.name, token: message.token };
    isSeated = true;
    isReturning = false;
    keep(seat);
  } else if (message.type === "state") {
    state = message;
    reply.follow(state);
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
  if (reason === "removed") {
    nameField.value = "";
    keep({ room: seat.room, name: "" });
  }
  leave(reason === "no-room" || reason === "closed" ? roomField : nameField);
  if (reason === "seat-away") askWhose(true);
}

/** @param {boolean} isAsked Whether "Was it you?" stands in place of the Join button. */
function askWhose(isAsked) {
  byId("same-name").hidden = !isAsked;
  find("#join button", HTMLButtonElement).hidden = isAsked;
  if (isAsked) byId("rename").focus();
  else byId("notice").textContent = "";
}

/** @param {HTMLInputElement} field The one to fill in next. */
function leave(field) {
  link.hangUp();
  remember("sessionStorage", "seat", undefined);
  state = undefined;
  isSeated = false;
  stage.dataset.scene = "";
  stage.replaceChildren();
  byId("offline").hidden = true;
  showGame(false);
  field.focus();
  field.select();
}

function draw() {
  if (!state) return;
  byId("notice").textContent = "";
  byId("seat-name").textContent = state.you.name;
  byId("seat-round").textContent = state.round ? `${state.round} of ${state.rounds}` : state.room;
  byId("seat-score").textContent = `${state.you.score} pts`;
  showGame(true);

  // Drawing the same question anew would shut a phone's keyboard in mid-word.
  const scene = state.phase === "question" ? [state.room, state.round, state.you.answered].join() : "";
  if (state.phase === "question" && scene === stage.dataset.scene) {
    stage.querySelector(".timer")?.replaceWith(timer(state.deadline, state.seconds));
    return;
  }
  stage.dataset.scene = scene;
  const { typed, given } = reply.kept;
  stage.replaceChildren(screen(state, given, { typed, answer: (it) => reply.answer(it), draft: (it) => reply.draft(it) }));
  const field = stage.querySelector("textarea");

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

/**
 * @param {Seat} wanted
 * @param {boolean} isOwn
 */
function join(wanted, isOwn = false) {
  seat = wanted;
  isReturning = isOwn;
  askWhose(false);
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
byId("join").addEventListener("input", () => askWhose(false));
byId("resume").addEventListener("click", () => join(seat, true));
byId("rename").addEventListener("click", () => {
  askWhose(false);
  nameField.focus();
  nameField.select();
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
