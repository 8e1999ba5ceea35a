// A TCP proxy to a test's server, for simulating network faults. The proxy's address stays the
// same when the server restarts.

import { once } from "node:events";
import { connect, createServer } from "node:net";

const REQUEST_LINES = /[A-Z]+ \/\S*(?= HTTP\/1\.1\r\n)/g;

export class Wire {
  url = "";
  /** How many times a client has tried to connect through this proxy. */
  attempts = 0;
  /** How many bytes have arrived, in both directions together. */
  bytes = 0;
  /** The method and path of each HTTP request so far, such as `GET /v1/ws`. */
  requests = [];
  /** While true, new connections are closed at once. */
  isDown = false;
  /** The delay added in each direction. A change affects only new connections. */
  delayMs = 0;
  #server;
  /** The open connections. Each direction forwards bytes up to its allowance, and buffers the rest. */
  #links = new Set();

  static async to(test, server) {
    const wire = new Wire(server);
    const listener = createServer({ noDelay: true }, (near) => wire.#accept(near));
    await once(listener.listen(0, "127.0.0.1"), "listening");
    wire.url = `http://127.0.0.1:${listener.address().port}`;
    test.after(() => {
      listener.close();
      wire.cut();
    });
    return wire;
  }

  constructor(server) {
    this.#server = server;
  }

  /** Returns how many bytes the proxy is buffering towards the server (`up`) or client (`down`). */
  held(direction) {
    return [...this.#links].reduce((sum, link) => sum + link[direction].held.length, 0);
  }

  /** Sets how many more bytes each open connection may forward to (`up`) and from the server. */
  allow({ up = Infinity, down = Infinity }) {
    for (const link of this.#links) {
      link.up.allow(up);
      link.down.allow(down);
    }
  }

  /** Closes the open connections, and discards any bytes that the proxy is buffering. */
  cut() {
    for (const link of this.#links) link.end();
  }

  #accept(near) {
    this.attempts += 1;
    if (this.isDown || !this.#server.port) return near.destroy();
    const far = connect({ host: "127.0.0.1", port: this.#server.port, noDelay: true });
    const end = () => {
      this.#links.delete(link);
      near.destroySoon();
      far.destroySoon();
    };
    const link = {
      up: new Valve(near, far, this.delayMs),
      down: new Valve(far, near, this.delayMs),
      end,
    };
    this.#links.add(link);
    for (const socket of [near, far]) socket.on("data", ({ length }) => (this.bytes += length));
    near.on("data", (bytes) => this.requests.push(...(`${bytes}`.match(REQUEST_LINES) ?? [])));
    const endInTurn = this.delayMs ? () => setTimeout(end, this.delayMs) : end;
    for (const socket of [near, far]) socket.on("error", end).on("close", endInTurn);
  }
}

class Valve {
  held = Buffer.alloc(0);
  #allowance = Infinity;
  #to;

  constructor(from, to, delayMs) {
    this.#to = to;
    const arrive = (bytes) => {
      this.held = Buffer.concat([this.held, bytes]);
      this.allow(this.#allowance);
    };
    from.on("data", (bytes) => (delayMs ? setTimeout(arrive, delayMs, bytes) : arrive(bytes)));
  }

  allow(bytes) {
    const passing = this.held.subarray(0, Math.min(bytes, this.held.length));
    this.held = this.held.subarray(passing.length);
    this.#allowance = bytes - passing.length;
    if (this.#to.writable) this.#to.write(passing);
  }
}
