// Fetches the rating changes of a finished game, which only its archived record has.

import { isOver, sleep } from "../../../../protocol/js/board/internals.js";
import { publicApi } from "../../app/server.js";
import { RATINGS } from "../../text/ratings.js";
import { announce } from "../../ui/notices.js";
import { redraw } from "../../ui/redraw.js";

/** @import { GameRecord } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./context.js" */

/** The delay before each try. A record normally appears at once, or a minute after a crash. */
const RETRY_DELAYS_MS = [300, 700, 1500, 3000, 5000, 10_000, 20_000, 40_000];

/**
 * Returns a getter for the finished game's recorded players, empty until the record arrives.
 * @param {RoomContext} room
 */
export function ratingChanges({ client, state, signal }) {
  /** @type {GameRecord | null} */
  let record = null;
  /** @type {string | undefined} */
  let polledGameId;

  /** @param {string} id */
  async function pollForRecord(id) {
    for (const ms of RETRY_DELAYS_MS) {
      await sleep(ms, signal);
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
    if (state.rules.rated && isOver(state) && state.game_id && state.game_id !== polledGameId)
      pollForRecord((polledGameId = state.game_id));
  };
  check();
  client.on("change", check);
  return () => (record && record.id === state.game_id ? record.players : []);
}
