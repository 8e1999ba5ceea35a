// The page's text for someone who plays in a tournament.

import { describePoints } from "./tournaments.js";

/** @param {number} rank */
function formatOrdinal(rank) {
  /** @type {Record<string, string>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return `${rank}${endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)] ?? "th"}`;
}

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
