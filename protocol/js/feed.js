// Follows the archive's feed, one record at a time.
//
// The server has a cursor only for the end of each page. A place inside a page is written
// `ID~START~END`: after the record with this id, in the page between those two cursors of the
// server's. Sites have also stored it as `COUNT~ID~START`.

import { RequestError } from "./error.js";
import { WAIT, persist } from "./polling.js";

/** @import { GameRecord, GamesPage } from './types.js' */

/**
 * @param {(query: { after?: string | null, wait?: string }) => Promise<GamesPage>} read
 * @param {string | null | undefined} cursor
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<{ game: GameRecord, cursor: string }, void, void>}
 */
export async function* follow(read, cursor, signal) {
  const [, id, start = cursor, end] = cursor?.match(/^(?:\d+~)?(\w{24})~([^~]*)~?(.*)$/) ?? [];
  // Only the server can tell whether a restore has changed the records that were read after START.
  if (end && !(await persist(() => read({ after: end }), signal))) return;
  let [after, lastSeen] = [start || null, id];
  for (;;) {
    const page = await persist(() => read({ after, wait: lastSeen ? undefined : WAIT }), signal);
    if (!page) return;
    const skipped = page.games.findIndex((game) => game.id === lastSeen) + 1;
    // With END sound, only an erasure can have taken the record away. Repeating the page misses none.
    if (lastSeen && !skipped && !end) throw cutOff();
    for (const game of page.games.slice(skipped)) {
      const isLast = game === page.games.at(-1);
      yield { game, cursor: isLast ? `${page.next}` : `${game.id}~${after ?? ""}~${page.next}` };
      if (signal?.aborted) return;
    }
    [after, lastSeen] = [page.next, ""];
  }
}

function cutOff() {
  const message =
    "`after` is not in this archive, which may have been restored; read it from the start";
  return new RequestError({ code: "conflict", field: "after", message });
}
