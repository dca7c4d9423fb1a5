// The dialog for removing players, locking, ending and downloading.

import { button, byId, find, make } from "../common/dom.js";

/** @import { HostState, Player } from "../common/types.js" */

const dialog = find("#manager", HTMLDialogElement);
const lock = find("#lock", HTMLInputElement);

/**
 * @param {object} host
 * @param {(message: object) => void} host.send
 * @param {() => void} host.leave
 * @param {() => {key: string, room?: string}} host.access
 */
export function watchManager({ send, leave, access }) {
  byId("manage").addEventListener("click", () => dialog.showModal());
  lock.addEventListener("change", () => send({ type: "lock", locked: lock.checked }));
  byId("leave").addEventListener("click", () => {
    dialog.close();
    leave();
  });
  byId("end").addEventListener("click", () => {
    if (!confirm("End the game and show the podium?")) return;
    dialog.close();
    send({ type: "end" });
  });
  for (const control of document.querySelectorAll("[data-sheet]")) {
    control.addEventListener("click", () => download(access(), `${control.getAttribute("data-sheet")}.csv`));
  }
}

/**
 * @param {HostState} state
 * @param {(message: object) => void} send
 */
export function drawManager(state, send) {
  lock.checked = state.locked;
  byId("end").hidden = state.phase === "podium";
  drawPlayers(byId("roster"), state, "Remove", send);
}

/**
 * Lists the players in the order of joining. Rows are kept, so that a click or the focus is not
 * lost while others come and go.
 * @param {HTMLElement} list
 * @param {HostState} state
 * @param {string} removeText
 * @param {(message: object) => void} send
 */
export function drawPlayers(list, { room, players }, removeText, send) {
  const rows = new Map([...list.children].map((row) => [row.getAttribute("data-seat"), row]));
  for (const player of [...players].sort((one, other) => one.seat - other.seat)) {
    const seat = `${room}/${player.seat}`;
    const row = rows.get(seat) ?? list.appendChild(playerRow(player, removeText, send));
    rows.delete(seat);
    row.setAttribute("data-seat", seat);
    const note = find(".away", HTMLElement, row);
    note.textContent = player.connected ? "changed device" : "offline";
    note.hidden = player.connected && !player.moved;
  }
  for (const gone of rows.values()) gone.remove();
}

/**
 * @param {Player} player
 * @param {string} removeText
 * @param {(message: object) => void} send
 */
function playerRow({ name, seat }, removeText, send) {
  const remove = button(removeText, `Remove ${name}`, () => {
    if (confirm("Remove this player and their score?")) send({ type: "remove", seat });
  });
  return make("li", "", make("bdi", "name", name), make("small", "away quiet"), remove);
}

/**
 * The key goes in a header, since a link would leave it in the browser's list of downloads.
 * @param {{key: string, room?: string}} access
 * @param {string} sheet
 */
async function download({ key, room }, sheet) {
  const headers = { Authorization: `Bearer ${key}` };
  const reply = await fetch(`/api/rooms/${room}/${sheet}`, { headers }).catch(() => undefined);
  if (!reply?.ok) {
    dialog.close();
    byId("notice").textContent = (await reply?.text()) ?? "The server did not answer.";
    return;
  }
  const link = make("a", "");
  link.href = URL.createObjectURL(await reply.blob());
  link.download = `${room}-${sheet}`;
  link.click();
}
