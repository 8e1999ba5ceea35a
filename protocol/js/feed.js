// Follows the archive's feed, one record at a time.
//
// The server has a cursor only for the end of each page. A place inside a page is written
// `COUNT~ID~START`: so many records after the server's cursor START, the last of them with this id.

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
  const [, count = 0, lastSeen, start = cursor] = cursor?.match(/^(\d+)~(\w+)~(.*)$/) ?? [];
  let [after, toSkip] = [start || null, Number(count)];
  for (;;) {
    const page = await persist(() => read({ after, wait: toSkip ? undefined : WAIT }), signal);
    if (!page) return;
    if (toSkip && !page.games.length) throw cutOff();
    for (const [index, game] of page.games.entries()) {
      if (toSkip) {
        if (--toSkip === 0 && game.id !== lastSeen) throw cutOff();
        continue;
      }
      const end = index === page.games.length - 1 ? page.next : null;
      yield { game, cursor: end ?? `${index + 1}~${game.id}~${after ?? ""}` };
      if (signal?.aborted) return;
    }
    after = page.next;
  }
}

function cutOff() {
  const message =
    "`after` is not in this archive, which may have been restored; read it from the start";
  return new RequestError({ code: "conflict", field: "after", message });
}
