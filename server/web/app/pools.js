// The pools of ratings that the server has, and what each is called.

import { describeRules } from "../text/describe.js";
import { GAMES } from "../text/words.js";
import { redraw } from "../ui/redraw.js";
import { Api } from "../../../protocol/js/inarow.js";
import { SERVER, info } from "./server.js";

/** @import { Rules } from "../../../protocol/js/types.js" */

const MAX_PAGES = 3;

/** @type {Map<string, Rules>} Those in which a game has counted. */
export const pools = new Map();

export async function loadPools() {
  /** @type {string | null | undefined} */
  let after;
  for (let count = 0; after !== null && count < MAX_PAGES; count++) {
    const page = await new Api(SERVER).pools({ after });
    for (const { pool, rules } of page.pools) pools.set(pool, rules);
    after = page.next;
  }
  redraw();
}

/** @param {string} pool */
export function poolName(pool) {
  if (Object.hasOwn(GAMES, pool)) return GAMES[pool].name;
  const rules = pools.get(pool);
  return rules ? describeRules(rules, info.presets) : pool;
}

/** @param {string} pool */
export const leaderboardQuery = (pool) => `?leaderboard=${encodeURIComponent(pool)}`;
