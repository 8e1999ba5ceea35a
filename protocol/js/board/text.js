// Describes states, events and errors, by picking among the board's messages.

import { isCredentialError } from "../error.js";
import { isInOpening, isSettingUp, isStartMark } from "../opening.js";
import { cellName, hasLetters } from "./coordinates.js";
import { formatList, formatNumber, joinSentences } from "./format.js";
import {
  hasColours,
  isOver,
  marksAllowed,
  marksToUndo,
  sideOfMark,
  sideOfSeat,
  takenSeats,
} from "./game.js";
import { BOARD, BOARD_ERRORS, GAME_STATUS, NAMES, OFFERS, ROOM_EVENTS, SWAP2 } from "./messages.js";
import { nameInText } from "./names.js";

export { BOARD };

/** @import { Cell, ErrorCode, LineupEntry, Mark, RenjuBan, RoomEvent, Rules, State, Why } from "../types.js" */

/** Returns the key of a colour's message. @param {number | null | undefined} side 1 or 2. */
const colourOf = (side) => (side === 1 ? "black" : "white");

/** @param {number | undefined} side 1 or 2, under rules with black and white. */
export const colourName = (side) => BOARD.colours[colourOf(side)];

export const SIDE_CHOICES = /** @type {const} */ ([1, 2]).map((side) => ({
  side,
  get label() {
    return BOARD.choose[colourOf(side)];
  },
}));

/**
 * The server's error codes and close codes, and the board's own codes.
 * @typedef {ErrorCode | "disconnected" | "not_live" | "bad_server" | "bad_bot" | number} Code
 * @typedef {{code: Code, why?: Why | null, ban?: RenjuBan | null, reason?: string, message?: string}} Problem
 *   `reason` tells a site's developer, in English, what is wrong with an attribute.
 */

/**
 * @param {Problem} problem
 * @param {string} [fallback] The message to use if the board has no message for the error.
 */
export function explainError({ code, why, ban, reason }, fallback = BOARD_ERRORS.unknown) {
  const { byBan, byCause, byCode, badSignIn } = BOARD_ERRORS;
  const forCode = isCredentialError({ code, why }) ? badSignIn : byCode[code];
  if (reason) return joinSentences([forCode, reason]);
  return (ban && byBan[ban]) ?? (why && byCause[why]) ?? forCode ?? fallback;
}

/**
 * Returns a cell's name for screen readers.
 * @param {Rules} rules
 * @param {Cell} cell
 */
export function spokenCellName(rules, cell) {
  const [row, col] = cell.map((index) => formatNumber(index + 1));
  return hasLetters(rules) ? cellName(rules, cell) : BOARD.place(row, col);
}

/**
 * Names people in a message, or counts them if they are too many for a line.
 * @param {{name: string}[]} people
 * @param {(names: string) => string} named
 * @param {(count: number) => string} counted
 */
export const nameOrCount = (people, named, counted) =>
  people.length > 2 ? counted(people.length) : named(formatNames(people));

/** Lists people by name. @param {{name: string}[]} people */
export const formatNames = (people) => formatList(people.map(({ name }) => nameInText(name)));

/**
 * @param {{seat: number, name: string}[]} people
 * @param {number} seat
 */
const nameInSeat = (people, seat) =>
  nameInText(people.find((person) => person.seat === seat)?.name ?? NAMES.player(seat));

/**
 * Returns the name of the seat's current occupant.
 * @param {State} state
 * @param {number} seat
 */
export const seatName = (state, seat) => nameInSeat(takenSeats(state), seat);

/**
 * Returns the name of the player who had the seat in the latest game, even if that player has left.
 * @param {State} state
 * @param {number} seat
 */
export const lineupName = (state, seat) => nameInSeat(state.lineup, seat);

/**
 * Describes a mark by the name of the player who placed it. In a swap2 game, describes the mark by
 * its colour instead, because one player places both colours during the opening.
 * @param {State} state
 * @param {Mark | undefined} mark
 */
export function describeCell(state, mark) {
  if (!mark) return BOARD.empty;
  const { rules, moves } = state;
  const [seat] = mark;
  if (!rules.opening) return lineupName(state, seat);
  return colourName(sideOfMark(state, seat, moves.indexOf(mark)));
}

/**
 * Returns "You play black" or "You play white" once the viewer has a colour, and otherwise "".
 * @param {State} state
 * @param {number | null} me
 */
export function describeOwnColour(state, me) {
  const isPlaying = hasColours(state.rules) && state.status.state === "playing";
  const side = isPlaying && me && sideOfSeat(state, me);
  return side ? GAME_STATUS.ownColour[colourOf(side)] : "";
}

/**
 * Returns instructions for the current step of a swap2 opening, or "" outside the opening.
 * @param {State} state
 * @param {number | null} me
 */
