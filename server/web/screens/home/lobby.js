// The lobby's lists: people who are waiting for an opponent, games to watch, and tournaments.

import { formatList } from "../../../../protocol/js/board/format.js";
import { live } from "../../app/live.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { isWatchOnly, knownPlayerId } from "../../app/player.js";
import { routeTo } from "../../app/routes.js";
import { heldSeats, publicName } from "../../app/storage.js";
import { LISTS } from "../../text/general.js";
import { HOME, TOURNAMENTS } from "../../text/home.js";
import { button } from "../../ui/button.js";
import { shortList } from "../../ui/game-list.js";
import { linkButton, titledCard } from "../../ui/page.js";
import { Part } from "../../ui/part.js";
import { steadyRows } from "../../ui/steady.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { namesOf, peopleView } from "../player-name.js";

/** @import { Listing, TournamentSummary } from "../../../../protocol/js/types.js" */

const MAX_GAMES_TO_WATCH = 5;

/** The code that a newcomer needs only once they press something. */
export const actions = new Part(() => import("./actions.js"));

/**
 * Loads what it takes to enter a room, and then does so.
 * @template Result
 * @param {(code: typeof import("./actions.js")) => Result} enter
 */
export function withActions(enter) {
  navigation.screens.room.preload();
  return navigation.withCode(actions, enter);
}

/** Returns the lobby's rooms, except the player's own. */
function othersRooms() {
  const me = knownPlayerId();
  const own = new Set([
    actions.code?.searchingClient()?.room,
    ...heldSeats().map(({ room }) => room),
  ]);
  return (live.lobby?.rooms ?? []).filter(
    ({ room, seats }) => !own.has(room) && !seats.some(({ player }) => me && player === me),
  );
}

/** Only a player who has a profile can have blocked anyone. @param {Listing} listing */
const hasBlockedPlayer = ({ seats }) =>
  publicName.get() !== null &&
  seats.some(({ player }) => player && actions.code?.getOrFetchBlocks()?.has(player));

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
  const action = () => withActions((code) => code.joinListing(listing));
  return rowOf(listing, { status, label: HOME.join, action, classes: "primary" });
}

/** @param {Listing} listing */
function watchRow(listing) {
  const { room, playing, game } = listing;
  const status = playing ? HOME.playing : game ? HOME.finished : seatsTaken(listing);
  const label = game && !playing ? HOME.review : HOME.watch;
  return rowOf(listing, {
    status,
    label,
    action: () => withActions((code) => code.visitRoom(room)),
  });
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

/** @param {TournamentSummary} tournament */
const isMine = ({ id }) => live.mine?.tournaments.some((own) => own.id === id);

/** @param {TournamentSummary} tournament */
function tournamentRow(tournament) {
  const { id, name, state, settings, entrant_count, organiser } = tournament;
  const role =
    isMine(tournament) && TOURNAMENTS[organiser === knownPlayerId() ? "organising" : "entered"];
  const details = [TOURNAMENTS.states[state], TOURNAMENTS.players(entrant_count), role];
  return {
    key: id,
    title: html`<bdi>${name}</bdi>`,
    rules: settings.rules,
    status: details.filter(Boolean).join(" · "),
    isUrgent: Boolean(role) && state !== "finished",
    button: linkButton(LISTS.open, routeTo("tournament", id), `${LISTS.open}: ${name}`),
  };
}

/** Creates the list of the player's own tournaments and the public ones, and returns the function that renders it. */
export function tournamentList() {
  const listView = shortList(TOURNAMENTS.title);
  return () => {
    const others = live.lobby?.tournaments.filter((one) => !isMine(one)) ?? [];
    const all = [...(live.mine?.tournaments ?? []), ...others];
    if (!all.length && isWatchOnly()) return null;
    all.sort((a, b) => Number(a.state === "finished") - Number(b.state === "finished"));
    return titledCard(TOURNAMENTS.title, [
      listView(all.map(tournamentRow)),
      isWatchOnly() ? null : linkButton(TOURNAMENTS.organise, "?organise"),
    ]);
  };
}
