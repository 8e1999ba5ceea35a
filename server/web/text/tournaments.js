// The page's text about tournaments.

import { formatCount, formatList } from "../../../protocol/js/board/internals.js";
import { NEW_GAME } from "./general.js";

/** @param {number} points A score such as 2.5, which is formatted as "2½". */
export function pointsText(points) {
  const [whole, part] = [Math.floor(points), ["", "¼", "½", "¾"][(points % 1) * 4]];
  return `${whole || !part ? whole : ""}${part}`;
}

/** @param {number} points */
const describePoints = (points) => `${pointsText(points)} point${points && points <= 1 ? "" : "s"}`;

/** @param {number} rank */
function formatOrdinal(rank) {
  /** @type {Record<string, string>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return `${rank}${endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)] ?? "th"}`;
}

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

/** Text shown as the page moves a player between their games and the standings. */
export const AUTO_JOIN = {
  /** @param {number} number */
  begun: (number) => `Round ${number} has begun.`,
  waiting: "Your tournament game is waiting for you.",
  go: "Go",
  /** @param {string} wait */
  returning: (wait) => `Back to the standings in ${wait}.`,
  stay: "Stay",
};

const KEEP_PAGE_OPEN = "Keep this page open and your screen on, and it takes you to your game.";

/** Text for the card that shows the player's own status in a tournament. */
export const ENTRY = {
  title: "Your entry",
  enter: "Enter",
  unnamed: "Give a name, so that the others know who you are.",
  taken: "Someone has entered under that name. Add a letter or two to yours.",
  again: "Enter again",
  withdraw: "Withdraw",
  go: "Go to your game",
  dropped: "You are no longer on the list of players.",
  invited: { title: "Play in this tournament" },
  late: {
    title: "You can still enter",
    detail: "You would play from the next pairing, with no points for the rounds that you missed.",
  },
  closed: { title: "Entries are closed", detail: "It has started, but you can watch every game." },
  /** @param {string} name */
  entered: (name) => ({
    title: `You’re in, as ${name}`,
    detail: `The organiser starts the first round. ${KEEP_PAGE_OPEN}`,
  }),
  /** @param {string} name */
  due: (name) => ({ title: `You are playing ${name}`, detail: "Your clock may be running." }),
  /** @param {boolean} scores */
  bye: (scores) => ({
    title: "You have a bye this round",
    detail: `The number of players is odd, so you sit this one out${scores ? ", and get a point" : ""}. ${KEEP_PAGE_OPEN}`,
  }),
  unpaired: {
    title: "You’re in from the next pairing",
    detail: `This round was paired before you entered. ${KEEP_PAGE_OPEN}`,
  },
  /** @param {string} name */
  walkover: (name) => ({
    title: `${name} has withdrawn, so you get the point`,
    detail: KEEP_PAGE_OPEN,
  }),
  /** @type {(name: string, mine: number, theirs: number, isLast: boolean) => {title: string, detail: string}} */
  played: (name, mine, theirs, isLast) => ({
    title:
      mine + theirs === 0
        ? `Your game with ${name} was called off`
        : `You ${mine > theirs ? "beat" : mine < theirs ? "lost to" : "drew with"} ${name}`,
    detail: isLast ? "That was your last game. Others are still playing." : KEEP_PAGE_OPEN,
  }),
  withdrawn: { title: "You have withdrawn", detail: "Your results so far stand." },
  absent: {
    title: "You were withdrawn",
    detail: "You missed two games in a row. Your results so far stand.",
  },
  removed: {
    title: "You are out of the later rounds",
    detail: "The organiser has removed you. Your results so far stand.",
  },
  /** @type {(rank: number, count: number, points: number) => {title: string}} */
  placed: (rank, count, points) => ({
    title: `You finished ${formatOrdinal(rank)} of ${count}, with ${describePoints(points)}`,
  }),
  /** @param {boolean} mayReturn */
  withdrawing: (mayReturn) => ({
    title: "Withdraw from this tournament?",
    detail: `You won’t be paired again, and your results stand. ${mayReturn ? "You can enter again later." : "You can’t come back."}`,
    confirm: "Withdraw",
  }),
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
