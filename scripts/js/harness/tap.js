// Records a client's requests, and can refuse some as a server of an earlier release would.

import { WebSocket } from "./packages.js";

export class Tap {
  #requests = [];

  /**
   * `via` is anything with a `url`. If `unknownField` gives a field's name for a request, that
   * request is not passed on, and is refused as a `bad_request` with that field.
   */
  constructor(via, unknownField = () => null) {
    const requests = this.#requests;
    this.url = via.url;
    this.WebSocket = class extends WebSocket {
      send(text) {
        const request = JSON.parse(text);
        requests.push(request);
        const field = unknownField(request);
        if (!field) return super.send(text);
        const { id } = request;
        const refusal = { type: "error", code: "bad_request", message: "unknown", field, id };
        setImmediate(() => this.onmessage?.({ data: JSON.stringify(refusal) }));
      }
    };
  }

  /** The requests of one type, oldest first. */
  sent(type) {
    return this.#requests.filter((request) => request.type === type);
  }
}
