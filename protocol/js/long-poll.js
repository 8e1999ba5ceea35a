// Turns the server's two long-polling routes, the feed and a tournament, into async iterators.

import { RequestError } from "./error.js";
import { retry, sleep } from "./retry.js";

/** @import { GameRecord, GamesPage, Tournament } from './types.js' */
/** @typedef {{ after?: string | null, wait?: string }} Query */

/** How long the server may hold a request while it has nothing new. */
const WAIT = "30s";
const MIN_TOURNAMENT_INTERVAL_MS = 500;

/**
 * Yields each archived game that follows `cursor`.
 * @param {(query: Query) => Promise<GamesPage>} get
 * @param {string | null | undefined} cursor
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<{ game: GameRecord, cursor: string }, void, void>}
 */
export async function* pollFeed(get, cursor, signal) {
  let after = await retry(() => toServerCursor(get, cursor), signal);
  for (;;) {
    const page = await retry(() => get({ after, wait: WAIT }), signal);
    if (!page) return;
    for (const game of page.games) {
      yield { game, cursor: /** @type {string} */ (game.cursor) };
      if (signal?.aborted) return;
    }
    after = page.next;
  }
}

/**
 * Converts a cursor that a site stored from an earlier release of this library: `COUNT~ID~START` or
 * `ID~START~END`. Both mean "after game ID, in the page from server cursor START to END".
 * @param {(query: Query) => Promise<GamesPage>} get
 * @param {string | null | undefined} cursor
 */
async function toServerCursor(get, cursor) {
  const [, id, start, end] = cursor?.match(/^(?:\d+~)?(\w{24})~([^~]*)~?(.*)$/) ?? [];
  if (!id) return cursor;
  // The server refuses END if a restore from a backup has changed any game up to there.
  if (end) await get({ after: end });
  const { games } = await get({ after: start || null });
  const game = games.find((game) => game.id === id);
  if (game) return game.cursor;
  // If END is valid, the game is missing because it was erased. Repeating its page skips no game.
  if (end) return start || null;
  const message =
    "`after` is not in this archive, which may have been restored; read it from the start";
  throw new RequestError({ code: "conflict", field: "after", message });
}

/**
 * Yields a tournament now, and again whenever its `version` changes.
 * @param {(query: Query) => Promise<Tournament>} get
 * @param {AbortSignal} [signal]
 * @param {(error: RequestError) => void} [onRetry]
 * @returns {AsyncGenerator<Tournament, void, void>}
 */
export async function* pollTournament(get, signal, onRetry) {
  /** @type {number | null} */
  let version = null;
  let requestedAt = -Infinity;
  const getNext = async () => {
    const waitMs = requestedAt + MIN_TOURNAMENT_INTERVAL_MS - performance.now();
    if (waitMs > 0) await sleep(waitMs, signal);
    requestedAt = performance.now();
    return get(version === null ? {} : { after: `${version}`, wait: WAIT });
  };
  for (;;) {
    const tournament = await retry(getNext, signal, (error) => {
      // After an outage the server may be running on a backup, in which the version is lower.
      version = null;
      onRetry?.(error);
    });
    if (!tournament || signal?.aborted) return;
    if (tournament.version === version) continue;
    version = tournament.version;
    yield tournament;
  }
}
