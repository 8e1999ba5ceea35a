// Gomoku on Colyseus. Moves are broadcast as messages, because Colyseus's state synchronisation
// would delay each move by up to 50 ms.

import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { Game } from "./game.js";

/** @typedef {import("@colyseus/core").Client} Client */

class GomokuRoom extends Room {
  maxClients = 2;
  #game = new Game(({ type, ...fields }) => this.broadcast(type, fields));

  onCreate() {
    // The room has no state to sync, so sync rarely. Turning syncing off would start a 60 Hz timer.
    this.patchRate = 1000;
    this.onMessage("move", (client, cell) => {
      sendErrorIfAny(client, this.#game.move(client.userData.seat, cell?.row, cell?.col));
    });
    this.onMessage("rematch", (client) => {
      sendErrorIfAny(client, this.#game.rematch(client.userData.seat));
    });
  }

  /** @param {Client} client */
  async onJoin(client) {
    client.userData = { seat: this.#game.takeSeat() };
    if (this.#game.isFull) {
      this.#game.start();
      await this.lock();
    }
  }
}

/**
 * @param {Client} client
 * @param {string | null} code
 */
function sendErrorIfAny(client, code) {
  if (code) client.send("error", { code });
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("gomoku", GomokuRoom);
await server.listen(0, "127.0.0.1");
console.log(`listening on http://127.0.0.1:${transport.server.address().port}`);
