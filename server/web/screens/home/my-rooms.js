// Works out what the player's rooms need. The live lists have their games with other people, and their
// challenges. Any other room in which this browser holds a seat is fetched once.

import {
  headline,
  isOver,
  marksAllowed,
  seatOf,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { knownPlayerId } from "../../app/identity.js";
import { live, onListsChange } from "../../app/live.js";
import { fetchState } from "../../app/server.js";
import { forgetSeat, heldSeats, isStillHeld, seatsIn, setGameOver } from "../../app/storage.js";
import { gamesAwaitingMove } from "../../app/turns.js";
import { HOME } from "../../text/home.js";
import { redraw } from "../../ui/redraw.js";

/** @import { PlayerRoom, Rules, State } from "../../../../protocol/js/types.js" */

/**
 * @typedef {object} MyRoom
 * @property {string} room
 * @property {Rules} rules
 * @property {import("./lists.js").Person[]} others
 * @property {"hosted" | "turn" | "challenge" | "playing" | "waiting" | "finished"} kind `hosted` is a
 *   tournament's or a site's game that waits for the player to come.
 * @property {string} status
 * @property {number | null} [turnEndsAt] The date by which the player must move.
 */

const MAX_FINISHED_GAMES = 3;

/** Whether the live lists say all that the home screen shows of a room. @param {PlayerRoom} listed */
const isDescribed = ({ invited, status }) => invited || status?.state === "playing";

/** Returns a string that changes when a room must be fetched again. @param {PlayerRoom | undefined} listed */
function stageOf(listed) {
  if (!listed) return "unlisted";
  return isDescribed(listed) ? "described" : JSON.stringify(listed);
}

/** Returns this browser's seats, without those of older finished games. */
function seatsToShow() {
  const seats = heldSeats();
  const older = seats.filter((held) => held.isOver).slice(MAX_FINISHED_GAMES);
  return seats.filter((held) => !older.includes(held));
}

/** @type {(listed: PlayerRoom, isMyTurn: boolean) => MyRoom} */
function fromList({ room, rules, players, status, invited, turn_ends_at }, isMyTurn) {
  const others = players.filter(({ player }) => player !== knownPlayerId());
  const common = { room, rules, others };
  if (invited)
    return { ...common, others: [players[0]], kind: "challenge", status: HOME.challenged };
  if (isMyTurn) return { ...common, kind: "turn", status: HOME.yourTurn, turnEndsAt: turn_ends_at };
  const turn = status?.state === "playing" ? status.turn : null;
  const text = others.some(({ seat }) => seat === turn) ? HOME.theirTurn : HOME.playing;
  return { ...common, kind: "playing", status: text };
}

/** @type {(room: string, state: State) => MyRoom | null} Null if the player no longer has a seat there. */
function fromState(room, state) {
  const mine =
    seatsIn(room).find((held) => isStillHeld(held, state)) ??
    seatOf(state, knownPlayerId() ?? null);
  if (!mine) return null;
  const others = takenSeats(state).filter(({ seat }) => seat !== mine.seat);
  const common = { room, rules: state.rules, others, status: headline(state, mine.seat).text };
  if (isOver(state)) return { ...common, kind: "finished" };
  if (state.status.state === "playing") {
    const isAwaited = state.rules.turns === "strict" && others.some(({ bot }) => !bot);
    return { ...common, kind: isAwaited && marksAllowed(state, mine.seat) ? "turn" : "playing" };
  }
  if (!state.hosted) return { ...common, kind: "waiting" };
  return { ...common, kind: "hosted", status: state.tournament ? HOME.roundReady : HOME.seatReady };
}

/** Follows the player's rooms until `signal` is aborted. @param {AbortSignal} signal */
export function myRooms(signal) {
  /** @type {Map<string, State | null>} */
  const states = new Map();
  /** @type {Map<string, string>} What the live lists said of each room when it was last considered. */
  const stages = new Map();
  /** @type {Set<string>} Rooms that the player has just declined or left, which may still be listed. */
  const dropped = new Set();
  let fetching = Promise.resolve();

  const listedRooms = () => live.mine?.rooms ?? [];

  /** @param {string} room */
  async function load(room) {
    const state = await fetchState(room, signal);
    if (state) setGameOver(room, isOver(state));
    else seatsIn(room).forEach(forgetSeat);
    states.set(room, state);
    redraw();
  }

  /** Fetches each room that the live lists do not describe: at first, and when its place in them changes. */
  function loadUndescribedRooms() {
    if (!live.mine && !live.refusal) return;
    const rooms = [...listedRooms(), ...seatsToShow()].map(({ room }) => room);
    for (const room of new Set([...rooms, ...stages.keys()])) {
      const stage = stageOf(listedRooms().find((listed) => listed.room === room));
      if (stages.get(room) === stage) continue;
      stages.set(room, stage);
      states.delete(room);
      if (stage === "described" || dropped.has(room)) continue;
      // Fetch one room at a time, because the server limits the downloads that an address runs at once.
      fetching = fetching.then(() => load(room)).catch(() => void stages.delete(room));
    }
  }
  onListsChange(loadUndescribedRooms, signal);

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
        ([room, state]) =>
          (state && stages.get(room) !== "described" && fromState(room, state)) || [],
      );
      const finished = fetched.filter(({ kind }) => kind === "finished");
      const unfinished = fetched.filter(({ kind }) => kind !== "finished");
      return [...listed, ...unfinished, ...finished.slice(0, MAX_FINISHED_GAMES)].filter(
        ({ room }) => !dropped.has(room),
      );
    },
  };
}
