// The page's text about tournaments.

import { formatCount, formatList } from "../../../protocol/js/board/internals.js";
import { NEW_GAME } from "./general.js";

/** @param {number} points A score such as 2.5, which is formatted as "2½". */
export function pointsText(points) {
  const [whole, part] = [Math.floor(points), ["", "¼", "½", "¾"][(points % 1) * 4]];
  return `${whole || !part ? whole : ""}${part}`;
}

/** @param {number} points */
export const describePoints = (points) =>
  `${pointsText(points)} point${points && points <= 1 ? "" : "s"}`;

/** The display names of the ways to pair players. */
export const SYSTEMS = { swiss: "Swiss", "round-robin": "Round robin" };

export const TOURNAMENTS = {
  title: "Tournaments",
  more: "More tournaments",
  organising: "You organise it",
  entered: "You entered",
  states: { open: "Not started", running: "In play", finished: "Finished" },
  /** @param {number} count */
  players: (count) => formatCount(count, "player"),
};

export const NEW_TOURNAMENT = {
  title: "Organise a tournament",
  intro: "You get a link to share. People enter with a name, and the rounds run by themselves.",
  example: "Friday club night",
  create: "Create tournament",
  unnamed: "Give the tournament a name.",
  /** The labels of the form's fields, keyed by field name. */
  fields: {
    title: "Tournament name",
    ...NEW_GAME.fields,
    game: NEW_GAME.game,
    system: "System",
    rounds: "Rounds",
    games: "Games a pairing",
    wait: "Time to turn up",
    pause: "Break",
    isRated: "Rated",
    isPublic: "List it on the home screen",
  },
  games: { 1: "One", 2: "Two, each opens once" },
  systems: {
    swiss: "Each round pairs people with like scores. Up to 256 can play, and may come late.",
    "round-robin": "Everyone meets everyone. Up to 64 can play, and must enter before the start.",
  },
};

export const TOURNAMENT = {
  missing: {
    title: "There is no such tournament",
    detail: "The link may be mistyped or cut short.",
  },
  failed: "The tournament can’t be opened",
  /** @param {number} count */
  rounds: (count) => formatCount(count, "round"),
  twoGames: "two games a pairing",
  open: "Open for entries",
  /** @type {(number: number, count: number) => string} */
  round: (number, count) => `Round ${number} of ${count}`,
  /** @type {(number: number, wait: string) => string} */
  nextIn: (number, wait) => `Round ${number} starts in ${wait}`,
  /** @param {number} number */
  pairing: (number) => `Round ${number} is starting…`,
  calledOff: "Ended without a result",
  /** @param {string[]} names */
  won: (names) =>
    names.length === 1
      ? `${names[0]} wins`
      : `${names.length > 3 ? formatCount(names.length, "player") : formatList(names)} share first place`,
};

export const STANDINGS = {
  title: "Standings",
  players: "Players",
  nobody: "Nobody has entered yet.",
  crossTable: "Cross-table",
  rank: "Rank",
  number: "No.",
  name: "Name",
  points: "Points",
  tiebreak: "Tiebreak",
  withdrawn: "withdrawn",
  bye: "bye",
  /** @param {number} number */
  round: (number) => `R${number}`,
  tiebreaks: {
    swiss: "The tiebreak is the sum of the opponents’ points (Buchholz).",
    "round-robin":
      "The tiebreak is the points of those beaten, and half of those drawn (Sonneborn-Berger).",
  },
  keys: {
    swiss: "Each round shows the points scored, and under them the opponent’s number.",
    "round-robin": "Each row shows the points scored against the player with that number.",
  },
  /** @type {(name: string, other: string, points: number | undefined) => string} */
  result: (name, other, points) =>
    points === undefined
      ? `${name} is playing ${other}`
      : `${name}: ${describePoints(points)} against ${other}`,
  withdrawnColumn: "Withdrawn",
  yes: "yes",
};

export const ROUND = {
  /** @param {number} number */
  title: (number) => `Round ${number}`,
  previous: "Previous round",
  next: "Next round",
  games: "Games",
  erased: "Deleted player",
  watch: "Watch",
  replay: "Replay",
  unplayed: "Not played",
  versus: "vs",
  /** @param {string} name */
  bye: (name) => `${name} has a bye.`,
};

export const ORGANISER = {
  title: "You are the organiser",
  start: "Start round 1",
  tooFew: "It can start once two players have entered.",
  /** @type {(players: number, rounds: number) => string} */
  ready: (players, rounds) =>
    `${formatCount(players, "player")}, so ${formatCount(rounds, "round")}.`,
  running: "Each round follows the last by itself.",
  end: "End tournament",
  ending: {
    title: "End this tournament now?",
    detail:
      "The standings become final as they are. Games in play go on, but no longer score. It can’t be started again.",
    confirm: "End it",
  },
  /** @param {string} name */
  remove: (name) => `Remove ${name}`,
  /** @type {(name: string, hasStarted: boolean) => {title: string, detail: string, confirm: string}} */
  removing: (name, hasStarted) => ({
    title: `Remove ${name}?`,
    detail: hasStarted
      ? "They won’t be paired again, and can’t come back. Their results stand."
      : "Their entry is taken off the list. They could enter again.",
    confirm: "Remove",
  }),
};

export const SHARING = {
  invite: "Invite players",
  title: "Share and download",
  link: "Tournament link",
  scan: "Scan to enter",
  scanToWatch: "Scan to follow",
  projector: "Big screen",
  leaveProjector: "Leave the big screen",
  csv: "Standings (CSV)",
  sgf: "Games (SGF)",
};
