// Text about people: their names, profiles, histories and ratings.

import { formatCount } from "../../../protocol/js/board/internals.js";

/** Text for the dialog that a player's name opens, and for the same buttons on their profile. */
export const PERSON = {
  profile: "Profile",
  challenge: "Challenge",
  block: "Block",
  unblock: "Unblock",
  loading: "Loading…",
  noProfile: "This player has no profile yet.",
  notMet:
    "You can challenge only people whom you have met in a game or a tournament, and who have not blocked you.",
  isBlocked: "You have blocked this player. They can’t challenge you, and their chat is hidden.",
  leavingGame: {
    title: "Leave this game’s screen?",
    detail: "The game goes on without you, and you can lose it while you are away.",
    confirm: "Leave",
    cancel: "Stay",
  },
};

export const PROFILE = {
  link: "Profile",
  title: "Your profile",
  guest:
    "You play as a guest, with no account. Only this browser knows that these games are yours, so clearing its data loses them.",
  /** @param {string} name */
  user: (name) => `You are signed in as ${name}, by the site that sent you here.`,
  transfer: "Use on another device",
  erase: "Erase my profile",
};

/** Text for a player's list of finished games. */
export const HISTORY = {
  title: "Finished games",
  none: "None yet. Your games with other people show here once they end.",
  alone: "By yourself",
  won: "You won",
  lost: "You lost",
  theirs: { none: "None that others can see.", won: "Won", lost: "Lost" },
};

/** Text for the dialog that gives a link to use a guest's profile on another device. */
export const TRANSFER_LINK = {
  title: "Scan or open this on your other device",
  warning:
    "Keep it to yourself. Anyone who has it can play as you, see your games and erase your profile, and it never expires.",
  link: "Profile link",
};

/** Text for the screen that accepts a guest's profile from another device. */
export const TRANSFER = {
  title: "Use this profile here?",
  detail:
    "This link brings a profile from another device. Go on only if you made the link yourself.",
  warning:
    "It replaces the profile that this browser has now. You lose that one’s list of games, unless it is on another device too.",
  accept: "Use this profile",
  decline: "Keep mine",
  done: "This browser now has your profile.",
  broken: "That link is not complete. Copy it again.",
  erased: "That link’s profile has been erased, so this browser keeps its own.",
};

export const ERASING = {
  title: "Erase your profile for good?",
  goes: {
    title: "What goes",
    points: [
      "Your profile, your ratings, and your lists of games and tournaments, on every device.",
      "Your name, id and chat in every room, game and tournament. Others then see “Deleted player”.",
      "Replays of games that you played alone, and invitations that are still open.",
      "Your running games with other people: you resign them.",
      "Your place in tournaments: you are withdrawn, and one of yours that has not started ends.",
      "The name and the seats that your browsers remember.",
    ],
  },
  stays: {
    title: "What stays",
    points: [
      "The moves of your games with others, for your opponents and anyone with a link.",
      "Your opponents’ ratings, and the names and results of tournaments.",
      "Any ban.",
    ],
  },
  keep: "Keep it",
  confirm: "Erase for good",
  done: "Your profile is erased. You are now a new guest.",
  doneElsewhere:
    "Your profile was erased, either by you elsewhere or by whoever runs this server. You are now a new guest.",
  doneForUser: "Your profile is erased. You are now a guest here.",
};

/** Formats a number with its sign, such as +5, −3 or ±0. @param {number} change */
export const signed = (change) => `${change > 0 ? "+" : change < 0 ? "−" : "±"}${Math.abs(change)}`;

export const RATINGS = {
  title: "Ratings",
  none: "No rated games yet.",
  howTo: "No rated games yet. Tick Rated when you start one.",
  provisional: "provisional",
  /** @param {number} count */
  untilListed: (count) =>
    `This rating qualifies for the leaderboard after at most ${formatCount(count, "more game")}.`,
  guestsUnlisted: "This server’s leaderboards list only those who have signed in on its site.",
  uncounted: {
    unplayed: "The game was not rated, because not everyone had a turn.",
    aborted: "The game was not rated, because it was called off.",
    quick_resignation:
      "Between guests, such an early resignation earns the winner no rating points.",
    daily_limit: "The game was not rated: only 30 a day are, between the same two guests.",
  },
  /** @param {number[][]} teams */
  teamSeats: (teams) => `seats ${teams.map((seats) => seats.join("+")).join(" against ")}`,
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
  how: "A player is listed after 20 rated games, or sooner if their rating is sure. On a server with a site’s sign-in, guests are not listed.",
};
