// The lobby's lists: people who are waiting for an opponent, and games to watch.

import { formatList } from "../../../../protocol/js/board/internals.js";
import { getOrFetchBlocks } from "../../app/blocks.js";
import { isWatchOnly, knownPlayerId } from "../../app/identity.js";
import { joinListing } from "../../app/joining.js";
import { live } from "../../app/live.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { searchingClient } from "../../app/quick-match.js";
import { heldSeats, publicName } from "../../app/storage.js";
import { HOME } from "../../text/home.js";
import { button } from "../../ui/button.js";
import { titledCard } from "../../ui/page.js";
import { steadyRows } from "../../ui/steady.js";
import { namesOf, peopleView, shortList } from "./lists.js";

/** @import { Listing } from "../../../../protocol/js/types.js" */

const MAX_GAMES_TO_WATCH = 5;

/** Returns the lobby's rooms, except the player's own. */
function othersRooms() {
  const me = knownPlayerId();
  const own = new Set([searchingClient()?.room, ...heldSeats().map(({ room }) => room)]);
  return (live.lobby?.rooms ?? []).filter(
    ({ room, seats }) => !own.has(room) && !seats.some(({ player }) => me && player === me),
  );
}

/** Only a player who has a profile can have blocked anyone. @param {Listing} listing */
const hasBlockedPlayer = ({ seats }) =>
  publicName.get() !== null &&
  seats.some(({ player }) => player && getOrFetchBlocks()?.has(player));

/** @param {Listing} listing */
const hasOnlyPrograms = ({ seats }) => seats.every(({ program }) => program);

/** @param {Listing} listing */
const canJoin = ({ open }) => open && !isWatchOnly();

/**
 * @param {Listing} listing
 * @param {{status: string, label: string, action: () => unknown, classes?: string}} parts
 */
const rowOf = ({ room, rules, seats }, { status, label, action, classes }) => ({
  key: room,
  title: peopleView(seats),
  rules,
  status,
  button: button(label, action, {
    key: ENTER_ROOM,
    name: `${label}: ${formatList(namesOf(seats))}`,
    classes,
  }),
});

/** @param {Listing} listing */
const seatsTaken = ({ seats, rules }) => HOME.filled(seats.length, rules.players);

/** @param {Listing} listing */
function openSeatRow(listing) {
  const status = listing.rules.players > 2 ? seatsTaken(listing) : "";
  const action = () => joinListing(listing);
  return rowOf(listing, { status, label: HOME.join, action, classes: "primary" });
}

/** @param {Listing} listing */
function watchRow(listing) {
  const { room, playing, game } = listing;
  const status = playing ? HOME.playing : game ? HOME.finished : seatsTaken(listing);
  const label = game && !playing ? HOME.review : HOME.watch;
  return rowOf(listing, { status, label, action: () => navigation.visit(room) });
}

/** Creates the list of seeks and open rooms, people first, and returns the function that renders it. */
export function openSeats() {
  const listView = shortList(HOME.openSeats, steadyRows());
  return () => {
    const rows = othersRooms()
      .filter((listing) => canJoin(listing) && !hasBlockedPlayer(listing))
      .sort((a, b) => Number(hasOnlyPrograms(a)) - Number(hasOnlyPrograms(b)))
      .map(openSeatRow);
    return rows.length ? titledCard(HOME.openSeats, listView(rows)) : null;
  };
}

/** Creates the list of other public rooms, and returns the function that renders it. */
export function gamesToWatch() {
  const listView = shortList(HOME.toWatch, steadyRows(), MAX_GAMES_TO_WATCH);
  return () => {
    const rows = othersRooms()
      .filter((listing) => !canJoin(listing) && !listing.seek)
      .sort((a, b) => Number(b.playing) - Number(a.playing))
      .map(watchRow);
    return rows.length ? titledCard(HOME.toWatch, listView(rows)) : null;
  };
}
