// The host's page: proves the key, then shows the setup or a room.

import { byId, find } from "../common/dom.js";
import { Link } from "../common/link.js";
import { recall, remember } from "../common/memory.js";
import { counted } from "../common/parts.js";
import { drawManager, watchManager } from "./manager.js";
import { allowCreating, drawSetup, fetchMeta, watchSetup } from "./setup.js";
import { drawStage } from "./stage.js";

/** @import { HostState, ToHost } from "../common/types.js" */

/** A click this soon after a question ended by itself was meant for "Reveal now". */
const LATE_CLICK_MS = 1500;

const next = find("#next", HTMLButtonElement);

/** @type {string} */
let key = recall("localStorage", "key") ?? "";
/** @type {HostState | undefined} */
let state;
/** @type {string | undefined} This tab's room; a new tab takes up the browser's last one. */
let room = recall("sessionStorage", "room") ?? recall("localStorage", "room");
let address = "";
/** The round that this page asked to reveal. */
let revealed = "";

const link = new Link(() => ({ type: "host", key, room }), receive);
/** @param {object} message */
const send = (message) => link.send(message);

/** @param {string} [code] With none, the setup is shown. */
function openRoom(code) {
  send({ type: "host", key, room: code });
}

/** @param {ToHost} message */
function receive(message) {
  allowCreating();
  if (message.type === "refused") {
    if (message.reason === "not-host") {
      link.hangUp();
      show("no-key");
    } else if (message.reason !== "moved-on") {
      byId("notice").textContent = message.message;
    }
    return;
  }
  const before = state;
  state = message.type === "state" ? message : undefined;
  room = state?.room;
  remember("localStorage", "key", key);
  remember("sessionStorage", "room", room ?? "");
  remember("localStorage", "room", state?.phase === "podium" ? undefined : room);
  byId("notice").textContent = "";
  byId("unsaved").hidden = state?.saved ?? true;
  show(state ? "game" : "setup");
  if (message.type === "rooms") {
    drawSetup(message.rooms, openRoom, send);
  } else {
    drawGame(message);
    if (before?.phase !== message.phase && message.phase !== "podium") next.focus();
    const hasEnded = before?.phase === "question" && message.phase === "reveal";
    if (hasEnded && revealed !== `${message.room}/${message.round}`) {
      next.ariaDisabled = "true";
      setTimeout(() => (next.ariaDisabled = null), LATE_CLICK_MS);
    }
  }
}

/** @param {"no-key" | "setup" | "game"} name */
function show(name) {
  for (const part of document.querySelectorAll("[data-screen]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-screen") !== name);
  }
}

/** @param {HostState} state */
function drawGame(state) {
  const { phase, players, round, rounds } = state;
  const isInPlay = phase !== "lobby" && phase !== "podium";
  const answered = players.filter((player) => player.answered).length;
  byId("round").textContent = isInPlay ? `Question ${round} of ${rounds}` : "";
  byId("address").textContent = address;
  byId("code").textContent = state.room;
  byId("progress").textContent =
    phase === "question"
      ? `${answered} of ${players.length} answered`
      : counted(players.length, state.teams ? "team" : "player");
  byId("podium-downloads").hidden = phase !== "podium";
  next.textContent = {
    lobby: "Start",
    question: "Reveal now",
    reveal: round < rounds ? "Leaderboard" : "Podium",
    leaderboard: "Next question",
    podium: "New game",
  }[phase];
  drawStage(state, address, send);
  drawManager(state, send);
}

next.addEventListener("click", (event) => {
  // The second click of a double one would land on the next phase.
  if (!state || event.detail > 1 || next.ariaDisabled) return;
  if (state.phase === "question") revealed = `${state.room}/${state.round}`;
  if (state.phase === "podium") openRoom();
  else send({ type: "next", from: state.phase });
});
next.addEventListener("keydown", (event) => {
  if (event.repeat) event.preventDefault();
});

/** Takes the key out of the address bar, which the class can see. */
function takeKey() {
  key = location.hash.slice(1) || key;
  history.replaceState(null, "", "/host");
}

addEventListener("hashchange", () => {
  takeKey();
  link.open();
});

takeKey();
watchSetup(send);
watchManager({ send, leave: () => openRoom(), access: () => ({ key, room }) });
fetchMeta().then((meta) => {
  address = (meta?.address ?? location.origin).replace(/^http:\/\/|\/$/g, "");
  link.open();
});
