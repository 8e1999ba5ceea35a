// The words of the home screen, the new game form and quick matches.

import { formatNumber, plural } from "../../../protocol/js/board/format.js";
import { translatable } from "../../../protocol/js/board/language.js";

export const NEW_GAME = {
  title: "What shall we play?",
  game: "Game",
  customRules: "Custom rules",
  optional: "Optional",
  invite: "Invite friends",
  computer: "Play the computer",
  match: "Quick match",
  /** The labels of the form's fields, keyed by field name. */
  fields: {
    rows: "Rows",
    cols: "Columns",
    win_length: "Line to win",
    players: "Players",
    marks_per_turn: "Marks a turn",
    teams: "Teams",
    turns: "Turns",
    undo: "Undo",
    gravity: "Marks fall down",
    overline: "Longer lines win too",
    renju: "Renju: bans on black",
    swap2: "Swap2 opening",
    start: "Start position",
    clock: "Clock",
    minutes: "Minutes each",
    seconds: "Seconds gained a turn",
    level: "Computer",
    isRated: "Rated, when I play people",
    isPublic: "Show my game in the lobby",
  },
  turns: { strict: "In order", free: "Any time" },
  undo: { agreed: "If all agree", free: "Always", off: "Never" },
  none: "None",
  other: "Other…",
  /** @param {number} count */
  teamCount: (count) => plural(count, { one: "# team", other: "# teams" }),
  /** @param {number} side */
  team: (side) => `Team ${side}`,
  /** @param {number} seat */
  player: (seat) => `Player ${seat}`,
  /** @param {number} side */
  emptyTeam: (side) => `Team ${side} has no players.`,
  clockNeedsTurns: "A game with a clock needs turns in order.",
  matchNeedsTurns: "A quick match has a clock, so it needs turns in order.",
  ratedNeedsTurns: "A rated game has a clock, so it needs turns in order.",
  ratedNeedsNoUndo:
    "Moves can’t be taken back in a rated game. Set Undo to Never, or untick Rated.",
  challengeNeedsPlayers: "A challenge needs at least two players.",
  ratedNeedsPlayers: "A rated game needs at least two players.",
  marksNeedTurns: "Several marks a turn need turns in order.",
  computerNeedsPlayers: "Playing the computer needs at least two players.",
};

/** What is wrong with a field of the custom rules. */
export const FIELD_ERRORS = {
  /** @type {(label: string, min: string, max: string) => string} */
  wholeNumber: (label, min, max) => `${label} must be a whole number from ${min} to ${max}.`,
  /** @type {(label: string, min: string, max: string) => string} */
  number: (label, min, max) => `${label} must be a number from ${min} to ${max}.`,
  renju: {
    rows: "Renju needs 5 to 52 rows.",
    cols: "Renju needs 5 to 52 columns.",
    win_length: "Renju needs a line of 5 to win.",
    players: "Renju needs two players.",
    marks_per_turn: "Renju needs one mark a turn.",
    turns: "Renju needs turns in order.",
    gravity: "Renju needs marks that do not fall.",
  },
  swap2: {
    rows: "Swap2 needs 5 to 52 rows.",
    cols: "Swap2 needs 5 to 52 columns.",
    win_length: "Swap2 needs a line of 5 to win.",
    players: "Swap2 needs two players.",
    marks_per_turn: "Swap2 needs one mark a turn.",
    turns: "Swap2 needs turns in order.",
    gravity: "Swap2 needs marks that do not fall.",
  },
};

/** @type {(label: string, min: number, max: number, isWhole: boolean) => string} */
export const describeRange = (label, min, max, isWhole) =>
  (isWhole ? FIELD_ERRORS.wholeNumber : FIELD_ERRORS.number)(
    label,
    formatNumber(min),
    formatNumber(max),
  );

