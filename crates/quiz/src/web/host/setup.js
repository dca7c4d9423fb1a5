// The form for a new game, with its live count, and the list of rooms.

import { button, byId, find, make } from "../common/dom.js";
import { counted } from "../common/parts.js";

/** @typedef {{count: number, filters: Record<string, string[]>, verified: boolean, address: string}} Meta */

const FACETS = ["tier", "difficulty", "topic"];
const DIFFICULTIES = ["easy", "medium", "tricky"];
const TIERS = new Map([
  ["core", "Core only (no imports)"],
  ["library", "Library only"],
]);

const form = find("#setup", HTMLFormElement);
const roundsField = find("#rounds", HTMLInputElement);
/** @param {string} facet */
const menu = (facet) => find(`#${facet}`, HTMLSelectElement);
const chosenFilters = () => Object.fromEntries(FACETS.map((facet) => [facet, menu(facet).value]));
let latestRequest = 0;
/** A room has been asked for, and the server has not yet replied. */
let isCreating = false;
/** Kept, so that passing through a narrow filter does not shorten the game. */
let wantedRounds = roundsField.valueAsNumber;

/** @returns {Promise<Meta | undefined>} Nothing while the server is down. */
export function fetchMeta() {
  const query = new URLSearchParams(chosenFilters());
  return fetch(`/api/meta?${query}`).then((reply) => reply.json()).catch(() => undefined);
}

/** @param {(message: object) => void} send */
export function watchSetup(send) {
  const isFull = () => new FormData(form).get("mode") === "full";
  form.addEventListener("change", (event) => {
    const length = find("#length", HTMLFieldSetElement);
    length.hidden = length.disabled = !isFull();
    if (event.target === roundsField) wantedRounds = roundsField.valueAsNumber || wantedRounds;
    if (event.target instanceof HTMLSelectElement) recount();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (isCreating) return;
    isCreating = true;
    const fields = new FormData(form);
    send({
      type: "create",
      mode: fields.get("mode"),
      answers: fields.get("answers"),
      teams: fields.has("teams"),
      ...(isFull() && { rounds: Number(fields.get("rounds")), seconds: Number(fields.get("seconds")) }),
      ...chosenFilters(),
    });
  });
}

export function allowCreating() {
  isCreating = false;
}

/**
 * @param {import("../common/types.js").Summary[]} rooms
 * @param {(code: string) => void} open
 * @param {(message: object) => void} send
 */
export function drawSetup(rooms, open, send) {
  const rows = rooms.map(({ room, created, phase, round, rounds, players }) => {
    const progress = phase === "podium" ? "finished" : `${round} of ${rounds}`;
    const date = new Date(1000 * created);
    const time = make("time", "", date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }));
    time.dateTime = date.toISOString();
    return make(
      "li",
      "",
      make("b", "pill", room),
      make("span", "quiet name", time, `${counted(players, "player")}, ${progress}`),
      button("Open", `Open ${room}`, () => open(room)),
      button("Close", `Close ${room}`, () => {
        if (confirm(`Close room ${room} and delete its results?`)) send({ type: "close", room });
      }),
    );
  });
  byId("rooms").replaceChildren(...rows);
  byId("saved").hidden = rooms.length === 0;
  recount();
}

async function recount() {
  const request = ++latestRequest;
  const meta = await fetchMeta();
  if (!meta || request !== latestRequest) return;
  for (const facet of FACETS) fillMenu(facet, meta.filters[facet]);
  byId("unverified").hidden = meta.verified;
  byId("count").textContent = meta.count === 1 ? "1 snippet matches" : `${meta.count} snippets match`;
  find("#create", HTMLButtonElement).disabled = meta.count === 0;
  if (meta.count > 0) {
    roundsField.max = String(meta.count);
    if (document.activeElement !== roundsField) roundsField.valueAsNumber = Math.min(wantedRounds, meta.count);
  }
}

/**
 * @param {string} facet
 * @param {string[]} values
 */
function fillMenu(facet, values) {
  const select = menu(facet);
  // Refilling a menu that is open would shut it.
  if (select.dataset.values === values.join()) return;
  select.dataset.values = values.join();
  values.sort((one, other) => DIFFICULTIES.indexOf(one) - DIFFICULTIES.indexOf(other));
  /** @param {string} value */
  const label = (value) => (facet === "tier" && TIERS.get(value)) || value[0].toUpperCase() + value.slice(1);
  select.replaceChildren(select.options[0], ...values.map((value) => new Option(label(value), value)));
}
