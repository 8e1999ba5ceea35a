// The page's user-facing text. Text for tournaments, errors and the board is in separate files.

import { formatCount, formatList } from "../../../protocol/js/board/internals.js";

export const PAGE = {
  name: "inarow",
  lostSeat: "Your seat was given up while you were away.",
  badLink: "That link has no seat in this game, so you are watching.",
  newGame: "Start a new game",
  retry: "Try again",
  asGuest: "Continue as a guest",
  copy: "Copy",
  copied: "Link copied.",
  selected: "The link is selected, ready to copy.",
  signInAgain: "Go back to the site that sent you here, and open the game from there.",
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
 * @property {"home" | "guest" | "none"} [secondButton] The second button: go home (the default), or continue
 *   as a guest.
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
    retry: PAGE.retry,
  },
  noPlayer: {
    title: "There is no such player",
    detail: "The link may be mistyped, or they may have erased their profile.",
  },
  banned: {
    title: "You are banned from this server",
    detail: "Whoever runs it has banned you or your network. Only they can lift that.",
    secondButton: "none",
  },
  signedOut: { title: "Sign in again", detail: PAGE.signInAgain, secondButton: "guest" },
  notLoaded: {
    title: "This screen did not load",
    detail: "Reload the page.",
    secondButton: "none",
  },
  failed: { title: "This can’t be opened", retry: PAGE.retry },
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
  looking: "Looking for games…",
  more: "Show more",
  open: "Open",
  /** @param {string[]} names */
  against: (names) => `With ${formatList(names)}`,
};

export const ROOM = {
  home: "Home",
  watching: "Watching",
  searching: "Looking for a match…",
  searchingDetail: "Keep this tab open. The game starts when someone else wants the same one.",
  waitsFor: "Time left to turn up",
  deadline: "Stay on this page. Whoever is not here when the time is up forfeits the game.",
  leavingHosted: {
    title: "Leave before the game starts?",
    detail:
      "Your seat is kept, but you forfeit the game unless you are back before the time is up.",
    confirm: "Leave",
    cancel: "Keep waiting",
  },
  turnLimit: "Time for this turn",
  undo: "Undo",
  draw: "Draw",
  resign: "Resign",
  rematch: "Rematch",
  leave: "Leave",
  invite: "Invite",
  join: "Join",
  actions: "Actions",
  resigning: { title: "Resign this game?", confirm: "Resign", cancel: "Keep playing" },
};

export const PLAYERS = {
  title: "Players",
  open: "Open seat",
  you: "you",
  out: "out",
  left: "left the game",
  offline: "offline",
  stale: "This time may be out of date",
  /** @param {number} side */
  team: (side) => `team ${side}`,
  /** @param {number} count */
  wins: (count) => formatCount(count, "win"),
  remove: "Remove",
  /** @type {(name: string, wait: string) => string} */
  inGrace: (name, wait) => `${name} has ${wait} more to come back.`,
};

/** Text for the messages under the board about offers and offline players. */
export const PROMPTS = {
  title: "Messages about the game",
  accept: "Accept",
  decline: "Decline",
  withdraw: "Withdraw",
  claim: "Claim",
  asked: {
    undo: (/** @type {number} */ count) => `You asked to take back ${formatCount(count, "mark")}.`,
    draw: () => "You offered a draw.",
    rematch: () => "You offered a rematch.",
  },
  /** @param {string[]} names */
  waitingFor: (names) =>
    `Waiting for ${formatList(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names)}.`,
  /** @param {string[]} names */
  agreed: (names) =>
    `The rematch is agreed. It starts when ${names.length === 1 ? names[0] : "everyone"} is back.`,
  /** @type {(name: string, wait: string) => string} */
  away: (name, wait) => `${name} is offline, and has ${wait} to come back.`,
  /** @param {string} name */
  gone: (name) => `${name} has been away too long.`,
};

export const MOVES = {
  title: "Moves",
  none: "No moves yet",
  first: "Empty board",
  previous: "Previous move",
  next: "Next move",
  latest: "Latest move",
  start: "the start position",
  /** @type {(name: string, colour: string) => string} */
  withColour: (name, colour) => `${name}, ${colour}`,
  /** @type {(number: number, name: string, place: string) => string} */
  one: (number, name, place) => `Move ${number}: ${name}, ${place}`,
  /** @type {(number: number, cell: string, name: string) => string} */
  entry: (number, cell, name) => `${number} ${cell}, by ${name}`,
};

export const INVITE = {
  title: "Invite a friend",
  link: "Invite link",
  share: "Share",
  /** @param {string} game */
  shared: (game) => `Play with me: ${game}`,
  qr: "QR code",
  scan: "Scan to join",
  code: "Or tell them the code",
  level: "Computer level",
  addBot: "Add computer",
  loopback:
    "This link opens only on this computer. For friends elsewhere, start the server with " +
    "--listen 0.0.0.0:8080 and open it by this computer’s network address.",
};

export const JOIN_CARD = {
  open: "There’s a seat for you",
  resumable: "You have a seat in this game",
  join: "Join game",
  watch: "Just watch",
  /** @param {string} name */
  resume: (name) => `Continue as ${name}`,
};

export const CHAT = {
  title: "Chat",
  /** @param {number} count */
  unread: (count) => `Chat, ${count} unread`,
  close: "Close chat",
  message: "Message",
  prompt: "Say something",
  send: "Send",
  playersOnly: "Only players can write here.",
  /** @param {number} seat */
  unnamed: (seat) => `Player ${seat}`,
};

export const SETTINGS = {
  title: "Settings",
  sound: "Sound",
  confirm: "Confirm every move",
  numbers: "Move numbers on the board",
  download: "Download history",
};

export const REPLAY = {
  title: "Replay",
  newGame: "New game",
  share: "Share",
  shareTitle: "Share this game",
  shareDetail:
    "Anyone with this link can see the players’ names and replay the moves, but not read the chat.",
  link: "Replay link",
  open: "Open the replay",
  takenBack: "This result was taken back by an undo.",
  noMoves: "This game’s moves were not kept.",
};

export const DOWNLOADS = {
  tournament: { xlsx: "Standings (Excel)", zip: "Games (SGF)" },
  title: "Download this game",
  formats: {
    sgf: { name: "SGF", detail: "Moves, names and result, for RenLib and other viewers" },
    psq: { name: ".psq", detail: "For Piskvork and other Gomocup tools" },
    h8: { name: "h8", detail: "The moves as one line of text, such as h8i9j7" },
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
