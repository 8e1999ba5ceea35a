// The page's text for someone who plays in a tournament.

import { describePoints, pointsText } from "./tournaments.js";

/** @param {number} rank */
function formatOrdinal(rank) {
  /** @type {Record<string, string>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return `${rank}${endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)] ?? "th"}`;
}

/** Text for the reminder that a player sees while they are away from their game. */
export const AUTO_JOIN = {
  /** @type {(name: string, wait: string, isThere: boolean) => {title: string, detail: string}} */
  waiting: (name, wait, isThere) => ({
    title: isThere ? `Waiting for you: ${name}` : `You play ${name}`,
    detail: `Your game waits ${wait}.`,
  }),
  /** @type {(name: string, wait: string, isMyTurn: boolean) => {title: string, detail: string}} */
  running: (name, wait, isMyTurn) => ({
    title: isMyTurn ? "It’s your move" : `You are playing ${name}`,
    detail: `Be back within ${wait}.`,
  }),
  /** @param {string} name */
  elsewhere: (name) => ({
    title: `Your game with ${name}`,
    detail: "It is open elsewhere.",
  }),
  go: "Play",
  needed: "You are needed at your tournament game.",
  leavingOtherGame: {
    title: "Leave this game for your tournament game?",
    detail: "This game goes on without you, and you can lose it while you are away.",
    confirm: "Go to game",
    cancel: "Keep playing",
  },
};

/** Text for the room of a tournament's game. */
export const TOURNAMENT_ROOM = {
  deadline:
    "If your opponent hasn’t come by then, you win by forfeit. If they came and left, the game starts.",
  mayLeave: "You can look at the standings meanwhile. The page brings you back.",
  resigningEarly:
    "You haven’t finished a turn, so this counts as a missed game. Two in a row withdraw you from the tournament.",
  resigning: "Your opponent gets the point. You stay in the tournament.",
  dropped: "The tournament was ended, so this game no longer counts for the standings.",
  closed: "This game’s room was closed.",
  /** @type {(winner: string, points: number[]) => string} */
  corrected: (winner, [first, second]) =>
    first === second
      ? `The organiser scored it ${pointsText(first)}–${pointsText(second)}.`
      : `The organiser gave the point to ${winner}.`,
  /** @type {(loser: string, wasRemoved: boolean) => string} */
  forfeited: (loser, wasRemoved) =>
    wasRemoved ? `${loser} was removed.` : `${loser} missed the game.`,
  /** @param {string} wait */
  returning: (wait) => `Back to the standings in ${wait}.`,
  stay: "Stay",
};

/** @type {(name: string, mine: number, theirs: number) => string} */
function describeScore(name, mine, theirs) {
  if (mine > theirs) return `You beat ${name}`;
  if (mine < theirs) return `You lost to ${name}`;
  return mine ? `You drew with ${name}` : `Neither you nor ${name} scored`;
}

/** How one of the player's games ended. `name` is the opponent's. */
export const OUTCOME = {
  /** @type {(name: string, mine: number, theirs: number) => {title: string}} */
  played: (name, mine, theirs) => ({ title: describeScore(name, mine, theirs) }),
  /** @type {(name: string, mine: number, theirs: number) => {title: string, detail: string}} */
  corrected: (name, mine, theirs) => ({
    title: describeScore(name, mine, theirs),
    detail: "The organiser set this result.",
  }),
  /** @type {(name: string, status: string) => {title: string, detail: string}} */
  wonByForfeit: (name, status) => ({
    title: "You win by forfeit",
    detail:
      { removed: `${name} was removed.`, withdrawn: `${name} has withdrawn.` }[status] ??
      `${name} missed the game.`,
  }),
  /** @type {(name: string, hasMoreGames: boolean) => {title: string, detail?: string}} */
  missed: (name, hasMoreGames) => ({
    title: `You missed your game with ${name}`,
    detail: hasMoreGames ? "If you miss the next one too, you are withdrawn." : undefined,
  }),
  /** @param {string} name */
  closed: (name) => ({
    title: `Your game with ${name} was closed`,
    detail: "Neither of you scores, unless the organiser sets a result.",
  }),
  /** @param {string} name */
  annulled: (name) => ({
    title: `Your game with ${name} counts for nobody`,
    detail: "One of you left having played under half of their games.",
  }),
};

/** What an entrant is told, on any screen, when their tournament changes. */
export const NEWS = {
  /** @type {(tournament: string, news: string) => string} */
  of: (tournament, news) => `${tournament}: ${news}`,
  /** @param {number} number */
  begun: (number) => `Round ${number} has begun.`,
  /** @param {number} number */
  bye: (number) => `Round ${number} has begun, and you have a bye.`,
  /** @param {string} time */
  startsAt: (time) => `The tournament now starts on ${time}.`,
  noStartTime: "The tournament now starts when the organiser says.",
  paused: "The tournament is paused. Games go on, but no new round starts.",
  resumed: "The tournament is no longer paused.",
  /** @type {(round: number, result: string) => string} */
  corrected: (round, result) => `The organiser corrected your result in round ${round}. ${result}.`,
  /** @param {string} result */
  stopped: (result) => `The organiser stopped your game, and set its result. ${result}.`,
  /** @param {number} round */
  annulled: (round) => `A player has left early, so your game of round ${round} counts for nobody.`,
  /** @param {string} name */
  renamed: (name) => `Your name in the tournament is now ${name}.`,
  dropped: "You are no longer on the tournament’s list of players.",
  removed: "You were removed from the tournament.",
  absent: "You missed two games in a row, so you were withdrawn from the tournament.",
  finished: "The tournament is over.",
  gameDropped: TOURNAMENT_ROOM.dropped,
};

/** Text for the card that shows the player's own status in a tournament. */
export const ENTRY = {
  title: "Your entry",
  enter: "Enter",
  unnamed: "Give a name, so that the others know who you are.",
  taken: "Someone has entered under that name. Add a letter or two to yours.",
  again: "Enter again",
  withdraw: "Withdraw",
  go: "Go to your game",
  invited: { title: "Play in this tournament" },
  late: {
    title: "You can still enter",
    detail: "You would play from the next pairing, with no points for the rounds that you missed.",
  },
  closed: { title: "Entries are closed", detail: "You can still watch every game." },
  /** @type {(name: string, time: string | null) => {title: string, detail: string}} */
  entered: (name, time) => ({
    title: `You’re in, as ${name}`,
    detail: time ? `It starts on ${time}.` : "The organiser starts the first round.",
  }),
  /** @param {string} name */
  due: (name) => ({ title: `You are playing ${name}` }),
  /** @param {boolean} scores */
  bye: (scores) => ({
    title: "You have a bye this round",
    detail: scores
      ? "The number of players is odd, so you sit this one out, and get a point."
      : "The number of players is odd, so you sit this one out.",
  }),
  unpaired: {
    title: "You’re in from the next pairing",
    detail: "This round was paired before you entered.",
  },
  keepOpen: "Keep this page open, and it takes you to your game.",
  paused: "The organiser has paused the tournament, so the next round waits.",
  noMoreGames: "You have no more games. Others are still playing.",
  /** @type {(round: number, result: string) => string} */
  correction: (round, result) => `The organiser set your result in round ${round}. ${result}.`,
  withdrawn: { title: "You have withdrawn" },
  absent: { title: "You were withdrawn", detail: "You missed two games in a row." },
  removed: { title: "You are out of the later rounds", detail: "You were removed." },
  resultsStand: "Your results so far stand.",
  resultsAnnulled: "You played under half of your games, so they count for nobody.",
  /** @type {(rank: number, count: number, points: number) => {title: string}} */
  placed: (rank, count, points) => ({
    title: `You finished ${formatOrdinal(rank)} of ${count}, with ${describePoints(points)}`,
  }),
  withdrawing: { title: "Withdraw from this tournament?", confirm: "Withdraw" },
  /** What withdrawing costs. */
  costs: {
    beforeStart: "You are taken off the list of players. You can enter again before the start.",
    mayReturn: "You won’t be paired again unless you enter again. Your results stand.",
    final: "You won’t be paired again, and can’t come back. Your results stand.",
    forfeits: "You forfeit your remaining games, and can’t come back. Your results stand.",
    annuls:
      "You have played under half of your games, so they will count for nobody. You can’t come back.",
  },
};
