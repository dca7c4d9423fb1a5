// Shows Python with its syntax coloured.

import { make, styled } from "./dom.js";

const KEYWORDS =
  "and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|" +
  "global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield";

/** @type {[string, string][]} Each kind of token is also a class in the style sheet. */
const TOKENS = [
  ["comment", "#.*"],
  ["string", String.raw`[rbfuRBFU]{0,2}(?:"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`],
  ["keyword", String.raw`(?:${KEYWORDS})\b`],
  ["constant", String.raw`(?:True|False|None)\b|\d\w*(?:\.\d\w*)?`],
  ["call", String.raw`[\p{L}_][\p{L}\d_]*(?=\()`],
  ["plain", String.raw`[\p{L}_][\p{L}\d_]*|\s+|[^]`],
];
const TOKEN = new RegExp(TOKENS.map(([, pattern]) => `(${pattern})`).join("|"), "gu");

/**
 * The code and its input, in a box that knows their size, so that the type can be fitted to it.
 * @param {import("./types.js").Question} question
 */
export function codeCard({ code, stdin }) {
  const tokens = [...code.matchAll(TOKEN)].map((match) => {
    const [kind] = TOKENS[match.slice(1).findIndex((text) => text !== undefined)];
    return make("span", kind, match[0]);
  });
  const card = make(
    "div",
    "code",
    make("pre", "", ...tokens),
    stdin !== "" && make("pre", "stdin", make("span", "comment", "Input\n"), stdin),
  );
  // So that a keyboard can scroll it.
  card.tabIndex = 0;
  const lines = (stdin ? `${code}\n\n\n${stdin}` : code).split("\n");
  const columns = Math.max(...lines.map((line) => line.replaceAll("\t", "    ").length));
  return styled(card, { lines: lines.length, columns });
}
