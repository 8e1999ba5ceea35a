// The page's text about ratings.

import { formatCount } from "../../../protocol/js/board/internals.js";

/** @param {number} change */
export const signed = (change) => `${change > 0 ? "+" : change < 0 ? "−" : "±"}${Math.abs(change)}`;

export const RATINGS = {
  title: "Ratings",
  none: "No rated games yet.",
  howTo: "No rated games yet. Tick Rated when you start one.",
  provisional: "provisional",
  leaderboard: "Leaderboard",
  /** @param {number} count */
  games: (count) => formatCount(count, "game"),
  /** @type {(rating: number, change: number) => string} */
  changed: (rating, change) => `Rating ${rating}, ${change ? signed(change) : "unchanged"}`,
  /** @type {(count: number, from: number, to: number) => string} */
  chart: (count, from, to) => `Over ${formatCount(count, "game")}, from ${from} to ${to}`,
};

export const LEADERBOARD = {
  link: "Leaderboards",
  title: "Leaderboard",
  game: "Game",
  rank: "Rank",
  name: "Name",
  rating: "Rating",
  games: "Games",
  loading: "Loading…",
  empty: "Nobody is listed for this game yet.",
  how: "A player is listed once their rating is sure, which takes about a dozen rated games. On a server with a site’s sign-in, guests are not listed.",
};

export const PLAYER = {
  missing: {
    title: "There is no such player",
    detail: "The link may be mistyped, or they may have erased their profile.",
  },
};
