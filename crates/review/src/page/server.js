// The class as the server last gave it, and the requests that change it.

import { byId, complain, part } from "./dom.js";

/**
 * @typedef {"error" | "review" | "new-work" | "late" | "manual" | "rubric"} Kind
 * @typedef {{kind: Kind, text: string, ids: string[]}} Question
 * @typedef {{name: string, score: string, badge: string, tone: string, late: string | null,
 *   is_copy: boolean, questions: Question[]}} Summary
 * @typedef {{id: string, name: string, level: string | null, pending?: string[]}} RubricLine
 * @typedef {{id: string, summary: Summary, rubric: RubricLine[], work: string | null,
 *   decided: any}} Student `decided` is what overrides.yaml holds under the id, with scalars as text.
 * @typedef {{revision: number, assignment: string, students: Student[],
 *   tests: Record<string, {name: string, points: number, runs: boolean}>, levels: Record<string, string[]>,
 *   playable: string[], causes: {text: string, failed: [string, string[]][]}[],
 *   doubts: {text: string, remedy: string[]}[], strays: {path: string, reason: string}[]}} Class
 * @typedef {{student: string, key: string[], value: any, was: any}} Change
 * @typedef {{before: number, revision: number, students: Student[], undo: Change[]}} Saved
 */

const KEY = new URLSearchParams(location.search).get("key") ?? "";
const MOST_UNDOS = 200;

/**
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const response = await fetch(`/api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "x-gradeline-key": KEY, "content-type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Start `gradeline review` again, and open its new link.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export class Desk {
  /** @type {Map<string, Student>} In the order of their names. */
  students = new Map();
  /** @type {Change[][]} It outlasts a reload of this tab. */
  undos = JSON.parse(sessionStorage.getItem("undos") ?? "[]");
  /** Requests go one after another, so that the page can move on before one is answered. */
  #queue = Promise.resolve();
  unsaved = 0;

  /**
   * @param {Class} first
   * @param {() => void} changed
   */
  constructor(first, changed) {
    this.class = first;
    this.changed = changed;
    this.#take(first);
    this.#showState("");
  }

  /** @param {Class} whole */
  #take(whole) {
    this.class = whole;
    this.students = new Map(whole.students.map((student) => [student.id, student]));
  }

  /** Takes up what another tab, an editor or a grading has changed. */
  refresh() {
    return this.#inTurn(() => this.#fetchClass()).catch(complain);
  }

  async #fetchClass() {
    const whole = await ask(`class?since=${this.class.revision}`);
    if (!whole) return;
    this.#take(whole);
    this.changed();
  }

  /**
   * @param {Change[]} changes
   * @param {string} about Whose they are, for a message.
   */
  save(changes, about) {
    return this.#change(() => ask("decisions", changes), about, true);
  }

  /** @param {File} table */
  importMarks(table) {
    return this.#change(() => ask("marks", table), table.name, true);
  }

  /** Takes back this tab's last decision, and gives the changes that did so. */
  async undo() {
    /** @type {Change[]} */
    let changes = [];
    const isUndone = await this.#change(() => ask("decisions", (changes = this.undos.pop() ?? [])), "undo", false);
    return isUndone ? changes : [];
  }

  /** @param {string} id */
  async regrade(id) {
    this.#showState("Grading…");
    try {
      await this.#queue;
      await ask("regrade", { id });
      await this.refresh();
      this.#showState("Graded again");
    } catch (error) {
      this.#showState("");
      complain(error);
    }
  }

  /**
   * Gives whether it was saved.
   * @param {() => Promise<Saved>} request
   * @param {string} about
   * @param {boolean} canBeUndone
   */
  async #change(request, about, canBeUndone) {
    this.unsaved++;
    this.#showState("Saving…");
    try {
      await this.#inTurn(async () => {
        const saved = await request().finally(() => this.unsaved--);
        for (const student of saved.students) this.students.set(student.id, student);
        // Otherwise something else has changed too, which the next refresh brings.
        if (saved.before === this.class.revision) this.class.revision = saved.revision;
        if (canBeUndone && saved.undo.length) this.undos = [...this.undos, saved.undo].slice(-MOST_UNDOS);
        const count = saved.students.length;
        const done = ["Nothing changed", `Saved: ${about}`][count] ?? `Saved for ${count} students`;
        this.#showState(this.unsaved ? "Saving…" : done);
      });
      this.changed();
      return true;
    } catch (error) {
      this.#showState("Not saved");
      complain(`${about}: ${error instanceof Error ? error.message : error}`);
      await this.refresh();
      this.changed();
      return false;
    }
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {string} text */
  #showState(text) {
    part("saved").textContent = text;
    byId("undo", HTMLButtonElement).disabled = !this.undos.length && !this.unsaved;
    try {
      sessionStorage.setItem("undos", JSON.stringify(this.undos));
    } catch {
      // With the storage full, undoing still works until a reload.
      sessionStorage.removeItem("undos");
    }
  }
}
