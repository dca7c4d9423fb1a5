// The messages that the server sends. The link adds `deadline`, on the page's own clock.

/** @typedef {"lobby" | "question" | "reveal" | "leaderboard" | "podium"} Phase */
/** @typedef {{code: string, stdin: string, options: string[]}} Question */
/** @typedef {{output: string, is_error: boolean, explanation: string}} Reveal */
/** @typedef {{text: string, count: number, right: boolean}} Tally */
/** @typedef {{name: string, score: number, gained: number, rank: number, previous_rank: number}} Score */
/** @typedef {Score & {seat: number, connected: boolean, moved: boolean, answered: boolean, first_round: number}} Player */
/** @typedef {{room: string, created: number, phase: Phase, round: number, rounds: number, players: number}} Summary */
/** @typedef {{room: string, name: string, token?: string}} Seat */

/**
 * @typedef {{type: "state", room: string, round: number, rounds: number, teams: boolean, seconds: number} & (
 *   | {phase: "lobby"}
 *   | {phase: "question", question: Question, ms_left: number, deadline: number}
 *   | {phase: "reveal", question: Question, reveal: Reveal}
 *   | {phase: "leaderboard" | "podium", leaders: Score[]}
 * )} State
 */
/** @typedef {State & {you: Score & {answered: boolean, first_round: number, answer?: string, right?: boolean}}} PlayerState */
/** @typedef {State & {players: Player[], locked: boolean, saved: boolean, tally?: Tally[]}} HostState */

/** @typedef {{type: "refused", reason: string, message: string}} Refused */
/** @typedef {PlayerState | Refused | {type: "joined"} & Seat | {type: "answered", round: number}} ToPlayer */
/** @typedef {HostState | Refused | {type: "rooms", rooms: Summary[]}} ToHost */

export {};
