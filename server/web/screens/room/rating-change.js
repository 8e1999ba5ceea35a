// What a rated game did to its players' ratings, which only its record says.

import { isOver, pause } from "../../../../protocol/js/board/internals.js";
import { publicApi } from "../../app/server.js";
import { RATINGS } from "../../text/ratings.js";
import { announce } from "../../ui/notices.js";
import { redraw } from "../../ui/redraw.js";

/** @import { GameRecord } from "../../../../protocol/js/types.js" */
/** @import { Room } from "./context.js" */

/** The waits before each look. A record takes a moment to appear, or a minute after a crash. */
const WAITS_MS = [300, 700, 1500, 3000, 5000, 10_000, 20_000, 40_000];

/**
 * Gives a function for the players of the game that has ended, once its record has come.
 * @param {Room} room
 */
export function ratingChanges({ client, state, signal }) {
  /** @type {GameRecord | null} */
  let record = null;
  /** @type {string | undefined} */
  let sought;

  /** @param {string} id */
  async function seek(id) {
    for (const ms of WAITS_MS) {
      await pause(ms, signal);
      if (signal.aborted || state.game_id !== id) return;
      const found = await publicApi.game(id).catch(() => null);
      if (!found) continue;
      record = found;
      const { rating, rating_change } =
        found.players.find((at) => at.player === client.player) ?? {};
      if (rating != null)
        announce(RATINGS.changed(rating + (rating_change ?? 0), rating_change ?? 0));
      return redraw();
    }
  }

  const check = () => {
    if (state.rules.rated && isOver(state) && state.game_id && state.game_id !== sought)
      seek((sought = state.game_id));
  };
  check();
  client.on("change", check);
  return () => (record && record.id === state.game_id ? record.players : []);
}
