// Text about people: their names, profiles, histories and ratings.

import { plural, translatable } from "../../../protocol/js/board/internals.js";

/** Text for the dialog that a player's name opens, and for the same buttons on their profile. */
export const PERSON = {
  profile: "Profile",
  challenge: "Challenge",
  block: "Block",
  unblock: "Unblock",
  loading: "Loading…",
  /** @param {number} count */
  more: (count) => `${count} more`,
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
  title: "Your profile",
  guest:
    "You play as a guest, with no account. Your recovery link brings this profile to another device, or back if this browser’s cookies are cleared.",
  newGuest:
    "You play as a guest, with no account. Your profile begins when you choose a name or play someone.",
  /** @param {string} name */
  user: (name) => `You are signed in as ${name}, by the site that sent you here.`,
  erase: "Erase my profile",
  blocked: "Blocked players",
  /** @param {string} name */
  unblock: (name) => `Unblock ${name}`,
};

export const PUBLIC_NAME = {
  title: "Your public name",
  label: "Public name",
  where:
    "It shows on your profile and on leaderboards. Typing another name for one game does not change it.",
  none: "You have no public name yet.",
  /** @param {string} name */
  unnamed: (name) => `You have not chosen a name, so you are listed as “${name}”.`,
  setBySite: "Your site sets your public name, so change it there.",
  choose: "Choose a name",
  change: "Change",
  changeName: "Change your public name",
  save: "Save",
  empty: "Type a name.",
};

export const AFTER_RATED_GAME = {
  link: "Save your recovery link to keep your rating.",
  showLink: "Show link",
  skipLink: "Skip",
  name: "Your rating has no name yet.",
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

/** Text for the dialog with the link that brings a guest's profile to any browser. */
export const RECOVERY_LINK = {
  title: "Your recovery link",
  link: "Recovery link",
  how: "Save it somewhere safe. Open or scan it on any device to use your profile there.",
  warning:
    "Keep it to yourself. Anyone who has it can play as you, see your games and erase your profile, and it never expires.",
};

/** Text for the screen that offers to replace the browser's profile. */
export const TRANSFER = {
  title: "Use this profile here?",
  /** @param {number} count */
  ratedGames: (count) => plural(count, { one: "# rated game", other: "# rated games" }),
  noRatedGames: "No rated games",
  unnamed: "A guest with no name yet",
  fromLink: {
    explanation: "Go on only if this profile is yours.",
    showOwnLink: "Show my recovery link first",
    accept: "Use this profile",
    decline: "Keep mine",
  },
  fromCookie: {
    explanation:
      "This browser had that profile earlier. It can keep only one, and forgets the other.",
    showOwnLink: "Current profile’s link",
    showEarlierLink: "Earlier profile’s link",
    /** @param {string} name */
    acceptNamed: (name) => `Go back to “${name}”`,
    accept: "Go back to the earlier one",
    /** @param {string} name */
    declineNamed: (name) => `Keep only “${name}”`,
    decline: "Keep only the current one",
  },
  /** @param {string} name */
  losesNamedProfile: (name) =>
    `It replaces this browser’s profile, “${name}”. You lose that one’s games, ratings and tournaments, unless you save its recovery link.`,
  losesProfile:
    "It replaces this browser’s profile. You lose that one’s games and tournaments, unless you save its recovery link.",
  losesSeats: "This browser forgets its seats in unfinished games.",
  losesSignIn: "This tab is signed out of your site.",
  losesNothing: "This browser has no profile to lose.",
  /** @param {string} name */
  doneNamed: (name) => `This browser now has the profile “${name}”.`,
  done: "This browser now has that profile.",
  refusals: {
    empty: {
      title: "This link holds no profile",
      detail:
        "It may have been cut short, so copy it again. A link also holds nothing until its owner has a public name, a game with someone or a tournament.",
    },
    erased: { title: "This link’s profile has been erased", detail: "It can’t be brought back." },
  },
  unchanged: "Nothing in this browser has changed.",
  carryOn: "Continue",
};

export const ERASING = {
  title: "Erase your profile for good?",
  goes: {
    title: "What goes",
    points: [
      "Your profile, your ratings, your blocks, and your lists of games and tournaments, on every device.",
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
    plural(count, {
      one: "This rating qualifies for the leaderboard after at most # more game.",
      other: "This rating qualifies for the leaderboard after at most # more games.",
    }),
  guestsUnlisted: "This server’s leaderboards list only those who have signed in on its site.",
  uncounted: {
    unplayed: "The game was not rated, because not everyone had a turn.",
    aborted: "The game was not rated, because it was called off.",
    quick_resignation:
      "Between guests, such an early resignation earns the winner no rating points.",
    daily_limit: "The game was not rated: only 30 a day are, between the same two guests.",
  },
  /** @param {string} teams Such as "1+3 against 2+4". */
  teamSeats: (teams) => `seats ${teams}`,
  /** @type {(team: string, other: string) => string} */
  against: (team, other) => `${team} against ${other}`,
  /** @param {number} count */
  games: (count) => plural(count, { one: "# game", other: "# games" }),
  /** @type {(rating: number, change: string) => string} */
  changed: (rating, change) => `Rating ${rating}, ${change}`,
  /** @param {number} rating */
  unchanged: (rating) => `Rating ${rating}, unchanged`,
  /** @type {(count: number, from: number, to: number) => string} */
  chart: (count, from, to) =>
    plural(count, {
      one: `Over # game, from ${from} to ${to}`,
      other: `Over # games, from ${from} to ${to}`,
    }),
};

/** @type {(rating: number, change: number) => string} */
export const describeRatingChange = (rating, change) =>
  change ? RATINGS.changed(rating, signed(change)) : RATINGS.unchanged(rating);

export const LEADERBOARD = {
  title: "Leaderboard",
  game: "Game",
  rank: "Rank",
  name: "Name",
  rating: "Rating",
  games: "Games",
  loading: "Loading…",
  empty: "Nobody is listed for this game yet.",
  how: "A player is listed after 20 rated games, or sooner once their rating has settled. If you sign in here through a site, guests are not listed.",
};

translatable({
  PERSON,
  PROFILE,
  PUBLIC_NAME,
  AFTER_RATED_GAME,
  HISTORY,
  RECOVERY_LINK,
  TRANSFER,
  ERASING,
  RATINGS,
  LEADERBOARD,
});
