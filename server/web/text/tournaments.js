// The page's text about tournaments.

import { plural, translatable } from "../../../protocol/js/board/internals.js";
import { describeRules } from "./describe.js";
import { NEW_GAME } from "./home.js";

/** @param {number} points A score such as 2.5, which is formatted as "2½". */
export function pointsText(points) {
  const [whole, part] = [Math.floor(points), ["", "¼", "½", "¾"][(points % 1) * 4]];
  return `${whole || !part ? whole : ""}${part}`;
}

export const POINTS = {
  /** @param {number} count */
  whole: (count) => plural(count, { one: "# point", other: "# points" }),
  /** @param {string} score Such as "½". */
  underOne: (score) => `${score} point`,
  /** @param {string} score Such as "2½". */
  fractional: (score) => `${score} points`,
};

/** @param {number} points */
export function describePoints(points) {
  if (Number.isInteger(points)) return POINTS.whole(points);
  return (points < 1 ? POINTS.underOne : POINTS.fractional)(pointsText(points));
}

/** Formats a game's result, such as "½–½". @param {number[]} points */
export const scoreText = (points) => points.map(pointsText).join("–");

/** The display names of the ways to pair players. */
export const SYSTEMS = { swiss: "Swiss", "round-robin": "Round robin" };

export const NEW_TOURNAMENT = {
  intro: "You get a link to share. People enter with a name, and the rounds run by themselves.",
  /** @param {string} name */
  following: (name) => ({
    title: "Next week’s tournament",
    intro: `It follows ${name} in a series, which has one link and a table for the season.`,
  }),
  example: "Friday club night",
  create: "Create tournament",
  unnamed: "Give the tournament a name.",
  pastStart: "That time has passed. Choose a later one, or clear it.",
  partialStart: "Give both a date and a time, or clear them.",
  clearStart: "Clear the start time",
  unscheduled: "Without one, you start it when everyone has entered.",
  /** @param {string} zone */
  scheduled: (zone) => `It starts then by itself. Your time zone is ${zone}.`,
  /** The labels of the fields that the new game form lacks or words differently, keyed by field name. */
  fields: {
    title: "Tournament name",
    startsAt: "Start time (optional)",
    game: "Game",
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

/** Returns the labels of all the tournament form's fields, keyed by field name. */
export const fieldLabels = () => ({ ...NEW_GAME.fields, ...NEW_TOURNAMENT.fields });

export const TOURNAMENT = {
  missing: {
    title: "There is no such tournament",
    detail: "The link may be mistyped or cut short.",
  },
  failed: "The tournament can’t be opened",
  /** @param {number} count */
  rounds: (count) => plural(count, { one: "# round", other: "# rounds" }),
  /** @type {(played: number, count: number) => string} */
  endedEarly: (played, count) =>
    plural(count, {
      one: `Ended after ${played} of # round`,
      other: `Ended after ${played} of # rounds`,
    }),
  twoGames: "two games a pairing",
  open: "Open for entries",
  /** @param {string} date */
  startsOn: (date) => `Starts ${date}`,
  /** @type {(time: string, wait: string) => string} */
  startsIn: (time, wait) => `Starts at ${time}, in ${wait}`,
  tooFew: "Starts once two have entered",
  /** @type {(number: number, count: number) => string} */
  pausedIn: (number, count) => `Round ${number} of ${count}, then paused`,
  /** @param {number} number */
  pausedAfter: (number) => `Paused after round ${number}`,
  pausedBeforeStart: "Paused before the start",
  /** @type {(number: number, count: number) => string} */
  round: (number, count) => `Round ${number} of ${count}`,
  /** @type {(number: number, wait: string) => string} */
  nextIn: (number, wait) => `Round ${number} starts in ${wait}`,
  /** @param {number} number */
  pairing: (number) => `Round ${number} is starting…`,
  calledOff: "Ended without a result",
  /** @param {string} name */
  won: (name) => `${name} wins`,
  /** @param {string} names Two or three names. */
  shared: (names) => `${names} share first place`,
  /** @param {number} count */
  sharedByMany: (count) =>
    plural(count, { one: "# player shares first place", other: "# players share first place" }),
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
  statuses: { playing: "", withdrawn: "withdrawn", absent: "withdrawn", removed: "removed" },
  edit: "Edit",
  bye: "bye",
  /** @param {number} number */
  round: (number) => `R${number}`,
  tiebreaks: {
    swiss:
      "The tiebreak is the sum of the opponents’ points (Buchholz, by FIDE’s rules). " +
      "A bye, a forfeit or a missed round adds the player’s own points, up to a limit. " +
      "An opponent who withdrew counts ½ for each later round.",
    "round-robin":
      "The tiebreak is the points of those beaten, and half of those drawn (Sonneborn-Berger).",
  },
  byRound: "Each round shows the points scored, with the opponent’s number in small type.",
  byRoundOnProjector: "Each round shows the points scored.",
  byOpponent: "Each row shows the points scored against the player with that number.",
  /** @type {(round: number, game: string) => string} */
  correction: (round, game) => `${game} (round\u00a0${round})`,
  /** @param {string} results A list of `correction`s, which may end with `otherResults`. */
  corrected: (results) => `Corrected by the organiser: ${results}.`,
  /** @param {number} count */
  otherResults: (count) => plural(count, { one: "# other result", other: "# other results" }),
  annulled: "The games of anyone who left having played under half of theirs count for nobody.",
  /** @type {(name: string, other: string) => string} */
  playing: (name, other) => `${name} is playing ${other}`,
  /** @type {(name: string, points: string, other: string) => string} `points` is from `POINTS`. */
  result: (name, points, other) => `${name}: ${points} against ${other}`,
};

/** What is unusual about a result: a word beside the score, a sign in the cross-table, and the sign's meaning. */
export const RESULT_NOTES = {
  forfeit: { word: "forfeit", sign: "F", key: "F marks a forfeit." },
  corrected: { word: "corrected", sign: "*", key: "* marks a corrected result." },
  annulled: { word: "not counted", sign: "", key: "A result that is struck out does not count." },
};

export const ROUND = {
  /** @param {number} number */
  title: (number) => `Round ${number}`,
  previous: "Previous round",
  next: "Next round",
  games: "Games",
  watch: "Watch",
  replay: "Replay",
  unplayed: "Not played",
  versus: "vs",
  /** @param {string} name */
  bye: (name) => `${name} has a bye.`,
};

/** Describes a game, such as "Ann 1–0 Bo". @type {(names: string[], points?: number[] | null) => string} */
export const describePairing = ([first, second], points) =>
  `${first} ${points ? scoreText(points) : ROUND.versus} ${second}`;

export const ORGANISER = {
  title: "You are the organiser",
  more: "More",
  start: "Start round 1",
  startingEarly: {
    title: "Start before the start time?",
    detail: "Anyone who has entered, but is not here yet, may miss their first game.",
    confirm: "Start now",
  },
  tooFew: "It can start once two players have entered.",
  /** @type {(players: string, rounds: string) => string} From `TOURNAMENTS.players` and `TOURNAMENT.rounds`. */
  ready: (players, rounds) => `${players}, so ${rounds}.`,
  startsByItself: "It starts by itself.",
  running: "Each round follows the last by itself.",
  lastRound: "This is the last round.",
  paused: {
    open: "It won’t start until you resume.",
    running: "Games go on, but no round begins until you resume.",
  },
  finished: "You can still correct results and names.",
  pause: "Pause",
  resume: "Resume",
  settings: "Change settings",
  fewerRounds: "Nobody meets twice, so a small field may play fewer rounds.",
  save: "Save",
  nextWeek: "Start next week’s",
  end: { open: "Call it off", running: "End tournament" },
  ending: {
    open: {
      title: "Call off this tournament?",
      detail: "Nobody will play in it, and it can’t be started again.",
      confirm: "Call it off",
    },
    running: {
      title: "End this tournament now?",
      detail:
        "The standings after the last complete round become final. A round in progress is left out: " +
        "its games go on, and are still rated if the tournament is, but score no points. It can’t be started again.",
      confirm: "End it",
    },
  },
  /** @param {string} name */
  edit: (name) => `Rename or remove ${name}`,
  newName: "Name",
  unnamed: "Give the player a name.",
  renaming:
    "It changes in this tournament and its games, and they can’t change it back. Their own profile keeps their name.",
  rename: "Rename",
  remove: "Remove from tournament",
  removing: {
    /** @param {string} name */
    title: (name) => `Remove ${name}?`,
    beforeStart: "Their entry is taken off the list, and they can’t enter again.",
    afterStart: {
      swiss:
        "They forfeit any game that they are paired in, and can’t come back. Their results stand. Their name stays in the standings, where you can still change it.",
      "round-robin":
        "They forfeit any game that they are paired in, and can’t come back. If they have played under half their games, those count for nobody. Their name stays in the standings, where you can still change it.",
    },
    confirm: "Remove",
  },
};

/** Text for the organiser's dialog that sets a game's result. */
export const CORRECTION = {
  title: "Correct a result",
  round: "Round",
  game: "Game",
  choose: "Choose a game…",
  results: "Result",
  /** @param {string} name */
  wins: (name) => `${name} wins`,
  draw: "Draw",
  neitherScores: "Neither scores",
  running: "This game is not over. Setting its result stops it at once, for both players.",
  ended: "The standings change. The game’s replay, ratings and rounds already paired do not.",
  save: "Set result",
  stop: "Stop and set",
};

export const SERIES = {
  table: "Season’s table",
  played: "Events",
  /** @param {number} number */
  event: (number) => `Event ${number}`,
  noResults: "Nobody has played yet.",
  earlier: "Earlier events",
  open: { open: "Enter or follow", running: "Play or watch", finished: "See the results" },
  share: "Share the series",
  oneLink: "This link stays the same, and always leads to the latest event.",
  link: "Series link",
  scan: "Scan for the latest event",
};

export const SHARING = {
  invite: "Invite players",
  title: "Share and download",
  link: "Tournament link",
  scan: "Scan to enter",
  scanToWatch: "Scan to follow",
  projector: "Big screen",
  leaveProjector: "Leave the big screen",
};

/** @param {import("../../../protocol/js/types.js").Tournament} tournament */
export function describeTournament({ settings, state, round_count, rounds: played }) {
  const { system, rounds, games_per_pairing, rules } = settings;
  // Before the start, show the planned number of rounds, because `round_count` changes as players enter.
  const open = (rounds ?? 0) * games_per_pairing;
  const count = { open, running: round_count, finished: played.length }[state];
  const hasEndedEarly = state === "finished" && count < round_count;
  return [
    SYSTEMS[system],
    count && (hasEndedEarly ? TOURNAMENT.endedEarly(count, round_count) : TOURNAMENT.rounds(count)),
    games_per_pairing > 1 && TOURNAMENT.twoGames,
    describeRules(rules),
  ]
    .filter(Boolean)
    .join(" · ");
}

translatable({
  POINTS,
  SYSTEMS,
  NEW_TOURNAMENT,
  TOURNAMENT,
  STANDINGS,
  RESULT_NOTES,
  ROUND,
  ORGANISER,
  CORRECTION,
  SERIES,
  SHARING,
});
