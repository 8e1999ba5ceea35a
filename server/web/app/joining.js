// Takes a seat in someone else's room, seek or challenge, in place of any search for a quick match.

import { RequestError } from "../../../protocol/js/inarow.js";
import { CHALLENGE } from "../text/challenges.js";
import { HOME } from "../text/home.js";
import { toast } from "../ui/notices.js";
import { myApi, myPlayerId } from "./identity.js";
import { insteadOfSearch, startSearch } from "./quick-match.js";
import { enterRoom } from "./rooms.js";
import { savedName } from "./storage.js";
import { join } from "./visit.js";

/** @import { Listing } from "../../../protocol/js/types.js" */

/**
 * Returns false, and shows `goneText`, if the seat has gone.
 * @param {() => Promise<unknown>} takeSeat
 * @param {string} goneText
 */
async function trySeat(takeSeat, goneText) {
  try {
    await insteadOfSearch(takeSeat);
    return true;
  } catch (error) {
    if (!(error instanceof RequestError && /room_full|no_such_room/.test(error.code))) throw error;
    toast(goneText);
    return false;
  }
}

/** @param {{room: string, name?: string}} request */
const joinRoom = (request) => enterRoom((client) => join(client, request));

/** Joins someone's search, which may still need more players. @type {(listing: Listing, name: string) => Promise<void>} */
const joinSeek = ({ room, rules }, name) =>
  startSearch({ rules, name }, async (client) => {
    await client.join({ room, name });
    if (client.state?.seats.length === 1)
      throw new RequestError({ code: "no_such_room", message: "nobody is waiting there now" });
  });

/** Takes an open seat from the lobby. @param {Listing} listing */
export function joinListing(listing) {
  const { room, seek } = listing;
  const name = savedName();
  return trySeat(() => (seek ? joinSeek(listing, name) : joinRoom({ room, name })), HOME.seatGone);
}

/** Returns false if the challenge has ended. @param {{room: string, name?: string}} request */
export const acceptChallenge = (request) => trySeat(() => joinRoom(request), CHALLENGE.ended);

/** @param {string} room */
export const declineChallenge = async (room) => myApi().declineChallenge(await myPlayerId(), room);