/** Help and error messages for the start position field. */
export const START = {
  example: "Optional, such as h8 i9 j7",
  /** @param {number} count */
  read: (count) =>
    plural(count, {
      one: "Each game begins with # mark on the board.",
      other: "Each game begins with # marks on the board.",
    }),
  /** @param {number} max */
  tooLong: (max) => `A start position can have at most ${max} marks.`,
  tooWide: "A start position needs at most 26 columns, one for each letter.",
  needsTurns: "A start position needs turns in order.",
  noTeams: "A game with teams can’t have a start position.",
  notRated: "A rated game can’t have a start position.",
  noOpening: "Swap2 begins on an empty board. Clear the start position, or turn swap2 off.",
};

export const HOME = {
  leaderboards: "Leaderboards",
  profile: "Profile",
  urgent: "Waiting for you",
  openSeats: "Open seats",
  mine: "Your games",
  toWatch: "Games to watch",
  enterCode: "Have a code?",
  go: "Go",
  join: "Join",
  watch: "Watch",
  review: "Review",
  remove: "Remove",
  program: "Program",
  finished: "Finished",
  playing: "Playing",
  yourTurn: "Your turn",
  theirTurn: "Their turn",
  goesOn: "Going on without you",
  challenged: "Challenges you",
  declined: "Did not take up your challenge",
  wantsRematch: "Would like a rematch",
  readyToStart: "Ready to start",
  needsEveryone: "Starts when everyone has it open",
  seatReady: "Your seat is ready",
  roundReady: "Your tournament game is ready",
  alone: "Only you so far",
  seatGone: "Sorry, that seat has just gone. Try another, or start a game of your own.",
  /** @param {string} time */
  timeLeft: (time) => `${time} left`,
  /** @type {(taken: number, all: number) => string} */
  filled: (taken, all) => `${taken} of ${all} seats taken`,
};

/** The questions before a game is removed from the player's list. */
export const DROPPING = {
  waiting: {
    title: "Give up your seat?",
    detail: "This game has not started, so nobody wins or loses.",
    confirm: "Give it up",
  },
  withComputer: {
    title: "Resign and remove this game?",
    detail: "A game with the computer affects no rating.",
    confirm: "Resign",
  },
  withPerson: {
    title: "Resign and remove this game?",
    detail:
      "It counts as a loss. If your opponent has stopped playing, keep the game: you can win it once their time is up.",
    confirm: "Resign",
  },
  hasStarted: "This game has started, so you still have your seat.",
};

export const TOURNAMENTS = {
  title: "Tournaments",
  more: "More tournaments",
  organise: "Organise a tournament",
  organising: "You organise it",
  entered: "You entered",
  states: { open: "Not started", running: "In play", finished: "Finished" },
  /** @param {number} count */
  players: (count) => plural(count, { one: "# player", other: "# players" }),
};

export const SEARCH = {
  title: "Looking for a match…",
  detail: "Keep this tab open. Your game opens by itself, from any screen.",
  computer: "Play the computer meanwhile",
  connecting: "Connecting…",
  again: "Your opponent never moved, so you are looking for another match.",
  elsewhere: "You are now looking for this match in another tab, or on another device.",
  stoppedForGame: "Quick match has stopped, because you have a game to play.",
  /** @param {string} reason A whole sentence. */
  failed: (reason) => `Quick match has stopped. ${reason}`,
};

export const LEFT_GAME = {
  goesOn: "Game still on",
  yourTurn: "It’s your turn",
  go: "Go to game",
};

export const NEXT_GAME = {
  /** @param {string} name */
  one: (name) => `It’s your turn against ${name} in another game.`,
  /** @param {number} count */
  several: (count) =>
    plural(count, {
      one: "It’s your turn in # other game.",
      other: "It’s your turn in # other games.",
    }),
  go: "Next game",
};

translatable({
  NEW_GAME,
  FIELD_ERRORS,
  START,
  HOME,
  DROPPING,
  TOURNAMENTS,
  SEARCH,
  LEFT_GAME,
  NEXT_GAME,
});
