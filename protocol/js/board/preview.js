// A game against the computer as it will start, which a board shows without opening a room.

import { marksInTurn, seatAt, teamOf } from "./game.js";
import { BOT_NAMES } from "./names.js";

/** @import { BotLevel, Info, Rules, RulesSpec, State } from "../types.js" */

const MAX_PLAYERS = 64;

/** @type {(value: unknown, max?: number) => boolean} */
const isCount = (value, max = Infinity) =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= max;

/** @param {unknown} lists */
const areListsOfNumbers = (lists) =>
  Array.isArray(lists) &&
  lists.every((list) => Array.isArray(list) && list.every(Number.isInteger));

/**
 * Fills in the fields that `spec` leaves out. Returns null if the result cannot be drawn. Only the
 * server judges whether the rules can be played.
 * @type {(spec: RulesSpec, info: Info) => Rules | null}
 */
export function completeRules({ preset, size, ...rest }, { presets, max_edge }) {
  const given = Object.entries({ rows: size, cols: size, ...rest }).filter(([, it]) => it != null);
  const rules = { ...presets[preset ?? "tic-tac-toe"], ...Object.fromEntries(given) };
  const canBeDrawn =
    [rules.rows, rules.cols, rules.marks_per_turn].every((count) => isCount(count, max_edge)) &&
    isCount(rules.players, MAX_PLAYERS) &&
    [rules.teams, rules.start].every((lists) => areListsOfNumbers(lists ?? [])) &&
    (rules.start ?? []).every(({ length }) => length === 2) &&
    Object.values(rules.clock ?? {}).every((ms) => Number.isInteger(ms ?? 0));
  return canBeDrawn ? rules : null;
}

/** Has as much of a `Client` as the board uses outside a room. */
export class Preview {
  /** @type {State | null} */
  state = null;
  /** The seat that is first to move, after any start position. */
  seat = 1;
  room = null;
  connection = "open";
  on = () => () => {};
  clocks = () => null;
  turnLeft = () => null;
  startLeft = () => null;
  graceLeft = () => null;

  /** @param {import("../client.js").Client["move"]} move */
  constructor(move) {
    this.move = move;
  }

  /**
   * @param {Rules} rules
   * @param {BotLevel} level
   * @param {() => string | undefined} readName
   */
  load(rules, level, readName) {
    const moves = marksInTurn(rules, rules.start ?? []);
    const mine = seatAt(rules, moves.length);
    const seats = Array.from({ length: rules.players }, (_, index) => ({
      seat: index + 1,
      side: teamOf(rules, index + 1),
      get name() {
        return this.bot ? BOT_NAMES[level] : (readName() ?? `Player ${mine}`);
      },
      bot: index + 1 === mine ? null : level,
      online: true,
      out: false,
    }));
    this.seat = mine;
    this.state = {
      rules,
      status: { state: "playing", turn: mine, ...(rules.opening && { marks_left: 3 }) },
      game: 1,
      seats,
      lineup: seats,
      reserved: [],
      moves,
      move_count: moves.length,
      offer: null,
      chat: [],
    };
  }
}
