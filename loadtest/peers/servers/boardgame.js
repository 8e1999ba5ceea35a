// Gomoku on boardgame.io, which checks the turn itself and sends the whole state after each move.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Server } from "boardgame.io/dist/cjs/server.js";

import { EMPTY, SIZE, moveError, wins } from "./board.js";

/**
 * @typedef {{ cells: number[], last: { row: number, col: number } | null }} State
 * @typedef {{ G: State, ctx: { playOrderPos: number } }} Context
 */

const gomoku = {
  name: "gomoku",
  minPlayers: 2,
  maxPlayers: 2,
  disableUndo: true,
  turn: { minMoves: 1, maxMoves: 1 },

  /** @returns {State} */
  setup: () => ({ cells: Array(SIZE * SIZE).fill(EMPTY), last: null }),

  moves: {
    /**
     * @param {Context} context
     * @param {number} row
     * @param {number} col
     */
    place({ G, ctx }, row, col) {
      if (moveError(G.cells, row, col)) return INVALID_MOVE;
      G.cells[row * SIZE + col] = ctx.playOrderPos + 1;
      G.last = { row, col };
      return undefined;
    },
  },

  /** @param {Context} context */
  endIf({ G: { cells, last } }) {
    if (last && wins(cells, last.row, last.col)) {
      return { winner: cells[last.row * SIZE + last.col] - 1 };
    }
    return cells.includes(EMPTY) ? undefined : { draw: true };
  },
};

const server = Server({ games: [gomoku], origins: false });
// boardgame.io passes `port` to Node's `listen`, so an object here can set the bind address too.
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
console.log(`listening on http://127.0.0.1:${appServer.address().port}`);
