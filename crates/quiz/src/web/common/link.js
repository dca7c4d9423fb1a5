// A socket to the server that comes back by itself.

import { byId } from "./dom.js";

const PING_EVERY_MS = 2000;
const MOST_UNANSWERED_PINGS = 3;

/** @template Message */
export class Link {
  /**
   * @param {() => object} hello Makes the first message of each connection.
   * @param {(message: Message) => void} receive
   */
  constructor(hello, receive) {
    this.hello = hello;
    this.receive = receive;
    /** @type {WebSocket | undefined} */
    this.socket = undefined;
    this.timer = 0;
  }

  open() {
    this.hangUp();
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`);
    let unanswered = 0;
    this.socket = socket;
    socket.onopen = () => this.send(this.hello());
    socket.onclose = () => this.retry();
    socket.onmessage = (event) => {
      unanswered = 0;
      byId("offline").hidden = true;
      const message = JSON.parse(event.data);
      if ("ms_left" in message) message.deadline = performance.now() + message.ms_left;
      if (message.type !== "pong") this.receive(message);
    };
    // A phone that loses its Wi-Fi gets no close event.
    this.timer = setInterval(() => {
      unanswered += 1;
      if (unanswered > MOST_UNANSWERED_PINGS) this.retry();
      else this.send({ type: "ping" });
    }, PING_EVERY_MS);
  }

  /** @param {object} message Dropped while there is no connection. */
  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  hangUp() {
    clearInterval(this.timer);
    if (this.socket) {
      this.socket.onclose = this.socket.onmessage = this.socket.onopen = null;
      this.socket.close();
    }
  }

  retry() {
    this.hangUp();
    byId("offline").hidden = false;
    // At different moments, so that a class does not come back all at once.
    this.timer = setTimeout(() => this.open(), 300 + Math.random() * 700);
  }
}
