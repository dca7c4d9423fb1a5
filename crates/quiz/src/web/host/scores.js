// The leaderboard and the podium.

import { make, styled } from "../common/dom.js";
import { ordinal, scoreRow } from "../common/parts.js";

/** @import { Player } from "../common/types.js" */

/**
 * Each row starts where it stood before this question, and slides to its place.
 * @param {Player[]} players Best first.
 */
export function leaderboard(players) {
  const before = [...players].sort((one, other) => one.previous_rank - other.previous_rank || one.seat - other.seat);
  const best = Math.max(1, players[0]?.score ?? 0);
  const rows = players.map((player, place) =>
    styled(scoreRow(player), {
      rise: before.indexOf(player) - place,
      share: player.score / best,
      had: (player.score - player.gained) / best,
    }),
  );
  return make("section", "leaderboard", make("h1", "", "Leaderboard"), scrolling(make("ol", "scores", ...rows)));
}

/**
 * Players with equal scores share a step. Those with no points are counted, and not named.
 * @param {Player[]} players Best first.
 */
export function podium(players) {
  const scorers = players.filter((player) => player.score > 0);
  const rest = players.length - scorers.length;
  const steps = [1, 2, 3].flatMap((rank) => {
    const winners = scorers.filter((player) => player.rank === rank);
    if (winners.length === 0) return [];
    const names = make("p", "winners", ...winners.map(({ name }) => make("bdi", "", name)));
    const block = make("p", "block", make("b", "", ordinal(rank)), `${winners[0].score} points`);
    return make("li", `step step-${rank}`, names, block);
  });
  const others = scorers.filter((player) => player.rank > 3).map(scoreRow);
  return make(
    "section",
    "podium",
    make("h1", "", scorers.length > 0 ? "Final scores" : "Nobody scored"),
    make("div", "split", make("ol", "steps", ...steps), others.length > 0 && scrolling(make("ol", "scores", ...others))),
    scorers.length > 0 && rest > 0 && make("p", "quiet", `and ${rest} more with no points`),
  );
}

/** @param {HTMLElement} list */
function scrolling(list) {
  list.tabIndex = 0;
  return list;
}
