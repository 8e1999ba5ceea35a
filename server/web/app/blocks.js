// The people whom the player has blocked. The server keeps the list, and a tab fetches it when it is needed.

import { RETRYABLE_CODES } from "../../../protocol/js/board/internals.js";
import { RequestError } from "../../../protocol/js/inarow.js";
import { redraw } from "../ui/redraw.js";
import { myApi, myPlayerId } from "./identity.js";
import { credential } from "./player.js";
import { SERVER, pages } from "./server.js";

/** Enough for the most blocks that a player may have. */
const MAX_PAGES = 11;
const RETRY_DELAY_MS = 10_000;

/** The latest list that was fetched: whose it is, and each blocked player's name by their id. */
let list = { credential: "", names: /** @type {Map<string, string>} */ (new Map()) };
/** @type {{credential: string} | null} The latest fetch. Null once the list may have changed elsewhere. */
let latestFetch = null;
const otherTabs = new BroadcastChannel(`inarow blocks ${SERVER.pathname}`);

async function fetchBlocks() {
  const thisFetch = (latestFetch = { credential: credential() });
  let names = list.credential === thisFetch.credential ? list.names : new Map();
  try {
    const [api, me] = [myApi(), await myPlayerId()];
    const found = [];
    for await (const page of pages(MAX_PAGES, (after) => api.blocks(me, { after })))
      found.push(...page.blocks);
    names = new Map(found.map(({ player, name }) => [player, name]));
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    // The earlier list stands until a later fetch succeeds.
    if (RETRYABLE_CODES.includes(error.code)) setTimeout(markOutdated, RETRY_DELAY_MS);
  }
  if (latestFetch === thisFetch) list = { ...thisFetch, names };
  redraw();
}

/**
 * Returns each blocked player's name by their id, or null until the list has loaded. If the list is missing
 * or outdated, starts a fetch, which ends in a redraw.
 */
export function getOrFetchBlocks() {
  if (latestFetch?.credential !== credential()) fetchBlocks();
  return list.credential === credential() ? list.names : null;
}

/**
 * @param {string} other
 * @param {boolean} shouldBlock
 */
export async function setBlocked(other, shouldBlock) {
  const me = await myPlayerId();
  await (shouldBlock ? myApi().block(me, other) : myApi().unblock(me, other));
  otherTabs.postMessage(null);
  await fetchBlocks();
}

function markOutdated() {
  latestFetch = null;
  redraw();
}

otherTabs.addEventListener("message", markOutdated);
addEventListener("online", markOutdated);
// A player who returns to this tab may have changed the list on another device.
document.addEventListener("visibilitychange", () => document.hidden || markOutdated());
