// The positions on the small boards. Only a running game that is in view holds a connection.

import { isOver } from "../../../../protocol/js/board/internals.js";
import { Client } from "../../../../protocol/js/inarow.js";
import { stateOf } from "../../app/record.js";
import { SERVER, publicApi } from "../../app/server.js";
import { redraw } from "../../ui/redraw.js";

/** @import { State, TournamentGame } from "../../../../protocol/js/types.js" */
/** @typedef {{state?: State | null, client?: Client, isFetched?: boolean}} Source */

/** @param {Source} source */
function hangUp(source) {
  source.client?.close();
  source.client = undefined;
}

/**
 * @param {Source} source
 * @param {string} room
 */
function watch(source, room) {
  const client = (source.client = new Client(SERVER));
  client.on("change", () => {
    source.state = client.state ?? source.state;
    redraw();
  });
  // A board that cannot be had stays empty, and its link says why.
  const knock = () =>
    client.watch({ room }).catch(({ code }) => {
      if (code === "disconnected" && client.connection !== "closed") knock();
    });
  knock();
}

/**
 * @param {Source} source
 * @param {string} id
 */
async function fetchEnding(source, id) {
  source.isFetched = true;
  const record = await publicApi.game(id).catch(() => null);
  if (record) source.state = stateOf(record);
  redraw();
}

/**
 * Gives a function to call on every redraw with the games that show, which gives their states.
 * @param {AbortSignal} signal
 * @returns {(games: TournamentGame[]) => (State | null | undefined)[]}
 */
export function positions(signal) {
  /** @type {Map<string | null, Source>} By room. */
  const sources = new Map();
  signal.addEventListener("abort", () => sources.forEach(hangUp));
  document.addEventListener("visibilitychange", redraw, { signal });

  return (games) => {
    for (const [room, source] of sources) {
      if (games.some((game) => game.room === room)) continue;
      hangUp(source);
      sources.delete(room);
    }
    return games.map(({ room, game_id, points }) => {
      const source = sources.get(room) ?? {};
      sources.set(room, source);
      const hasEnding = source.state && isOver(source.state);
      if (points || hasEnding || document.hidden || signal.aborted) hangUp(source);
      else if (room && !source.client) watch(source, room);
      if (points && game_id && !hasEnding && !source.isFetched) fetchEnding(source, game_id);
      return source.state;
    });
  };
}