export function openingInstructions(state, me) {
  const { status, moves } = state;
  if (status.state !== "playing" || !status.turn || !isInOpening(state)) return "";
  const waiting = 3 - status.turn;
  const [mover, other] = [lineupName(state, status.turn), lineupName(state, waiting)];
  const { mine, theirs, watched } = SWAP2;
  // The steps are indexed by the number of marks on the board.
  if (status.turn === me) {
    const steps = [mine.first, mine.second, mine.third, mine.chooseOrAdd, mine.fifth, mine.choose];
    return steps[moves.length]?.(other) ?? "";
  }
  const { place, chooseOrAdd, fifth } = waiting === me ? theirs : watched;
  return (
    [place, place, place, chooseOrAdd, fifth, theirs.choose][moves.length]?.(mover, other) ?? ""
  );
}

/**
 * Returns the game's status as a heading, with any detail and the side that the heading is about.
 * @param {State} state
 * @param {number | null} me The viewer's seat.
 * @returns {{text: string, detail?: string, side?: number}}
 */
export function headline(state, me) {
  const { rules, status, lineup, reserved } = state;
  const lossByDroppingOut = explainLossByDroppingOut(state, me);
  if (lossByDroppingOut) return { text: GAME_STATUS.youLost, detail: lossByDroppingOut };
  switch (status.state) {
    case "waiting": {
      const open = rules.players - takenSeats(state).length;
      const invitees = reserved.filter(({ invited }) => invited);
      if (!open && invitees.length)
        return { text: nameOrCount(invitees, GAME_STATUS.invited, GAME_STATUS.invitedMany) };
      if (!open && reserved.length)
        return {
          text: nameOrCount(reserved, GAME_STATUS.waitingFor, GAME_STATUS.waitingForMany),
          detail: state.hosted ? GAME_STATUS.startsWithAll : GAME_STATUS.seatKept,
        };
      return { text: open > 1 ? GAME_STATUS.waitingForMany(open) : GAME_STATUS.waitingForOne };
    }
    case "playing": {
      const seat = marksAllowed(state, me) ? me : status.turn;
      if (!seat) return { text: GAME_STATUS.anyoneMoves };
      if (status.choose)
        return {
          text:
            seat === me ? GAME_STATUS.yourChoice : GAME_STATUS.toChoose(lineupName(state, seat)),
        };
      const mine = status.turn ? GAME_STATUS.yourTurn : GAME_STATUS.moveAnyTime;
      const left = !rules.opening && status.marks_left;
      return {
        text: seat === me ? mine : GAME_STATUS.toMove(lineupName(state, seat)),
        detail: left ? GAME_STATUS.marksLeft(left) : undefined,
        side: sideOfMark(state, seat, state.moves.length),
      };
    }
    case "won": {
      const side = status.winner;
      const seat = lineup.find((entry) => entry.side === side)?.seat ?? side;
      // Check `wins`, so that someone who took the winner's seat after the game is not told "You win".
      const isMine = state.seats.some((at) => at.seat === me && at.side === side && at.wins);
      const [mine, theirs] = rules.teams
        ? [GAME_STATUS.yourTeamWins, GAME_STATUS.teamWins(side)]
        : [GAME_STATUS.youWin, GAME_STATUS.wins(lineupName(state, seat))];
      const retirements = lineup.flatMap(({ name, retired, side: own }) =>
        retired && own !== side ? [GAME_STATUS.retired[retired](nameInText(name))] : [],
      );
      const forfeit = retirements.length > 1 ? GAME_STATUS.allOut : retirements[0];
      const detail = status.reason === "line" ? GAME_STATUS.line(rules.win_length) : forfeit;
      return {
        text: isMine ? mine : theirs,
        detail,
        side: hasColours(rules) ? sideOfSeat(state, seat) : side,
      };
    }
    default: {
      if (status.reason === "aborted")
        return { text: GAME_STATUS.calledOff, detail: explainAbort(lineup) };
      if (rules.renju && status.reason === "full" && state.move_count < rules.rows * rules.cols)
        return { text: GAME_STATUS.draw, detail: GAME_STATUS.allBanned };
      return {
        text: status.reason === "forfeit" ? GAME_STATUS.abandoned : GAME_STATUS.draw,
        detail: GAME_STATUS.drawReasons[status.reason],
      };
    }
  }
}

/**
 * Whoever drops out scores 0, even if their team then wins or the game is drawn. Says so in those two cases.
 * @type {(state: State, me: number | null) => string | undefined}
 */
