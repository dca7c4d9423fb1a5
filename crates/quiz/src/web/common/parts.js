// Pieces of a question that the host's page and the players' both show.

import { make, styled } from "./dom.js";

/** An option is known by its letter as well as its colour. */
export const LETTERS = "ABCD";

/** @param {string} text */
export function output(text) {
  return text.trim() ? make("samp", "", text) : make("em", "quiet", "(nothing)");
}

/**
 * @template {"button" | "li"} Tag
 * @param {Tag} tag
 * @param {string} text
 * @param {number} place
 */
export function option(tag, text, place) {
  return make(tag, `option option-${place}`, make("b", "letter", LETTERS[place]), output(text));
}

/** @param {import("./types.js").Reveal} reveal */
export function answerCard(reveal) {
  const heading = make("h2", "caption", reveal.is_error ? "It raises" : "It prints");
  return make("section", "card answer", heading, output(reveal.output));
}

/** @param {string} text Words between backquotes are set as code. */
export function explanation(text) {
  const parts = text.split(/`([^`]+)`/);
  const nodes = parts.map((part, place) => (place % 2 ? make("code", "", part) : part));
  return text !== "" && make("p", "explanation", ...nodes);
}

/**
 * A countdown for the eye only: the server's clock decides. It stops when it leaves the page.
 * @param {number} deadline On the page's clock.
 * @param {number} seconds
 */
export function timer(deadline, seconds) {
  const digits = make("b", "");
  const element = make("div", "timer", make("span", "bar"), digits);
  element.setAttribute("role", "timer");
  const draw = () => {
    const left = Math.max(0, deadline - performance.now()) / 1000;
    digits.textContent = `${Math.ceil(left)} s`;
    styled(element, { share: left / seconds }).classList.toggle("urgent", left <= 5);
  };
  const ticking = setInterval(() => (element.isConnected ? draw() : clearInterval(ticking)), 200);
  draw();
  return element;
}

/** @param {number} rank */
export function ordinal(rank) {
  const isTeen = Math.floor(rank / 10) % 10 === 1;
  return `${rank}${(!isTeen && ["th", "st", "nd", "rd"][rank % 10]) || "th"}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {import("./types.js").Score} score */
export function scoreRow({ name, score, gained, rank, previous_rank }) {
  // Before anybody has scored, everybody is first.
  const climb = score === gained && previous_rank === 1 ? 0 : previous_rank - rank;
  const arrow = climb > 0 ? `▲ ${climb}` : `▼ ${-climb}`;
  return make(
    "li",
    "score-row",
    make("b", "rank", String(rank)),
    make("bdi", "name", name),
    make("span", climb > 0 ? "climb good" : "climb quiet", climb !== 0 && arrow),
    make("span", "gained good", gained > 0 && `+${gained}`),
    make("b", "total", String(score)),
  );
}
