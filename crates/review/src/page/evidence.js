// The student's code and results.

import { make, part } from "./dom.js";
import { ask } from "./server.js";

/**
 * @typedef {{file: string, line: number}} Place
 * @typedef {{html: string, tests: {id: string, score: number}[], places: Place[],
 *   handedIn: string | null}} Results
 */

/** Counts what has been asked for, so that a slow answer never shows under another's name. */
let latest = 0;
let shownCode = "";

/** @param {string} name */
export function showPane(name) {
  for (const tab of document.querySelectorAll("[data-pane]")) {
    const pane = tab.getAttribute("data-pane") ?? "";
    tab.ariaSelected = String(pane === name);
    part(pane).hidden = pane !== name;
  }
}

/**
 * Draws a student's results and code, unless another student has been asked for meanwhile.
 * @param {string} id
 * @param {string | null} work The code is fetched again only if this has changed.
 * @param {(results: Results) => void} drawn Called once the results are on the page.
 */
export async function drawEvidence(id, work, drawn) {
  const [number, query, code] = [++latest, `?id=${encodeURIComponent(id)}`, JSON.stringify([id, work])];
  if (code !== shownCode) {
    shownCode = "";
    for (const pane of ["code", "results", "marks"]) part(pane).replaceChildren();
    part("panes").scrollTop = 0;
  }
  /** @type {Results} */
  const results = await ask(`student${query}`);
  if (number !== latest) return;
  // The report's own templates made this, and escaped all that students wrote.
  part("results").replaceChildren(...new DOMParser().parseFromString(results.html, "text/html").body.childNodes);
  drawn(results);
  if (code === shownCode) return;
  const files = await ask(`source${query}`).then(
    (source) => listing(source, results.places),
    (error) => [make("p", { className: "caveat" }, error.message)],
  );
  if (number !== latest) return;
  part("code").replaceChildren(...files);
  shownCode = code;
}

/**
 * @param {{files: {name: string, spans: [string, string | null][]}[], leftOut: string[], isChanged: boolean}} source
 * @param {Place[]} places
 */
function listing({ files, leftOut, isChanged }, places) {
  /** @type {HTMLElement[]} */
  const shown = files.map(({ name, spans }) => {
    const lines = linesOf(spans);
    for (const { file, line } of places) {
      if (`/${name}`.endsWith(`/${file}`)) lines[line - 1]?.classList.add("blamed");
    }
    const code = make("pre");
    for (const line of lines) code.append(line);
    return make("figure", { className: "terminal source" }, make("figcaption", {}, name), code);
  });
  if (isChanged) shown.unshift(make("p", { className: "caveat" }, "These files have changed since they were graded. Regrade under Play."));
  if (leftOut.length) shown.push(make("p", { className: "aside" }, `Not shown, being large or no text: ${leftOut.slice(0, 50).join(", ")}`));
  return shown.length ? shown : [make("p", { className: "aside" }, "No file was handed in.")];
}

/** @param {[string, string | null][]} spans */
function linesOf(spans) {
  const lines = [make("span", { className: "line" })];
  for (const [kind, text] of spans) {
    (text ?? "").split("\n").forEach((piece, index) => {
      if (index > 0) lines.push(make("span", { className: "line" }));
      if (piece) lines.at(-1)?.append(kind === "other" ? piece : make("span", { className: kind }, piece));
    });
  }
  return lines.at(-1)?.hasChildNodes() ? lines : lines.slice(0, -1);
}