function explainLossByDroppingOut({ status, seats }, me) {
  const mine = seats.find(({ seat, out }) => seat === me && out);
  if (mine && status.state === "won" && status.winner === mine.side)
    return GAME_STATUS.wonWithoutYou;
  if (mine && status.state === "drawn" && !["aborted", "forfeit"].includes(status.reason))
    return GAME_STATUS.drewWithoutYou;
}

/** @param {LineupEntry[]} lineup */
function explainAbort(lineup) {
  const late = lineup.filter(({ retired }) => retired === "timeout");
  if (late.length === 1) return GAME_STATUS.noFirstMoveBy(nameInText(late[0].name));
  if (late.length) return GAME_STATUS.noFirstMove;
  const nobodyCame = lineup.every(({ bot, retired }) => bot || retired === "abandoned");
  return nobodyCame ? GAME_STATUS.nobodyCame : GAME_STATUS.stopped;
}

/**
 * Returns the game's status as one string: the text from `headline`, followed by any detail.
 * @param {State} state
 * @param {number | null} me
 */
export function describeStatus(state, me) {
  const { text, detail } = headline(state, me);
  return detail ? GAME_STATUS.withDetail(text, detail) : text;
}

/**
 * Describes the open offer, or returns "" if there is none.
 * @param {State} state
 */
export function describeOffer(state) {
  if (!state.offer) return "";
  return OFFERS.made[state.offer.what](seatName(state, state.offer.seats[0]), marksToUndo(state));
}

/**
 * Says that an event closed the open offer without answering it. Returns "" if it did not, or ended the game.
 * @param {RoomEvent} event
 * @param {State} state The state after the event.
 * @param {State["offer"]} offer The offer that was open before the event.
 */
export function describeLapse(event, state, offer) {
  if (!offer || state.offer?.what === offer.what) return "";
  const acceptance = { undo: "undone", draw: "draw_agreed", rematch: "started" }[offer.what];
  const isAnswer = event.type === "declined" || event.type === acceptance;
  if (isAnswer || ("status" in event && isOver(state))) return "";
  if (event.type === "moved" && offer.what !== "rematch") return OFFERS.lapsedByMove[offer.what];
  return OFFERS.lapsed[offer.what];
}

/**
 * Describes an event, or returns "" if the event needs no announcement.
 * @param {RoomEvent} event
 * @param {State} state The state after the event.
 * @param {State["offer"]} offer The offer that was open before the event.
 */
export function describeEvent(event, state, offer) {
  const who = "seat" in event ? seatName(state, event.seat) : "";
  switch (event.type) {
    case "seated":
      return ROOM_EVENTS.joined(who);
    case "unseated":
      if (event.declined) return ROOM_EVENTS.challengeDeclined;
      if (event.invited) return ROOM_EVENTS.invited(who);
      return event.reserved ? ROOM_EVENTS.offline(who) : ROOM_EVENTS.seatFree(event.seat);
    case "presence":
      return event.online ? ROOM_EVENTS.back(who) : ROOM_EVENTS.offline(who);
    case "started":
      return ROOM_EVENTS.started;
    case "moved": {
      if (isStartMark(event, state))
        return isSettingUp(state) ? "" : ROOM_EVENTS.setUp(state.moves.length);
      const played = isInOpening(state)
        ? ROOM_EVENTS.placed[colourOf(event.side)]
        : ROOM_EVENTS.played;
      return played(who, spokenCellName(state.rules, [event.row, event.col]));
    }
    case "chose": {
      const colour = colourOf(sideOfSeat(state, event.seat));
      return ROOM_EVENTS.chose[colour](who, seatName(state, 3 - event.seat));
    }
    case "offered":
      return state.offer?.seats[0] === event.seat ? describeOffer(state) : OFFERS.agrees(who);
    case "declined":
      return offer?.seats[0] === event.seat
        ? OFFERS.withdrawn[offer.what](who)
        : OFFERS.declined[offer?.what ?? "unknown"](who);
    case "undone":
      return ROOM_EVENTS.undone(event.count);
    case "retired":
      // If this event ended the game, return nothing, because the game's status already states the reason.
      return isOver(state) ? "" : GAME_STATUS.retired[event.reason](lineupName(state, event.seat));
    default:
      return "";
  }
}

/**
 * Describes what an event changed that is easy to miss on the board, or returns "".
 * @param {RoomEvent} event
 * @param {State} state The state after the event.
 * @param {State["offer"]} offer The offer that was open before the event.
 * @param {number | null} me
 */
export function describeNews(event, state, offer, me) {
  const isOwn = event.type === "declined" && event.seat === me;
  const isNews = ["chose", "declined", "undone", "retired"].includes(event.type) && !isOwn;
  return joinSentences([
    isNews && describeEvent(event, state, offer),
    offer?.seats.includes(me ?? 0) && describeLapse(event, state, offer),
  ]);
}
