// What the projector shows in each phase.

import { codeCard } from "../common/code.js";
import { byId, make, styled } from "../common/dom.js";
import { answerCard, counted, explanation, LETTERS, option, output, timer } from "../common/parts.js";
import { drawPlayers } from "./manager.js";
import { leaderboard, podium } from "./scores.js";

/** @import { HostState, Tally } from "../common/types.js" */

const MOST_WRONG_ANSWERS = 3;
const SCALES = [1, 0.9, 0.8, 0.7, 0.6, 0.5];
/** In rem, for code that does not fit as it is written. */
const CODE_SIZES = [1.2, 1.1, 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3];

/** Shrinks the type until all of it shows: a class can't scroll the wall. */
function fit() {
  const panel = document.querySelector(".side, .question .options");
  if (panel instanceof HTMLElement) SCALES.some((scale) => fits(styled(panel, { scale })));
  const code = document.querySelector("#stage .code");
  if (!(code instanceof HTMLElement)) return;
  code.classList.remove("crowded");
  if (fits(code)) return;
  // Long lines wrap, and many lines go side by side, before the type gets any smaller.
  code.classList.add("crowded");
  CODE_SIZES.some((size) => [1, 2, 3].some((panes) => hasRoom(code, size, panes) && fits(styled(code, { size, panes }))));
  if (!fits(code)) styled(code, { size: Math.min(...CODE_SIZES), panes: 3 });
}

/** @param {HTMLElement} box */
function fits(box) {
  return box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;
}

/**
 * Whether each pane would hold the longest line, or else forty characters of it.
 * @param {HTMLElement} code
 * @param {number} size
 * @param {number} panes
 */
function hasRoom(code, size, panes) {
  const letter = 0.62 * size * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const columns = Math.min(40, Number(code.style.getPropertyValue("--columns")));
  return panes === 1 || code.clientWidth / panes >= (columns + 6) * letter;
}
addEventListener("resize", fit);

/**
 * @param {HostState} state
 * @param {string} address
 * @param {(message: object) => void} send
 */
export function drawStage(state, address, send) {
  const stage = byId("stage");
  // A state comes whenever anybody connects; drawing it anew would restart the animations.
  const seats = state.phase === "lobby" || state.phase === "question" ? 0 : state.players.length;
  const scene = [state.room, state.phase, state.round, seats].join();
  if (stage.dataset.scene !== scene) {
    stage.dataset.scene = scene;
    stage.replaceChildren(screen(state, address));
    fit();
  }
  if (state.phase === "lobby") drawPlayers(byId("arrivals"), state, "×", send);
  if (state.phase === "question") stage.querySelector(".timer")?.replaceWith(timer(state.deadline, state.seconds));
}

/**
 * @param {HostState} state
 * @param {string} address
 */
function screen(state, address) {
  switch (state.phase) {
    case "lobby":
      return lobby(state, address);
    case "question": {
      const options = state.question.options.map((text, place) => option("li", text, place));
      return make(
        "section",
        "question",
        make("div", "row", make("h1", "", "What does this print?"), timer(state.deadline, state.seconds)),
        make("div", "split", codeCard(state.question), options.length > 0 && make("ul", "options", ...options)),
      );
    }
    case "reveal": {
      const side = make("div", "side", answerCard(state.reveal), explanation(state.reveal.explanation), tallies(state));
      return make("section", "split reveal", codeCard(state.question), side);
    }
    case "leaderboard":
      return leaderboard(state.players);
    case "podium":
      return podium(state.players);
  }
}

/**
 * @param {HostState} state
 * @param {string} address
 */
function lobby({ room, teams, rounds, seconds }, address) {
  const qr = make("img", "qr");
  qr.src = `/api/rooms/${room}/qr.svg`;
  qr.alt = "QR code of the link to join";
  const arrivals = make("ul", "arrivals");
  arrivals.id = "arrivals";
  const steps = make(
    "div",
    "",
    make("p", "caption", "Go to"),
    make("p", "address", address),
    make("p", "caption", `Enter this code and a ${teams ? "team name" : "nickname"}`),
    make("h1", "room-code", room),
    make("p", "quiet", `${counted(rounds, "question")}, ${seconds} seconds each`),
  );
  return make("section", "lobby", make("div", "card invitation", steps, qr), arrivals);
}

/**
 * How the class answered. A typed answer that only one player gave stays folded away, since
 * anybody could type anything to get it on the wall.
 * @param {Extract<HostState, {phase: "reveal"}>} state
 */
function tallies({ tally = [], players, question, round }) {
  const asked = players.filter((player) => player.first_round <= round).length;
  const isChoice = question.options.length > 0;
  const isShown = (/** @type {Tally} */ one, /** @type {number} */ place) =>
    isChoice || one.right || (one.count > 1 && place <= MOST_WRONG_ANSWERS);
  const rows = tally.map(({ text, count, right }, place) => {
    const row = make(
      "li",
      right ? "tally right" : "tally",
      make("b", right ? "good" : "quiet", right ? "✓" : "✗"),
      isChoice && make("b", `letter option-${place}`, LETTERS[place]),
      output(text),
      make("b", "count", String(count)),
    );
    return styled(row, { share: count / Math.max(1, asked) });
  });
  const shown = rows.filter((_, place) => isShown(tally[place], place));
  const folded = rows.filter((row) => !shown.includes(row));
  const right = tally.find((one) => one.right)?.count ?? 0;
  const answered = tally.reduce((sum, one) => sum + one.count, 0);
  const summary = make("summary", "quiet", counted(folded.length, "other answer"));
  return make(
    "section",
    "",
    make("h2", "caption", `${right} right · ${answered - right} wrong · ${asked - answered} no answer`),
    make("ul", "tallies", ...shown),
    folded.length > 0 && make("details", "", summary, make("ul", "tallies", ...folded)),
  );
}
