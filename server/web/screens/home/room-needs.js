// Works out what one of the player's rooms needs from them, from the live lists or from the room's state.

import {
  headline,
  marksAllowed,
  seatOf,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { knownPlayerId } from "../../app/player.js";
import { seatsIn } from "../../app/storage.js";
import { cannotWait, isStillHeld, isWithPerson, startNeeds } from "../../app/turns.js";
import { HOME } from "../../text/home.js";

/** @import { PlayerRoom, Rules, State } from "../../../../protocol/js/types.js" */
/** @import { RoomNotes } from "../../app/storage.js" */

/**
 * @typedef {object} MyRoom
 * @property {string} room
 * @property {Rules} rules
 * @property {import("../player-name.js").Person[]} others
 * @property {"waiting" | "playing" | "finished"} stage
 * @property {"presence" | "move" | "answer" | "look"} [needs] What the room needs from the player. It needs
 *   a `look` if something has happened that they have not seen.
 * @property {string} status
 * @property {boolean} [mayChange] Whether its needs may soon change in a way that the live lists do not tell.
 * @property {number | null} [turnEndsAt] The date by which the player must move.
 */

/** @type {(listed: PlayerRoom, isMyTurn: boolean) => MyRoom} */
export function fromList(listed, isMyTurn) {
  const { room, rules, players, status, invited, turn_ends_at: turnEndsAt } = listed;
  if (invited) {
    const others = [players[0]];
    return { room, rules, others, stage: "waiting", needs: "answer", status: HOME.challenged };
  }
  const others = players.filter(({ player }) => player !== knownPlayerId());
  const common = /** @type {const} */ ({ room, rules, others, stage: "playing" });
  const needs = cannotWait(listed, knownPlayerId(), seatsIn(room)) ? "presence" : undefined;
  if (isMyTurn) return { ...common, needs: needs ?? "move", status: HOME.yourTurn, turnEndsAt };
  if (needs) return { ...common, needs, status: HOME.goesOn };
  const turn = status?.state === "playing" ? status.turn : null;
  const isTheirTurn = others.some(({ seat }) => seat === turn);
  return { ...common, status: isTheirTurn ? HOME.theirTurn : HOME.playing };
}

/**
 * Each of these returns what a room needs, and the words for that, if it needs anything.
 * @typedef {(state: State, mine: {seat: number} & RoomNotes) => Partial<MyRoom>} Needs
 */

/** @type {(state: State, seat: number) => ReturnType<typeof takenSeats>} */
const otherSeats = (state, seat) => takenSeats(state).filter((at) => at.seat !== seat);

/** Whether another person is in the room now. @type {(state: State, seat: number) => boolean} */
const hasCompany = (state, seat) =>
  otherSeats(state, seat).some(({ online, bot }) => online && !bot);

/** @type {Needs} */
const beforeStart = (state, { seat }) =>
  hasCompany(state, seat)
    ? { needs: "presence", status: HOME.readyToStart }
    : { status: HOME.needsEveryone };

/** @type {Needs} */
function whileWaiting(state, { seat, challenged }) {
  if (state.hosted)
    return { needs: "presence", status: state.tournament ? HOME.roundReady : HOME.seatReady };
  if (challenged?.length && !otherSeats(state, seat).length)
    return { needs: "look", status: HOME.declined, others: challenged.map((name) => ({ name })) };
  return startNeeds(state, seat) ? beforeStart(state, { seat }) : {};
}

/** @type {Needs} */
function whilePlaying(state, { seat }) {
  const isAwaited = state.rules.turns === "strict" && isWithPerson(state, seat);
  return isAwaited && marksAllowed(state, seat) ? { needs: "move" } : {};
}

/** @type {Needs} */
function onceFinished(state, { seat, nextResult = Infinity }) {
  const { offer, lineup, game } = state;
  if (startNeeds(state, seat)) return beforeStart(state, { seat });
  if (offer?.what === "rematch" && !offer.seats.includes(seat))
    return { needs: "look", status: HOME.wantsRematch };
  // The result names those who played, even if they have left.
  const others = lineup.filter((at) => at.seat !== seat);
  return game >= nextResult && others.some(({ bot }) => !bot)
    ? { others, needs: "look" }
    : { others };
}

const NEEDS = { waiting: whileWaiting, playing: whilePlaying, finished: onceFinished };

/** @type {(room: string, state: State) => MyRoom | null} Null if the player no longer has a seat there. */
export function fromState(room, state) {
  const mine =
    seatsIn(room).find((held) => isStillHeld(held, state)) ??
    seatOf(state, knownPlayerId() ?? null);
  if (!mine) return null;
  const others = otherSeats(state, mine.seat);
  const phase = state.status.state;
  const stage = phase === "waiting" || phase === "playing" ? phase : "finished";
  const status = headline(state, mine.seat).text;
  const mayChange = {
    waiting: true,
    playing: isWithPerson(state, mine.seat),
    finished: hasCompany(state, mine.seat),
  }[stage];
  const { rules } = state;
  return { room, rules, others, stage, status, mayChange, ...NEEDS[stage](state, mine) };
}
