// Loads the positions for a round's small boards. A WebSocket is opened only for a visible, running game.

import { isOver } from "../../../../protocol/js/board/internals.js";
import { Client } from "../../../../protocol/js/inarow.js";
import { stateOfRecord } from "../../app/archived-game.js";
import { SERVER, publicApi } from "../../app/server.js";
import { redraw } from "../../ui/redraw.js";

/** @import { State, TournamentGame } from "../../../../protocol/js/types.js" */
/** @typedef {{state?: State | null, client?: Client, isFetched?: boolean}} GamePositionSource */

/** @param {GamePositionSource} source */
function stopWatchingGame(source) {
  source.client?.close();
  source.client = undefined;
}

/** @type {(source: GamePositionSource, room: string) => void} */
function watchLiveGame(source, room) {
  const client = (source.client = new Client(SERVER));
  client.on("change", () => {
    source.state = client.state ?? source.state;
    redraw();
  });
  // Retry after a lost connection. After any other error, the board stays empty.
  const tryToWatch = () =>
    client.watch({ room }).catch(({ code }) => {
      if (code === "disconnected" && client.connection !== "closed") tryToWatch();
    });
  tryToWatch();
}

/**
 * @param {GamePositionSource} source
 * @param {string} id
 */
async function loadFinishedGame(source, id) {
  source.isFetched = true;
  const record = await publicApi.game(id).catch(() => null);
  if (record) source.state = stateOfRecord(record);
  redraw();
}

/**
 * Returns a function that maps the visible games to their states. Call that function on every redraw.
 * @param {AbortSignal} signal
 * @returns {(games: TournamentGame[]) => (State | null | undefined)[]}
 */
export function positionLoader(signal) {
  /** @type {Map<string | null, GamePositionSource>} The source of each game's position, keyed by room code. */
  const sources = new Map();
  signal.addEventListener("abort", () => sources.forEach(stopWatchingGame));
  document.addEventListener("visibilitychange", redraw, { signal });

  return (games) => {
    for (const [room, source] of sources) {
      if (games.some((game) => game.room === room)) continue;
      stopWatchingGame(source);
      sources.delete(room);
    }
    return games.map(({ room, game_id, points }) => {
      const source = sources.get(room) ?? {};
      sources.set(room, source);
      const hasEnded = source.state && isOver(source.state);
      if (points || hasEnded || document.hidden || signal.aborted) stopWatchingGame(source);
      else if (room && !source.client) watchLiveGame(source, room);
      if (points && game_id && !hasEnded && !source.isFetched) loadFinishedGame(source, game_id);
      return source.state;
    });
  };
}
