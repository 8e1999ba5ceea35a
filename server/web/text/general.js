// The page's user-facing text. Text for tournaments, errors and the board is in separate files.

import { formatList } from "../../../protocol/js/board/format.js";
import { translatable } from "../../../protocol/js/board/language.js";

export const PAGE = {
  name: "inarow",
  lostSeat: "Your seat was given up while you were away.",
  badLink: "That link has no seat in this game, so you are watching.",
  erasedElsewhere:
    "Your profile was erased, either by you elsewhere or by whoever runs this server. You are now a new guest.",
  newGame: "Start a new game",
  retry: "Try again",
  asGuest: "Continue as a guest",
  copy: "Copy",
  copied: "Link copied.",
  selected: "The link is selected, ready to copy.",
  yourName: "Your name",
  close: "Close",
  cancel: "Cancel",
  levels: { easy: "Easy", medium: "Medium", hard: "Hard" },
};

export const PAGER = {
  /** @param {string} list */
  previous: (list) => `${list}: previous page`,
  /** @param {string} list */
  next: (list) => `${list}: next page`,
  /** @type {(first: number, last: number, count: number) => string} */
  range: (first, last, count) => `${first}–${last} of ${count}`,
};

/**
 * @typedef {object} ErrorText
 * @property {string} title
 * @property {string} [detail]
 * @property {string} [retry]
 * @property {boolean} [offersGuest] Whether the second button continues as a guest, instead of going home.
 * @property {boolean} [isDeadEnd] Whether there is no second button.
 */

/** @satisfies {Record<string, ErrorText>} */
export const ERROR_SCREENS = {
  missing: {
    title: "There is no such game",
    detail: "The link may be mistyped, or the game may have expired.",
  },
  closed: {
    title: "This game’s room is closed",
    detail: "It has expired, or whoever runs the server has closed it.",
  },
  elsewhere: {
    title: "You’re playing in another tab or on another device",
    detail: "A seat can be open in one place at a time.",
    retry: "Play here",
  },
  freed: {
    title: "Your seat was given up",
    detail: "You were away, and another player freed it.",
    retry: "Back to the game",
  },
  displaced: {
    title: "You lost this seat while you were away",
    detail: "You have opened it on another device, or another player has freed it.",
    retry: "Back to the game",
  },
  unrecorded: {
    title: "There is no such replay",
    detail: "The link may be mistyped, or the game may not be over yet.",
    retry: "Try again",
  },
  noPlayer: {
    title: "There is no such player",
    detail: "The link may be mistyped, or they may have erased their profile.",
  },
  banned: {
    title: "You are banned from this server",
    detail: "Whoever runs it has banned you or your network. Only they can lift that.",
    isDeadEnd: true,
  },
  signedOut: {
    title: "Sign in again",
    detail: "Go back to the site that sent you here, and open the game from there.",
    offersGuest: true,
  },
  failed: { title: "This can’t be opened", retry: "Try again" },
};

/** @type {Record<string, {name: string, summary: string}>} Display text, keyed by preset name. */
export const GAMES = {
  "tic-tac-toe": { name: "Tic-tac-toe", summary: "Three in a row on 3×3" },
  "four-in-a-row": { name: "Four in a row", summary: "Discs drop down a 7×6 frame" },
  gomoku: { name: "Gomoku", summary: "Five or more on 15×15" },
  "gomoku-exact": { name: "Exact gomoku", summary: "Five wins, but six does not" },
  "gomoku-swap2": { name: "Swap2 gomoku", summary: "One sets up, one picks a colour" },
  renju: { name: "Renju", summary: "Five, with bans on black" },
  connect6: { name: "Connect6", summary: "Six, with two stones a turn" },
  custom: { name: "Custom", summary: "Any board, players and teams" },
};

/** The notice for visitors who must sign in before they can play. */
export const MEMBERS_ONLY = {
  title: "Sign in to play",
  detail:
    "Only people who have signed in on this server’s site can play here. " +
    "Sign in there, and open the game from that site. Anyone may watch.",
};

/** Text that every list of games shares. */
export const LISTS = {
  more: "Show more",
  open: "Open",
  /** @param {string} name */
  withOne: (name) => `With ${name}`,
  /** @param {string} names */
  withSeveral: (names) => `With ${names}`,
};

/** Names a game by the other people in it. @param {string[]} names */
export const describeCompany = (names) =>
  names.length === 1 ? LISTS.withOne(names[0]) : LISTS.withSeveral(formatList(names));

/** The ways into Review and the analysis board. Their own text is in `analysis.js`. */
export const REVIEW = {
  open: "Review",
  analysisBoard: "Analysis board",
  analysisDetail: "Try out moves, open a game record, or play with two people at one device.",
};

/** For the parts of the page that load when they are first needed. */
export const LOADING = {
  slow: "Loading…",
  screenFailed: "This screen did not load",
  failed: "That did not load. Check your connection, and try again.",
  reloaded: "The page had to reload. Please try that again.",
};

export const LANGUAGE = {
  label: "Language",
  automatic: "Same as the browser",
  note: "This translation was made by a language model. To correct it, edit its file in protocol/js/languages in inarow’s source.",
  notLoaded: "That language did not load. Reload the page to try again.",
};

translatable({ PAGE, PAGER, ERROR_SCREENS, GAMES, MEMBERS_ONLY, LISTS, REVIEW, LOADING, LANGUAGE });
