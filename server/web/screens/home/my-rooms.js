// Follows the player's rooms. The live lists have their games with other people, and their
// challenges. Any other room in which this browser holds a seat is fetched once, and then watched while
// it may change, since the lists do not say who has sat down, who is there, or who wants a rematch.

import { isOver, sleep } from "../../../../protocol/js/board/internals.js";
import { Client } from "../../../../protocol/js/inarow.js";
import { live, onListsChange } from "../../app/live.js";
import { knownPlayerId } from "../../app/player.js";
import { SERVER, fetchState } from "../../app/server.js";
import { forgetSeat, heldSeats, noteRoom, seatsIn } from "../../app/storage.js";
import { gamesAwaitingMove } from "../../app/turns.js";
import { redraw } from "../../ui/redraw.js";
import { fromList, fromState } from "./room-needs.js";

/** @import { PlayerRoom, State } from "../../../../protocol/js/types.js" */

const MAX_FINISHED_GAMES = 3;
/** Each watched room takes a WebSocket. */
const MAX_WATCHED_ROOMS = 8;
const ROOM_CLOSED = 4002;
const FIRST_RETRY_DELAY_MS = 2000;
const MAX_RETRY_DELAY_MS = 60_000;

/** Whether the live lists say all that the home screen shows of a room. @param {PlayerRoom} listed */
const isDescribed = ({ invited, status }) => invited || status?.state === "playing";

/** Returns a string that changes when a room must be fetched again. @param {PlayerRoom | undefined} listed */
function signatureOf(listed) {
  if (!listed) return "unlisted";
  return isDescribed(listed) ? "described" : JSON.stringify(listed);
}

/** Returns this browser's seats, without those of older finished games. */
function seatsToShow() {
  const seats = heldSeats();
  const older = seats.filter((held) => held.isOver).slice(MAX_FINISHED_GAMES);
  return seats.filter((held) => !older.includes(held));
}

/** Follows the player's rooms until `signal` is aborted. @param {AbortSignal} signal */
export function myRooms(signal) {
  /** @type {Map<string, State | null>} */
  const states = new Map();
  /** @type {Map<string, string>} What the live lists said of each room when it was last considered. */
  const signatures = new Map();
  /** @type {Set<string>} Rooms that the player has just declined or left, which may still be listed. */
  const dropped = new Set();
  /** @type {Map<string, Client>} A spectator's connection to each of the newest rooms that may change. */
  const watchers = new Map();
  let fetching = Promise.resolve();

  const listedRooms = () => live.mine?.rooms ?? [];

  /** @param {string} room */
  const isShownFromState = (room) => signatures.get(room) !== "described" && !dropped.has(room);

  /** @type {(room: string, state: State | null) => void} A null state means that the room has gone. */
  function setState(room, state) {
    if (state) noteRoom(room, { isOver: isOver(state) && !fromState(room, state)?.needs });
    else seatsIn(room).forEach(forgetSeat);
    states.set(room, state);
    updateWatchers();
    redraw();
  }

  /** @param {string} room */
  function watch(room) {
    const client = new Client(SERVER);
    client.on("change", () => {
      if (client.closeReason?.code === ROOM_CLOSED) setState(room, null);
      else if (client.connection === "open" && client.state) setState(room, client.state);
    });
    // If the room cannot be watched, its row stays as it was fetched.
    client.watch({ room }).catch(() => client.close());
    return client;
  }

  function updateWatchers() {
    const changing = [...states].flatMap(([room, state]) =>
      state && isShownFromState(room) && fromState(room, state)?.mayChange ? room : [],
    );
    const wanted = signal.aborted ? [] : changing.slice(0, MAX_WATCHED_ROOMS);
    for (const [room, client] of watchers) {
      if (wanted.includes(room)) continue;
      watchers.delete(room);
      client.close();
    }
    for (const room of wanted) if (!watchers.has(room)) watchers.set(room, watch(room));
  }
  signal.addEventListener("abort", updateWatchers);

  /** Fetches one room at a time, because the server limits the downloads that an address runs at once. @param {string} room */
  function queueFetch(room, retryDelayMs = FIRST_RETRY_DELAY_MS) {
    const load = async () => {
      const isWatched = watchers.get(room)?.connection === "open";
      if (!signal.aborted && !isWatched && isShownFromState(room))
        setState(room, await fetchState(room, signal));
    };
    const retry = () => queueFetch(room, Math.min(2 * retryDelayMs, MAX_RETRY_DELAY_MS));
    fetching = fetching.then(load).catch(() => void sleep(retryDelayMs, signal).then(retry));
  }

  /** Fetches each room that the live lists do not describe: at first, and when its place in them changes. */
  function loadUndescribedRooms() {
    if (!live.mine && !live.refusal) return;
    const rooms = [...listedRooms(), ...seatsToShow()].map(({ room }) => room);
    for (const room of new Set([...rooms, ...signatures.keys()])) {
      const signature = signatureOf(listedRooms().find((listed) => listed.room === room));
      if (signatures.get(room) === signature) continue;
      if (signatures.get(room) === "described") states.delete(room);
      signatures.set(room, signature);
      queueFetch(room);
    }
    updateWatchers();
  }
  onListsChange(loadUndescribedRooms, signal);
  loadUndescribedRooms();

  return {
    /** Hides a room for the rest of this visit. @param {string} room */
    hide: (room) => void dropped.add(room),
    /** Returns the rooms. Those that wait for the player's move come first, the most urgent leading. */
    all() {
      const described = listedRooms().filter(isDescribed);
      const myTurn = gamesAwaitingMove(described, knownPlayerId());
      const listed = [...new Set([...myTurn, ...described])].map((one) =>
        fromList(one, myTurn.includes(one)),
      );
      const fetched = [...states].flatMap(
        ([room, state]) => (state && isShownFromState(room) && fromState(room, state)) || [],
      );
      const past = fetched.filter(({ stage, needs }) => stage === "finished" && !needs);
      const current = fetched.filter((one) => !past.includes(one));
      return [...listed, ...current, ...past.slice(0, MAX_FINISHED_GAMES)].filter(
        ({ room }) => !dropped.has(room),
      );
    },
  };
}
