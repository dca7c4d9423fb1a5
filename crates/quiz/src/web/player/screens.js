// What a player sees in each phase. Every screen has one h1, which takes the focus.

import { codeCard } from "../common/code.js";
import { make } from "../common/dom.js";
import { answerCard, explanation, option, ordinal, output, scoreRow, timer } from "../common/parts.js";
import { chosenAnswer, typedAnswer } from "./question.js";

/** @import { PlayerState, Question } from "../common/types.js" */
/** @import { Answering, Reply } from "./question.js" */

/**
 * @param {PlayerState} state
 * @param {Reply | undefined} given What this page sent for the open question.
 * @param {Answering} answering
 */
export function screen(state, given, answering) {
  switch (state.phase) {
    case "lobby":
      return make(
        "section",
        "screen waiting",
        make("p", "mark", "✓"),
        make("h1", "", state.teams ? "Your team is in" : "You're in"),
        make("p", "quiet", "The host will start the game."),
      );
    case "question": {
      const { question, you } = state;
      const { options } = question;
      const ask = () => (options.length ? chosenAnswer(options, answering.answer) : typedAnswer(answering));
      return make(
        "section",
        "screen",
        timer(state.deadline, state.seconds),
        make("h1", "", you.answered ? "Locked in" : "What does this print?"),
        codeCard(question),
        you.answered ? lockedIn(question, given) : ask(),
      );
    }
    case "reveal":
      return make(
        "section",
        "screen",
        verdict(state),
        answerCard(state.reveal),
        state.you.right === false && yourAnswer(output(state.you.answer ?? "")),
        codeCard(state.question),
        explanation(state.reveal.explanation),
      );
    default:
      return standing(state);
  }
}

/**
 * @param {Question} question
 * @param {Reply | undefined} given
 */
function lockedIn({ options }, given) {
  const waiting = make("p", "quiet", "Waiting for the others…");
  if (!given) return waiting;
  const shown =
    "text" in given
      ? yourAnswer(output(given.text))
      : make("ul", "options", option("li", options[given.choice], given.choice));
  return make("div", "screen", shown, waiting);
}

/** @param {HTMLElement} shown */
function yourAnswer(shown) {
  return make("section", "card", make("h2", "caption", "You said"), shown);
}

/** @param {PlayerState} state */
function verdict({ round, you: { answered, right, gained, first_round } }) {
  if (first_round > round) return make("h1", "", "You're in from the next question");
  if (right) return make("h1", "verdict right", "✓ Right ", make("span", "", `+${gained}`));
  return make("h1", "verdict wrong", answered ? "✗ Not this time" : "– No answer");
}

/** @param {Extract<PlayerState, {leaders: unknown}>} state */
function standing({ phase, you, leaders }) {
  const scorers = leaders.filter((leader) => leader.score > 0);
  const rows = scorers.map((leader) => {
    const row = scoreRow(leader);
    row.classList.toggle("you", leader.name === you.name);
    return row;
  });
  const verb = phase === "podium" ? "finished" : "are";
  return make(
    "section",
    "screen standing",
    make("p", "caption", phase === "podium" ? "Game over" : "Leaderboard"),
    scorers.length > 0
      ? make("h1", "", `You ${verb} `, make("b", "place", ordinal(you.rank)))
      : make("h1", "", phase === "podium" ? "Nobody scored" : "Nobody has scored yet"),
    make("p", "quiet", `${you.score} points`),
    make("ol", "scores", ...rows),
  );
}
