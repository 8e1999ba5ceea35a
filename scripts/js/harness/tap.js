// Records the requests that a client sends.

import { WebSocket } from "./packages.js";

export class Tap {
  #requests = [];

  /** `via` is the server or proxy to connect to: any object with a `url`. */
  constructor(via) {
    const requests = this.#requests;
    this.url = via.url;
    this.WebSocket = class extends WebSocket {
      send(text) {
        requests.push(JSON.parse(text));
        super.send(text);
      }
    };
  }

  /** Returns the requests of one type, oldest first. */
  sent(type) {
    return this.#requests.filter((request) => request.type === type);
  }
}
