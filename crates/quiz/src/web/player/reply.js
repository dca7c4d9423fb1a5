// What a player has typed or locked in for the open question. It outlives a reload or a drop.

import { recall, remember } from "../common/memory.js";

/** @import { Reply } from "./question.js" */
/** @typedef {{question: string, round: number, typed: string, given?: Reply}} Kept */

/** Keeps fast typing well below the server's limit on messages. */
const DRAFT_EVERY_MS = 100;

export class OpenReply {
  /** @param {(message: object) => void} send */
  constructor(send) {
    this.send = send;
    /** @type {Kept} */
    this.kept = recall("sessionStorage", "reply") ?? { question: "", round: 0, typed: "" };
    this.pause = 0;
    this.isBehind = false;
  }

  /**
   * Starts afresh for another question, and sends again what the server may have missed.
   * @param {import("../common/types.js").PlayerState} state
   */
  follow({ room, round, phase, you }) {
    const question = [room, you.name, round].join();
    if (question !== this.kept.question) this.keep({ question, round, typed: "" });
    if (phase !== "question" || you.answered) return;
    if (this.kept.given) this.answer(this.kept.given);
    else if (this.kept.typed) this.draft(this.kept.typed);
  }

  /** @param {Reply} given */
  answer(given) {
    this.keep({ ...this.kept, given });
    this.send({ type: "answer", round: this.kept.round, ...given });
  }

  /** @param {string} typed */
  draft(typed) {
    this.keep({ ...this.kept, typed });
    this.isBehind = this.pause !== 0;
    if (this.isBehind) return;
    this.send({ type: "draft", round: this.kept.round, text: typed });
    this.pause = setTimeout(() => {
      this.pause = 0;
      if (this.isBehind) this.draft(this.kept.typed);
    }, DRAFT_EVERY_MS);
  }

  /** @param {Kept} kept */
  keep(kept) {
    this.kept = kept;
    remember("sessionStorage", "reply", kept);
  }
}
