// Generated from schema.json by `scripts/js/run format`.

/** A player or an address that is banned. */
export type Ban =
  /** A player. */
  | {
      player: PlayerId;
    }
  /** An address, or a network such as `192.0.2.0/24`. */
  | {
      address: string;
    };

/** One page of bans, oldest first. */
export type BansPage = {
  /** The bans. */
  bans: Ban[];
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: string | null;
};

/** A player whom another player has blocked. */
export type Block = {
  /** The blocked player's public name. */
  name: string;
  /** The blocked player's id. */
  player: PlayerId;
};

/** One page of a player's blocks, newest first. */
export type BlocksPage = {
  /** The blocked players. */
  blocks: Block[];
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: string | null;
};

/** How well a computer player plays. */
export type BotLevel =
  /** A bot that a child can beat. */
  | "easy"
  /** A bot that plays a winning move if it has one, and blocks an opponent's winning move. */
  | "medium"
  /** A bot that searches several moves ahead. */
  | "hard";

/**
 * A place on the board, counted from 0 with row 0 at the top. On the wire it is `[row,
 * col]`.
 */
export type Cell = [number, number];

/** A chat message from a player. */
export type ChatLine = {
  /** The player's name when the message was written. The server always includes this field. */
  author?: string | null;
  /** The player's id, if the player signed in with a credential. */
  player?: PlayerId | null;
  /** The player's seat. */
  seat: Seat;
  /** The chat message, as plain text. */
  text: string;
};

/** Sets the result of a tournament's game. */
export type Correction = {
  /** Each player's points, in seat order: `[1,0]`, `[0,1]`, `[0.5,0.5]` or `[0,0]`. */
  points: [number, number];
};

/** Why a game ended with no winner. */
export type DrawReason =
  /** No cell is left that the seat to move may mark. */
  | "full"
  /** The players agreed to a draw. */
  | "agreed"
  /** The game reached one of the server's limits. */
  | "limit"
  /** Every seat has dropped out of the game. */
  | "forfeit"
  /** The game does not count: a player missed their first turn, or the game was called off. */
  | "aborted";

/** Whether an entrant is still in a tournament, and if not, why. */
export type EntrantStatus =
  /** The entrant is still in the tournament, or stayed until it finished. */
  | "playing"
  /** The entrant withdrew, or the entrant's data was erased. */
  | "withdrawn"
  /** Removed by the organiser or the API key's holder. */
  | "removed"
  /** The entrant was dropped for missing two games in a row. */
  | "absent";

/** Enters a tournament. */
export type EntryRequest = {
  /**
   * Whether to put a number after `name` if another entrant has that name, instead of
   * refusing the entry.
   */
  add_number?: boolean | null;
  /**
   * The entrant's display name; by default, the player's public name. A name in the JWT
   * overrides this field.
   */
  name?: string | null;
};

/** The kinds of refusal. */
export type ErrorCode =
  /** The request is malformed, or has an unknown or overlong field. */
  | "bad_request"
  /** A field inside `rules` is invalid. */
  | "bad_rules"
  /** No room has that code. */
  | "no_such_room"
  /** No seat can be taken. */
  | "room_full"
  /** The token does not match any seat in the room, or the credential is not valid. */
  | "bad_token"
  /** The connection must leave its room first. */
  | "already_in_room"
  /** The connection must join a room first. */
  | "not_in_room"
  /** The connection is a spectator, and the request needs a seat. */
  | "not_a_player"
  /** The request is not possible in the room's present state, or not for this caller. */
  | "not_allowed"
  /**
   * The game has not started, because a seat is empty or the room is waiting for an offline
   * player.
   */
  | "not_started"
  /** The game has changed since the event that the request named in `seen`. */
  | "stale"
  /** The game is won or drawn. */
  | "game_over"
  /** It is another seat's turn. */
  | "not_your_turn"
  /** The cell is off the board. */
  | "out_of_bounds"
  /** The cell is taken, or the column is full. */
  | "occupied"
  /** The server or the room has reached a limit on size. */
  | "limit"
  /** Too many requests; see `retry_after_ms`. */
  | "rate_limited"
  /** The store is failing. Nothing was stored. */
  | "unavailable"
  /** The request has no credential, or its credential is invalid or insufficient. */
  | "unauthorized"
  /** There is no such game or player. */
  | "not_found"
  /** The request contradicts an earlier one. */
  | "conflict"
  /** The renju rules forbid black to mark the cell. The refusal's `ban` names the rule. */
  | "forbidden";

/** A cell that renju forbids black to mark. In JSON it is `[row, col, ban]`. */
export type Forbidden = [number, number, RenjuBan];

/** The id of an archived game: 24 random hex digits, unrelated to its room's code. */
export type GameId = string;

/** Who plays a tournament's game, and where. */
export type GamePairing = {
  /** The two entrants' numbers, in seat order. */
  entrants: [number, number];
  /** The id of the game's archive record; null if the game has no room. */
  game_id: GameId | null;
  /** The game's room; null if no room was opened because a player had withdrawn. */
  room: RoomCode | null;
};

/** A game that has ended. */
export type GameRecord = {
  /**
   * For a rated game, whether the game counted towards any player's rating. Each player for
   * whom it did not has `uncounted`.
   */
  counted?: boolean | null;
  /**
   * The `after` parameter that resumes the `/v1/games` feed after this record. Present only
   * in that feed.
   */
  cursor?: string | null;
  /** When the game ended. */
  ended_at: Timestamp;
  /** The record's id; null for a game that is not archived. */
  id: GameId | null;
  /** How many marks were on the board. */
  move_count: number;
  /**
   * The marks in the order placed. Null if there were over 10,000, or if the room's events
   * were lost before the game was archived. Omitted in a player's list of games.
   */
  moves?: Mark[] | null;
  /** Who played, in seat order. */
  players: RecordedPlayer[];
  /** For a rated game, the name of its rating pool (the games that share its board rules). */
  pool?: string | null;
  /**
   * If an undo reopened this game after an earlier ending, the id of that earlier ending's
   * record.
   */
  replaces?: GameId | null;
  /**
   * The room in which the game was played. Only the API key's holder and the game's players
   * see it.
   */
  room?: RoomCode | null;
  /** The game's rules. */
  rules: Rules;
  /** When the game started. */
  started_at: Timestamp;
  /** How the game ended. */
  status: Status;
  /**
   * The label given when the room was opened. Only the API key's holder and the game's
   * players see it.
   */
  tag?: string | null;
  /** Whether an undo has reopened the game, so that this result no longer counts. */
  taken_back?: boolean;
  /**
   * The game's tournament. A private one is shown only to the API key's holder and the
   * game's players.
   */
  tournament?: TournamentId | null;
};

/** How a tournament's game is scored. */
export type GameResult = {
  /**
   * Whether the points count for nobody, because one of the players left a round robin
   * early.
   */
  annulled?: boolean;
  /** Whether the organiser set the points. */
  corrected?: boolean;
  /**
   * Whether the game was decided without being played, because a player missed it or was
   * removed.
   */
  forfeit?: boolean;
  /** Each player's score; null until the game has ended. */
  points: [number, number] | null;
};

/** One page of archived games. */
export type GamesPage = {
  /** The archived games on this page. */
  games: GameRecord[];
  /**
   * The cursor for the next page. Null on the last page of a player's games; never null in
   * `/v1/games`.
   */
  next: string | null;
};

/** Opens a room for one game, whose seats are all reserved. */
export type HostRequest = {
  /**
   * Whether the lobby lists the room, and whether the game is public in its players' lists
   * of games.
   */
  public?: boolean | null;
  /** The game to play; tic-tac-toe if left out. `undo` is always `off`. */
  rules?: RulesSpec | null;
  /** Who sits in each seat, in seat order. At least one seat must be for a human. */
  seats: HostedSeat[];
  /** How long to wait for all players to join: ten minutes if left out, and a day at most. */
  start_within_ms?: number | null;
  /**
   * A label of up to 128 characters for the game. The `/v1/games` feed can be filtered by
   * this label.
   */
  tag?: string | null;
};

/** A room that was opened with the API key, for a single game with reserved seats. */
export type HostedRoom = {
  /** The id under which the room's game will be archived. */
  game_id: GameId;
  /** The room's code. */
  room: RoomCode;
  /** Every seat, in order. */
  seats: SeatToken[];
};

/** The player or bot for one seat of a room that is opened with the API key. */
export type HostedSeat = {
  /** Seats a bot of this level. Cannot be combined with `player`. */
  bot?: BotLevel | null;
  /** The name to show. */
  name?: string | null;
  /** The player who may take the seat. */
  player?: PlayerId | null;
};

/** A server's version, and the settings that a client must know. */
export type Info = {
  /**
   * How long a player must be offline before others may remove the player from the game or
   * the seat.
   */
  away_grace_ms: number;
  /** Whether players may chat. */
  chat: boolean;
  /** Whether the server has an API key. Without one, nobody can host rooms or moderate. */
  has_api_key: boolean;
  /** Whether the lobby lists public rooms and seeks. */
  lobby: boolean;
  /** The most code points in a chat message. */
  max_chat: number;
  /** The maximum number of rows or columns of a board. */
  max_edge: number;
  /** The most time per turn that is refunded to a player's clock for network delay. */
  max_lag_ms: number;
  /** The most marks in a game. A game that reaches this number ends in a draw. */
  max_marks: number;
  /** The most code points in a name. */
  max_name: number;
  /** A game with more marks than this is archived without its list of moves. */
  max_recorded_marks: number;
  /** The most marks in a start position. */
  max_start: number;
  /** The most code points in a tournament's name. */
  max_tournament_name: number;
  /** Each preset's rules, by its name. */
  presets: Record<string, Rules>;
  /**
   * The `applicationServerKey` with which a browser subscribes to Web Push, in base64url.
   * Null only while the store has failed ever since the server started.
   */
  push_key: string | null;
  /**
   * The rules of the page's quick match for each preset, by its name. Send them in `match`
   * to meet people.
   */
  quick_rules: Record<string, Rules>;
  /** Whether taking a seat needs a JWT. */
  require_jwt: boolean;
  /** The server's release, such as `0.3.0`. */
  version: string;
};

/** A player on a leaderboard. */
export type Leader = {
  /** The rating's uncertainty. */
  deviation: number;
  /** How many games have counted towards the rating. */
  games: number;
  /** The player's public name. */
  name: string;
  /** The player's id. */
  player: PlayerId;
  /** The Glicko-2 rating. */
  rating: number;
};

/** The best players of one rating pool (the games that share the same board rules). */
export type Leaderboard = {
  /**
   * Up to 100 players, best first. A player needs 20 counted games, or a rating deviation of
   * 110 or less. Banned players are left out.
   */
  players: Leader[];
};

/** A player of a game. The entry is kept even if someone else takes the seat later. */
export type LineupEntry = {
  /** For a computer player, its level. */
  bot?: BotLevel | null;
  /** The player's name. */
  name: string;
  /** The player's id, if the player signed in with a credential. */
  player?: PlayerId | null;
  /** Whether the player said in `hello` that it is a program. */
  program?: boolean;
  /** Why the player dropped out of the game, if that happened. */
  retired?: RetireReason | null;
  /** The seat that the player had in the game. */
  seat: Seat;
  /** The side that the player played for. */
  side: Side;
};

/** A public room or a seek, as the lobby shows it. */
export type Listing = {
  /** The number of the latest game; 0 before the first. */
  game: number;
  /** Whether a newcomer can take a seat. */
  open: boolean;
  /** Whether a game is running. */
  playing: boolean;
  /** The room's code. */
  room: RoomCode;
  /** The rules of every game in the room. */
  rules: Rules;
  /** The taken seats, in order. */
  seats: SeatState[];
  /** Whether matchmaking is filling the room. A seek is listed only until its game starts. */
  seek?: boolean;
};

/**
 * A list that the connection has subscribed to. It replaces the previous list of the same
 * type.
 */
export type LiveList =
  /** What anyone can join or watch. */
  | {
      type: "lobby";
      /** Whether more such rooms exist than fit here. */
      more: boolean;
      /**
       * The listed rooms that have a person online: seeks first, then other open rooms, then the
       * rest.
       */
      rooms: Listing[];
      /** The newest public tournaments. */
      tournaments: TournamentSummary[];
    }
  /** What the connection's player is in. */
  | {
      type: "mine";
      /** The player's unfinished games and challenges, newest first. */
      rooms: PlayerRoom[];
      /** The player's unfinished tournaments and newest finished ones, newest first. */
      tournaments: TournamentSummary[];
    };

/** One page of the lobby. */
export type LobbyPage = {
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: RoomCode | null;
  /** Public rooms and seeks, in the order of their codes. */
  rooms: Listing[];
};

/** A mark on the board. On the wire it is `[seat, row, col]`. */
export type Mark = [Seat, number, number];

/** The player that a request's credential belongs to. */
export type Me = {
  /** The name that the player's JWT gives them, if it gives one. */
  name?: string | null;
  /** The player's id. */
  player: PlayerId;
};

/** A tournament that has just been created. */
export type NewTournament = {
  /** The tournament's id. */
  id: TournamentId;
};

/** An offer of an undo, a draw or a rematch that other players have yet to accept. */
export type Offer = {
  /** The seats that have accepted the offer, starting with the seat that made it. */
  seats: Seat[];
  /** What is offered. */
  what: OfferKind;
};

/** What players can agree to. */
export type OfferKind =
  /** Undoing the latest mark of the seat that made the offer, and all later marks. */
  | "undo"
  /** Ending the game as a draw. */
  | "draw"
  /** Starting the next game. */
  | "rematch";

/** An opening procedure that offsets the advantage of moving first. */
export type Opening =
  /**
   * The first player places three marks. The second player then either chooses a side, or
   * places two more marks and lets the first player choose.
   */
  "swap2";

/** How a tournament pairs its entrants. */
export type PairingSystem =
  /** Each round pairs entrants with similar scores who have not met. */
  | "swiss"
  /** Everyone meets everyone. */
  | "round-robin";

/** Who an entrant is. */
export type Person = {
  /** The entrant's name, or `Deleted player` if the player's data was erased. */
  name: string;
  /** The entrant's player id; null if the player's data was erased. */
  player: PlayerId | null;
};

/** How an entrant stands. */
export type Placing = {
  /**
   * The entrant's number, by which the rounds refer to the entrant. It is fixed from the
   * start on.
   */
  entrant: number;
  /** The entrant's points: 1 for each win, and 0.5 for each draw. */
  points: number;
  /** The entrant's rank, from 1. Entrants with equal points and tiebreaks share a rank. */
  rank: number;
  /** Whether the entrant is still in the tournament, and if not, why. */
  status: EntrantStatus;
  /**
   * The tiebreak score: Buchholz in a Swiss tournament, and Sonneborn-Berger in a round
   * robin.
   */
  tiebreak: number;
  /**
   * Whether the entrant is excluded from later rounds. True whenever `status` is not
   * `playing`.
   */
  withdrawn: boolean;
};

/** A player's id: `guest:` followed by 20 hex digits, or the `sub` claim of a site's JWT. */
export type PlayerId = string;

/** A room in which a player has a game that has not ended, or a challenge. */
export type PlayerRoom = {
  /** Whether the player has been challenged to this game, and has yet to join or decline. */
  invited?: boolean;
  /** Who plays, in seat order. The sender of a challenge comes first. */
  players: RecordedPlayer[];
  /** The room's code. */
  room: RoomCode;
  /** The game's rules. */
  rules: Rules;
  /** The game's status as of the room's last event. Omitted if the room cannot be read. */
  status?: Status | null;
  /** In a timed game, the date at which the current turn runs out. */
  turn_ends_at?: Timestamp | null;
};

/** One page of a player's rooms, newest first. */
export type PlayerRoomsPage = {
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: string | null;
  /** The rooms. */
  rooms: PlayerRoom[];
};

/**
 * A rating pool: the games that have the same board rules, regardless of their time
 * controls.
 */
export type Pool = {
  /** The pool's name. */
  pool: string;
  /** The rules that the pool's games share. */
  rules: Rules;
};

/**
 * One page of rating pools, sorted by name. A pool is listed once a game has changed its
 * ratings.
 */
export type PoolsPage = {
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: string | null;
  /** The pools. */
  pools: Pool[];
};

/** A well-known game. */
export type Preset =
  /** 3×3, three in a row. */
  | "tic-tac-toe"
  /** A 15×15 board, where five or more in a row win. */
  | "gomoku"
  /** A 15×15 board, where exactly five in a row win. */
  | "gomoku-exact"
  /** A board of 6 rows and 7 columns, with gravity, where four in a row win. */
  | "four-in-a-row"
  /** A 19×19 board, with two marks a turn, where six or more in a row win. */
  | "connect6"
  /** A 15×15 board, where five in a row win, and some moves are forbidden to black. */
  | "renju"
  /** A 15×15 board, with the swap2 opening, where exactly five in a row win. */
  | "gomoku-swap2";

/** A player's public profile. */
export type Profile = {
  /**
   * Whether the caller may challenge this player. Present only if the request has a player's
   * credential.
   */
  can_challenge?: boolean | null;
  /**
   * For each pool in which the player does not qualify for the leaderboard, the most counted
   * games that the player still needs. Null for a guest, if the server lists no guests.
   */
  games_until_listed?: Record<string, number | null>;
  /** The player's public name. */
  name: string;
  /** False while `name` is only a default, such as `Player 1`. */
  named: boolean;
  /** The player's id. */
  player: PlayerId;
  /**
   * The player's ratings, by the name of the rating pool (the games that share the same
   * board rules).
   */
  ratings: Record<string, Rating>;
};

/** Why a player who is not in a room gets a push message about the room. */
export type PushCause =
  /** It has become the player's turn in a slow or untimed game. */
  | "turn"
  /** Someone has challenged the player. */
  | "challenge"
  /** The player's game in a tournament has opened. */
  | "round";

/** A browser's keys for Web Push, in base64url with or without padding. */
export type PushKeys = {
  /** The browser's authentication secret, of 16 bytes. */
  auth: string;
  /** The browser's public key, an uncompressed point of P-256. */
  p256dh: string;
};

/** What a browser's service worker gets by Web Push, as JSON. */
export type PushMessage = {
  /** The room in which the player is wanted. */
  room: RoomCode;
  /** Why the player is wanted. */
  what: PushCause;
};

/** Names the one subscription to end. A whole `PushSubscription` is accepted too. */
export type PushRemoval = {
  /** The subscription's address at the browser's push service. */
  endpoint: string;
};

/** A browser's `PushSubscription`, as its `toJSON()` writes it. */
export type PushRequest = {
  /** The address at the browser's push service. Keep it secret. */
  endpoint: string;
  /** Ignored, because the push service tells the server when a subscription has ended. */
  expirationTime?: number | null;
  /** The keys with which messages are encrypted for the browser. */
  keys: PushKeys;
};

/** How strong a player is under one set of rules. */
export type Rating = {
  /** The rating's uncertainty. */
  deviation: number;
  /** How many games have counted towards the rating. */
  games: number;
  /** The Glicko-2 rating. */
  rating: number;
};

/** One player in an archived game's record. */
export type RecordedPlayer = {
  /** For a computer player, its level. */
  bot?: BotLevel | null;
  /** The player's name, or `Deleted player` if the player's data was erased. */
  name: string;
  /**
   * The player's id. Omitted for a bot or an anonymous player, and null if the player's data
   * was erased.
   */
  player?: PlayerId | null;
  /** In a rated game, the player's rating before the game. */
  rating?: number | null;
  /** In a rated game, how much the game changed the player's rating. */
  rating_change?: number | null;
  /** Why the player left the game early, if they did. */
  retired?: RetireReason | null;
  /**
   * The player's score: 1 for a win, 0.5 for a draw, and 0 for losing or dropping out. Null
   * if the game was aborted, and omitted if the game has not ended.
   */
  score?: number | null;
  /** The player's seat. */
  seat: Seat;
  /** The side whose marks the player placed. */
  side: Side;
  /** If a rated game did not count towards this player's rating, the reason. */
  uncounted?: Uncounted | null;
};

/** Why a request was refused. The request changed nothing, and the connection stays open. */
export type Refusal = {
  /** If `code` is `forbidden`, the renju pattern that the move would have made. */
  ban?: RenjuBan | null;
  /** The machine-readable kind of refusal. */
  code: ErrorCode;
  /** The field at fault, such as `col` or `rules.win_length`. */
  field?: string | null;
  /** A human-readable explanation. */
  message: string;
  /** How long to wait before the same request can succeed. */
  retry_after_ms?: number | null;
  /** The machine-readable cause, if `code` has several possible causes. */
  why?: Why | null;
};

/** Renames an entrant, or sets a public name. */
export type RenameRequest = {
  /** The new name. */
  name: string;
};

/**
 * A pattern that renju forbids black to make, unless the same mark also makes five in a
 * row.
 */
export type RenjuBan =
  /** Six or more in a row. */
  | "overline"
  /** One mark makes two fours. A four is a line that is one mark short of five. */
  | "double_four"
  /**
   * One mark makes two threes. A three is a line that is one mark short of a four open at
   * both ends.
   */
  | "double_three";

/** What the server sends to one connection alone. */
export type Reply =
  /** The connection has joined a room, and will receive every event after `seq`. */
  | {
      type: "joined";
      /** The server's time. */
      at: Timestamp;
      /** The room's code. */
      room: RoomCode;
      /** The seat that the connection holds; null for a spectator. */
      seat: Seat | null;
      /** The sequence number of the last event that `state` includes. */
      seq: Seq;
      /** The time of event `seq`, present only with `state`. Send it as `since_at` when resuming. */
      since_at?: Timestamp | null;
      /**
       * The room's state. Null if the client resumed with `since`, and so gets only the missed
       * events.
       */
      state: State | null;
      /** The secret with which the player can return to the seat; null for a spectator. */
      token: Token | null;
    }
  /** More marks of a large game, whose marks did not all fit in the `joined` message. */
  | {
      type: "moves";
      /** The next marks, in the order placed. */
      moves: Mark[];
    }
  /**
   * A player was erased or renamed. Each field except `at` replaces the same field of the
   * client's room state.
   */
  | {
      type: "redacted";
      /** The server's time. */
      at: Timestamp;
      /** The latest chat messages. */
      chat: ChatLine[];
      /** The latest game's players. */
      lineup: LineupEntry[];
      /** The seats that are kept for players who are offline. */
      reserved: Reservation[];
      /** The taken seats. */
      seats: SeatState[];
    }
  /** The connection has left its room. */
  | {
      type: "left";
    }
  /** The answer to `ping`. */
  | {
      type: "pong";
      /** The server's time. */
      at: Timestamp;
    }
  /** The request was refused. */
  | ({
      type: "error";
    } & Refusal)
  /** The answer to `clocks`. */
  | {
      type: "clocks";
      /** The server's time. */
      at: Timestamp;
      /**
       * Each seat's `claim_in_ms` as of `at`, or null if it has none. Omitted if no seat has
       * one.
       */
      claim_in_ms?: (number | null)[];
      /** Each seat's time left as of `at`; null if the room has no clocks yet. */
      clocks_ms: number[] | null;
      /** Whether the clocks and `turn_ms` are paused. */
      paused?: boolean;
      /** The seat whose clock is counting down. */
      running?: Seat | null;
      /** The time left for the current turn, if the turn has a time limit. */
      turn_ms?: number | null;
    }
  /** The answer to `subscribe`. The lists follow. */
  | {
      type: "subscribed";
    }
  /** The answer to `hello`. */
  | {
      type: "welcome";
      /** The player that the credential identifies; null if `hello` had no credential. */
      player: PlayerId | null;
    };

/** A request from a client. */
export type Request =
  /** Opens a room and takes a seat. */
  | {
      type: "create";
      id?: number | null;
      /**
       * The players to challenge, for whom seats 2 and up are reserved. Each must have played
       * the sender, or shared a tournament with the sender.
       */
      invite?: PlayerId[] | null;
      /** The player's name. */
      name?: string | null;
      /** Whether the lobby lists the room. */
      public?: boolean | null;
      /** The game to play; tic-tac-toe if left out. */
      rules?: RulesSpec | null;
      /**
       * The seat to take; seat 1, which opens the first game, if left out. Cannot be combined
       * with `invite`.
       */
      seat?: Seat | null;
    }
  /** Takes the lowest free seat, returns to a seat, or watches. */
  | {
      type: "join";
      id?: number | null;
      /**
       * A secret of 22 to 128 characters that becomes the seat's token. A later `join` with the
       * same key returns to the same seat.
       */
      key?: Token | null;
      /** The player's name, for a new seat. */
      name?: string | null;
      /** The room's code. */
      room: string;
      /**
       * The `seq` of the last event that the client has. The server then sends only the later
       * events.
       */
      since?: Seq | null;
      /**
       * The time of event `since`. It lets the server detect that a restored backup has changed
       * the history.
       */
      since_at?: Timestamp | null;
      /** The token of a seat that the client held earlier, and wants to return to. */
      token?: Token | null;
      /** Whether to watch without taking a seat. */
      watch?: boolean | null;
    }
  /**
   * Asks for matchmaking: takes a seat in a room with other players who requested the same
   * rules.
   */
  | {
      type: "match";
      id?: number | null;
      /** The player's name. */
      name?: string | null;
      /** The game to play; tic-tac-toe if left out. */
      rules?: RulesSpec | null;
    }
  /** Seats a computer player. */
  | {
      type: "add_bot";
      id?: number | null;
      /** How well the bot plays; `medium` if left out. */
      level?: BotLevel | null;
    }
  /** Places a mark. */
  | {
      type: "move";
      /** The column. */
      col: number;
      id?: number | null;
      /** The row. It may be left out in a game with gravity. */
      row?: number | null;
      /**
       * The `seq` of the client's latest event. The move is refused if the game has changed
       * since, so resending is safe.
       */
      seen?: Seq | null;
    }
  /** Offers an undo, a draw or a rematch, or accepts the pending offer. */
  | {
      type: "offer";
      id?: number | null;
      /** The `seq` of the latest event that the client had received when it made the offer. */
      seen?: Seq | null;
      /** What is offered. */
      what: OfferKind;
    }
  /** Declines or withdraws the pending offer. */
  | {
      type: "decline";
      id?: number | null;
    }
  /** Resigns from the running game. The player keeps the seat. */
  | {
      type: "resign";
      id?: number | null;
    }
  /**
   * Removes another seat from the running game, once its player has been offline for the
   * grace period.
   */
  | {
      type: "claim";
      id?: number | null;
      /** The seat of the offline player. */
      seat: Seat;
    }
  /** Frees the seat of a bot or an offline player. Not allowed while a game is running. */
  | {
      type: "unseat";
      id?: number | null;
      /** The seat to free. */
      seat: Seat;
    }
  /** Sends a chat message to the room. */
  | {
      type: "chat";
      id?: number | null;
      /** The chat message, as plain text. */
      text: string;
    }
  /**
   * Leaves the room. A seated player resigns, the seat is freed, and the seat's token is
   * revoked.
   */
  | {
      type: "leave";
      id?: number | null;
    }
  /** Asks for a `pong`. */
  | {
      type: "ping";
      id?: number | null;
    }
  /** Asks for the current clocks, with any server downtime since the last event refunded. */
  | {
      type: "clocks";
      id?: number | null;
    }
  /** Says who is behind the connection. Send it before entering a room. */
  | {
      type: "hello";
      /**
       * A guest's secret or a site's JWT. If the credential is left out, the connection is
       * anonymous.
       */
      credential?: Token | null;
      id?: number | null;
      /**
       * Whether a program chooses the moves. Each seat that the connection takes then shows
       * `program`.
       */
      program?: boolean | null;
    }
  /**
   * Asks for lists now and whenever they change: the player's own rooms and tournaments if
   * the connection has signed in, and perhaps the lobby. Send it outside a room. It replaces
   * any earlier subscription.
   */
  | {
      type: "subscribe";
      id?: number | null;
      /** Whether to send the lobby; false if left out. */
      lobby?: boolean | null;
    }
  /**
   * Chooses a side in the swap2 opening. Allowed only while the game's status has `choose`
   * set.
   */
  | {
      type: "choose";
      id?: number | null;
      /**
       * The `seq` of the client's latest event. The choice is refused if the game has changed
       * since, so resending is safe.
       */
      seen?: Seq | null;
      /** The side to play: 1 or 2. Side 2 moves next. */
      side: Side;
    };

/** A seat that is kept for a player who is offline. */
export type Reservation = {
  /** Whether the player has been challenged, and has yet to join. */
  invited?: boolean;
  /** The player's name. */
  name: string;
  /** The player's id, if the player signed in with a credential. */
  player?: PlayerId | null;
  /** Whether the player said in `hello` that it is a program. */
  program?: boolean;
  /** The seat's number. */
  seat: Seat;
  /** The side that the seat plays for. */
  side: Side;
};

/** Why a seat is out of the game. */
export type RetireReason =
  /** The seat's player resigned or left. */
  | "resigned"
  /** The seat's time ran out. */
  | "timeout"
  /** The seat's player was offline for too long, and another player claimed the game. */
  | "abandoned";

/** What the solver proved about a game. */
export type Review = {
  /** The empty board, and the position after each move. */
  positions: ReviewedPosition[];
  /**
   * The status after the last move, as a room with no clock and no swap2 opening would give
   * it.
   */
  status: Status;
};

/** Asks who wins each position of a game. */
export type ReviewRequest = {
  /** Leaves out the positions before this many moves. */
  from?: number | null;
  /** Every mark in the order played, including those of a start position. Seat 1 opens. */
  moves: Cell[];
  /**
   * The game's rules; tic-tac-toe if left out. They must have two sides, strict turns and a
   * board of up to 26×26.
   */
  rules?: RulesSpec | null;
  /** The most time to think; 5000 if left out. With 0, the moves are only checked. */
  time_ms?: number | null;
};

/** What the solver proved about one position. */
export type ReviewedPosition = {
  /** A move for the side to play, which keeps a proved result. Null once the game is over. */
  best: Cell | null;
  /** After a proved win, both sides' marks from `best` to the winning one. */
  line?: Cell[];
  /**
   * The side that wins with best play, 0 for a draw, or null if neither was proved. It is
   * never a guess.
   */
  winner: number | null;
};

/**
 * The name of a room, such as `7KQ2M9XD4T`. Parsing ignores letter case, spaces and
 * punctuation. It reads the letter O as 0, and I or L as 1.
 */
export type RoomCode = string;

/** An event with its number and time in a room's history. */
export type RoomEvent = {
  /** When the event happened. */
  at: Timestamp;
  /**
   * The event's sequence number in its room. Each event's number is one more than the
   * previous event's.
   */
  seq: Seq;
} &
  /**
   * The room was created. This is always event 1, so clients see it only in the room's
   * history.
   */
  (
    | {
        type: "created";
        /** Whether the lobby lists the room. */
        public: boolean;
        /** The rules of every game in the room. */
        rules: Rules;
      }
    /** Someone took a seat. */
    | {
        type: "seated";
        /** For a computer player, its level. */
        bot?: BotLevel | null;
        /** The player's name. */
        name: string;
        /** The player's id, if the player signed in with a credential. */
        player?: PlayerId | null;
        /** Whether the player said in `hello` that it is a program. */
        program?: boolean;
        /** The seat taken. */
        seat: Seat;
      }
    /**
     * A player no longer occupies a seat. The seat is now free, or is reserved for that
     * player.
     */
    | {
        type: "unseated";
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the seat is free because its player has declined a challenge. */
        declined?: boolean;
        /** Whether the seat is reserved for a player who has been challenged, and has yet to join. */
        invited?: boolean;
        /** Whether the clocks and `turn_ms` are paused. */
        paused?: boolean;
        /** Whether the player has only gone offline, and the seat is kept for them. */
        reserved?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The seat. */
        seat: Seat;
        /** The time left for the current turn, if the turn has a time limit. */
        turn_ms?: number | null;
      }
    /** A player lost or regained their connection. */
    | {
        type: "presence";
        /**
         * If the player is offline, how long until others may remove the player from the game or
         * the seat.
         */
        claim_in_ms?: number | null;
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the player is connected now. */
        online: boolean;
        /** Whether the clocks and `turn_ms` are paused. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** The time left for the current turn, if the turn has a time limit. */
        turn_ms?: number | null;
      }
    /** A game began on an empty board. */
    | {
        type: "started";
        /**
         * If a player is offline at the start, how long until others may remove that player from
         * the game.
         */
        claim_in_ms?: number | null;
        /** 1 for the room's first game, and one more for each rematch. */
        game: number;
        /** The id under which the game will be archived, if it is to be archived. */
        game_id?: GameId | null;
        /** Each seat's side, in seat order. Present only if the rules have an `opening`. */
        sides?: Side[] | null;
        /** The game's status after this event. */
        status: Status;
      }
    /** A mark was placed. */
    | {
        type: "moved";
        /** The mark's column. */
        col: number;
        /** The mark's row. */
        row: number;
        /** Who placed the mark. */
        seat: Seat;
        /**
         * The side that owns the mark. Present only with an `opening`, where a seat places both
         * sides' marks.
         */
        side?: Side | null;
        /** The game's status after this event. */
        status: Status;
      }
    /** A player made an offer, or accepted an offer that other players have yet to accept. */
    | {
        type: "offered";
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` are paused. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** The time left for the current turn, if the turn has a time limit. */
        turn_ms?: number | null;
        /** What is offered. */
        what: OfferKind;
      }
    /** A player declined or withdrew the pending offer. */
    | {
        type: "declined";
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` are paused. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** The time left for the current turn, if the turn has a time limit. */
        turn_ms?: number | null;
      }
    /** The latest marks were taken back. */
    | {
        type: "undone";
        /** How many marks were removed. */
        count: number;
        /**
         * If the undo reopens an archived game, the id under which the game will be archived
         * again.
         */
        game_id?: GameId | null;
        /** The game's status after this event. */
        status: Status;
      }
    /** A seat dropped out of the game, for example by resigning or running out of time. */
    | {
        type: "retired";
        /** Why the seat is out. */
        reason: RetireReason;
        /** The seat that is out. */
        seat: Seat;
        /** The game's status after this event. */
        status: Status;
      }
    /**
     * The game was drawn without a move: by agreement, at one of the server's limits, or by
     * being aborted.
     */
    | {
        type: "draw_agreed";
        /** The game's status after this event. */
        status: Status;
      }
    /** A player sent a chat message. */
    | {
        type: "said";
        /** The player's name when the message was sent. Absent from events stored by release 0.1.0. */
        author?: string | null;
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` are paused. */
        paused?: boolean;
        /**
         * The player's id, if the player signed in with a credential. Absent from events stored
         * before 0.3.0.
         */
        player?: PlayerId | null;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /**
         * The chat message, as plain text. Empty if it was erased, or if this client may not read
         * it.
         */
        text: string;
        /** The time left for the current turn, if the turn has a time limit. */
        turn_ms?: number | null;
      }
    /** A player chose a side, which ends the swap2 opening. Side 2 moves next. */
    | {
        type: "chose";
        /** The player's seat. */
        seat: Seat;
        /** Each seat's side from now on, in seat order. */
        sides: Side[];
        /** The game's status after this event. */
        status: Status;
      }
    /** The room is about to be deleted, and accepts no more joins or moves. */
    | {
        type: "closed";
      }
  );

/** The admin API's report on a room that is loaded in memory. */
export type RoomReport = {
  /**
   * The IP addresses connected to the room. Each node reports up to 100, preferring players
   * to spectators.
   */
  addresses: string[];
  /** The number of the latest game; 0 before the first. */
  game: number;
  /** Whether a game is running. */
  playing: boolean;
  /** Whether the room was created as a public one. */
  public: boolean;
  /** The room's code. */
  room: RoomCode;
  /** The rules of every game in the room. */
  rules: Rules;
  /** Which of those addresses each connected player has. */
  seat_addresses: SeatAddress[];
  /** The seats that are taken or reserved, in order. */
  seats: SeatState[];
};

/** One page of the rooms in memory, in the order of their codes. */
export type RoomReportsPage = {
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: RoomCode | null;
  /** The rooms. */
  rooms: RoomReport[];
};

/** A room at one moment, with all its marks. */
export type RoomSnapshot = {
  /** The server's time. */
  at: Timestamp;
  /** The room's code. */
  room: RoomCode;
  /** The sequence number of the last event that `state` includes. */
  seq: Seq;
  /** The room's state. */
  state: State;
};

/** Who plays whom in one round. */
export type RoundPairing = {
  /** The number of the entrant who has no opponent. */
  bye_entrant: number | null;
  /** The round's games. */
  games: GamePairing[];
};

/** The validated rules of a game, with all defaults filled in. */
export type Rules = {
  away_grace_ms?: number | null;
  clock: TimeControl | null;
  cols: number;
  gravity: boolean;
  marks_per_turn: number;
  opening?: Opening | null;
  overline: boolean;
  players: number;
  rated?: boolean;
  renju?: boolean;
  rows: number;
  start?: Cell[] | null;
  teams: Seat[][] | null;
  turns: Turns;
  undo: UndoRule;
  wait_for_all?: boolean;
  win_length: number;
};

/**
 * The rules that a client requests. An omitted field takes its value from the preset, or
 * from tic-tac-toe if there is no preset.
 */
export type RulesSpec = {
  /**
   * How long a player may be offline before others can claim the game: from the server's
   * `away_grace_ms`, which is the default, to 30 days.
   */
  away_grace_ms?: number | null;
  /** The time control for each seat. It requires `turns` to be `strict`. */
  clock?: TimeControl | null;
  /** The board's width: 1 to 1,000,000. */
  cols?: number | null;
  /** Whether a mark falls to the lowest empty cell of its column. */
  gravity?: boolean | null;
  /**
   * How many marks make a turn: 1 to 8. More than 1 needs strict turns. A game's first turn
   * is always one mark.
   */
  marks_per_turn?: number | null;
  /** The opening procedure, such as swap2, by which the players decide who plays which side. */
  opening?: Opening | null;
  /** Whether a line longer than `win_length` also wins. */
  overline?: boolean | null;
  /** The number of seats: 1 to 64. */
  players?: number | null;
  /** A starting point that the other fields override. */
  preset?: Preset | null;
  /**
   * Whether games change their players' ratings. Rated games need a clock, at least two
   * sides and no `start`. In a rated game, `undo` is always `off`, and `wait_for_all` is
   * true unless the game is slow.
   */
  rated?: boolean | null;
  /**
   * Whether renju rules apply: black wins only with exactly five, and may not make an
   * overline, a double four or a double three.
   */
  renju?: boolean | null;
  /** The board's height: 1 to 1,000,000. */
  rows?: number | null;
  /** Sets both `rows` and `cols`, for a square board. Cannot be combined with either field. */
  size?: number | null;
  /**
   * The start position: up to 400 marks that the server places, in turn order, at the start
   * of each game. It needs strict turns and no teams.
   */
  start?: Cell[] | null;
  /** The teams: groups of seats that share a mark. Each seat must be in exactly one team. */
  teams?: Seat[][] | null;
  /** Whether seats take turns. */
  turns?: Turns | null;
  /** When moves can be undone. */
  undo?: UndoRule | null;
  /**
   * Whether a game starts only once every player is online. Defaults to true if there is a
   * `clock`, but is always false in a slow game.
   */
  wait_for_all?: boolean | null;
  /** How many marks in an unbroken line win: from 1 to the length of the board's longer edge. */
  win_length?: number | null;
};

/** A player's place in a room, counted from 1. */
export type Seat = number;

/** The IP address from which a seat's player is connected. */
export type SeatAddress = {
  /** The IP address. */
  address: string;
  /** The seat's number. */
  seat: Seat;
};

/** A taken seat. */
export type SeatState = {
  /** For a computer player, its level. */
  bot?: BotLevel | null;
  /**
   * For an offline player, the time from the message's `at` until others may remove the
   * player.
   */
  claim_in_ms?: number | null;
  /** The player's name. */
  name: string;
  /** Whether the player is connected. Always true for a bot. */
  online: boolean;
  /**
   * Whether the player is out of the latest game, for example by resigning or running out of
   * time.
   */
  out: boolean;
  /** The player's id, if the player signed in with a credential. */
  player?: PlayerId | null;
  /** Whether the player said in `hello` that it is a program. */
  program?: boolean;
  /** The seat's number. */
  seat: Seat;
  /** The side that the seat plays for. */
  side: Side;
  /**
   * How many games this seat's side has won since anyone last took a seat in the room;
   * absent if zero.
   */
  wins?: number | null;
};

/** The token for one seat of a room that was opened with the API key. */
export type SeatToken = {
  /** The seat's number. */
  seat: Seat;
  /** The secret with which a player takes the seat; null for a bot. */
  token: Token | null;
};

/** An event's number in its room's history, counted from 1. */
export type Seq = number;

/** Tournaments that follow one another, and the sum of their standings. */
export type Series = {
  /**
   * Everyone who has played in the series, the best first. Players whose data was erased are
   * left out.
   */
  standings: SeriesStanding[];
  /** The tournaments' ids, oldest first. */
  tournaments: TournamentId[];
};

/** One player's row in the standings of a series. */
export type SeriesStanding = {
  /**
   * The latest name that the organiser gave the player, or else their name in their latest
   * tournament.
   */
  name: string;
  /** How many of the tournaments the player has played in. */
  played: number;
  /** The player's id. */
  player: PlayerId;
  /** The sum of the player's points. */
  points: number;
  /** The player's rank, from 1. Players with equal points share a rank. */
  rank: number;
};

/** A message with its request's id. */
export type ServerMessage = {
  /**
   * The request's id, from 0 to 2⁵³−1. The client chooses it, and the server repeats it in
   * the answer.
   */
  id?: number | null;
} &
  /** A message that is sent to one connection only. */
  (
    | Reply
    /** An event, which is sent to everyone in the room. */
    | RoomEvent
  );

/**
 * The owner of a mark: the team's number, or the seat's number if there are no teams.
 * Counted from 1.
 */
export type Side = number;

/** One entrant's row in the standings. */
export type Standing = {
  /**
   * The entrant's number, by which the rounds refer to the entrant. It is fixed from the
   * start on.
   */
  entrant: number;
  /** The entrant's name, or `Deleted player` if the player's data was erased. */
  name: string;
  /** The entrant's player id; null if the player's data was erased. */
  player: PlayerId | null;
  /** The entrant's points: 1 for each win, and 0.5 for each draw. */
  points: number;
  /** The entrant's rank, from 1. Entrants with equal points and tiebreaks share a rank. */
  rank: number;
  /** Whether the entrant is still in the tournament, and if not, why. */
  status: EntrantStatus;
  /**
   * The tiebreak score: Buchholz in a Swiss tournament, and Sonneborn-Berger in a round
   * robin.
   */
  tiebreak: number;
  /**
   * Whether the entrant is excluded from later rounds. True whenever `status` is not
   * `playing`.
   */
  withdrawn: boolean;
};

/** Everything that a client needs to show a room. */
export type State = {
  /** The latest chat messages that this client may read, oldest first. */
  chat: ChatLine[];
  /** The number of the latest game; 0 before the first. */
  game: number;
  /**
   * The id of the latest game's archive record, if any. In a hosted room it is set before
   * the game starts.
   */
  game_id?: GameId | null;
  /** Whether the room was opened with the API key, for a single game with reserved seats. */
  hosted?: boolean;
  /** The latest game's players as they were at its start, in seat order. */
  lineup: LineupEntry[];
  /** How many marks are on the board. */
  move_count: number;
  /**
   * The marks in the order placed. If there are fewer than `move_count`, `moves` messages
   * bring the rest.
   */
  moves: Mark[];
  /** The pending offer of an undo, a draw or a rematch, if any. */
  offer: Offer | null;
  /**
   * Before the first game, the seats reserved for challenged players, and for offline ones
   * that it waits for.
   */
  reserved: Reservation[];
  /** The rules of every game in the room. */
  rules: Rules;
  /** The taken seats, in order. */
  seats: SeatState[];
  /**
   * Until a hosted room's game starts, the time from the message's `at` until the deadline
   * for arriving.
   */
  start_in_ms?: number | null;
  /** The status of the latest game. */
  status: Status;
  /** The tournament that the room's game is part of. */
  tournament?: TournamentId | null;
};

/** A game's status, including its clocks. */
export type Status = {
  /**
   * In renju, the side that plays black, to which the forbidden moves apply. Omitted once a
   * game has ended, unless the game has no marks.
   */
  black?: Side | null;
  /**
   * In the swap2 opening, whether the seat to move may choose its side now. If `marks_left`
   * is absent, the seat must choose.
   */
  choose?: boolean;
  /** In a game with a clock, each seat's time left as of the message's `at`, in seat order. */
  clocks_ms?: number[] | null;
  /** Whether the game is over, and no undo can reopen it. */
  final?: boolean;
  /**
   * How many of the first marks belong to the start position or the opening, and cannot be
   * undone.
   */
  fixed_marks?: number;
  /** On black's turn in renju, the cells that black may not mark. */
  forbidden?: Forbidden[];
  /**
   * Whether the clocks and `turn_ms` are paused, because it is a bot's turn and no human is
   * online.
   */
  paused?: boolean;
  /**
   * The seat whose clock is counting down. Absent while `paused`, or in a turn that
   * `first_turn_ms` limits.
   */
  running?: Seat | null;
  /**
   * The time left for the current turn as of the message's `at`, if the rules put a time
   * limit on the turn.
   */
  turn_ms?: number | null;
} &
  /** The room's first game has not started. */
  (
    | {
        state: "waiting";
      }
    /** The game is running. */
    | {
        /**
         * How many marks remain in this turn. Present only in an opening, or if turns have several
         * marks.
         */
        marks_left?: number | null;
        state: "playing";
        /** The seat to move; null if the rules let any seat move at any time. */
        turn: Seat | null;
      }
    /** A side has won. */
    | {
        /**
         * The two end cells of the winning line, if any. The upper end comes first, or the left
         * end for a row.
         */
        line?: [Cell, Cell] | null;
        /** How the side won. */
        reason: WinReason;
        state: "won";
        /** The side that won. */
        winner: Side;
      }
    /** The game ended with no winner. */
    | {
        /** Why the game ended. */
        reason: DrawReason;
        state: "drawn";
      }
  );

/**
 * The time that each seat has: `initial_ms` for the whole game, `turn_ms` for each turn,
 * or both.
 */
export type TimeControl = {
  /**
   * A time limit on each seat's first turn: 1 ms to a week. If it is set, the first turn is
   * not deducted from the clock and earns no increment. It needs `initial_ms`.
   */
  first_turn_ms?: number | null;
  /** The time gained by finishing a turn: 0 to a week. It needs `initial_ms`. */
  increment_ms?: number;
  /** The time at the start: 1 ms to a week. */
  initial_ms?: number | null;
  /**
   * A time limit on every turn, however much time is left on the clock: 1 ms to 14 days. A
   * game whose only limit is a `turn_ms` of an hour or more is a slow game.
   */
  turn_ms?: number | null;
};

/** The server's time, in Unix milliseconds. */
export type Timestamp = number;

/** A secret: either the token that gives access to a seat, or a player's credential. */
export type Token = string;

/** A whole tournament. */
export type Tournament = {
  /** Whether a new player could enter now, and would be paired. */
  accepts_entries: boolean;
  /** The number of entrants. */
  entrant_count: number;
  /** The tournament's id. */
  id: TournamentId;
  /**
   * Whether the tournament is on the public list. One that was created as `public` can leave
   * the list.
   */
  listed: boolean;
  /** The tournament's name. */
  name: string;
  /** During the break between rounds, the time at which the next round will be paired. */
  next_round_at: Timestamp | null;
  /**
   * The organiser's player id; null if the API key's holder organises, or the player's data
   * was erased.
   */
  organiser: PlayerId | null;
  /** Whether the organiser has paused the tournament, so that no new round is paired. */
  paused: boolean;
  /**
   * The most rounds that the current entrants will play. A pair's second game counts as a
   * separate round.
   */
  round_count: number;
  /** The rounds so far. */
  rounds: TournamentRound[];
  /** The tournament's current settings. */
  settings: TournamentSettings;
  /** Every entrant, the best first. */
  standings: Standing[];
  /** Whether the tournament is open, running or finished. */
  state: TournamentState;
  /** A number that rises whenever the tournament changes. */
  version: number;
};

/** Changes a tournament. A field that is left out keeps its value. */
export type TournamentChange = {
  /** The pause between a round's last result and the next round. */
  break_ms?: number | null;
  /** The tournament's name. No other field can change once the tournament has finished. */
  name?: string | null;
  /** Whether to pair no new round for now. Games that are running go on. */
  paused?: boolean | null;
  /** The number of rounds to pair, counting those already paired. Ignored for a round robin. */
  rounds?: number | null;
  /** When the tournament starts by itself. With null, the tournament waits for its organiser. */
  starts_at?: Timestamp | null;
};

/** One game of a round. */
export type TournamentGame = {
  /**
   * Whether the points count for nobody, because one of the players left a round robin
   * early.
   */
  annulled?: boolean;
  /** Whether the organiser set the points. */
  corrected?: boolean;
  /** The two entrants' numbers, in seat order. */
  entrants: [number, number];
  /**
   * Whether the game was decided without being played, because a player missed it or was
   * removed.
   */
  forfeit?: boolean;
  /** The id of the game's archive record; null if the game has no room. */
  game_id: GameId | null;
  /** The two players' ids, in seat order; null for a player whose data was erased. */
  players: [PlayerId | null, PlayerId | null];
  /** Each player's score; null until the game has ended. */
  points: [number, number] | null;
  /** The game's room; null if no room was opened because a player had withdrawn. */
  room: RoomCode | null;
};

/** The id of a tournament: 24 random hex digits. */
export type TournamentId = string;

/**
 * A tournament in parts. A part is null if the request's `have` shows that the caller has
 * it.
 */
export type TournamentParts = {
  /** The `have` parameter for the next request. It names every part, sent or not. */
  have: string;
  /** Each round's pairing. */
  pairings: (RoundPairing | null)[];
  /** The entrants, a few to each part. Joined, the parts are a list by entrant number. */
  people: (Person[] | null)[];
  /** Each round's results, in the order of its pairing's games. */
  results: (GameResult[] | null)[];
  /** Every entrant, the best first. */
  standings: Placing[];
  /** The tournament's summary. */
  summary: TournamentSummary;
};

/** Creates a tournament. */
export type TournamentRequest = {
  /** The pause between a round's last result and the next round: 10 s if left out. */
  break_ms?: number | null;
  /**
   * A tournament that the caller organises. The new tournament becomes the next of that
   * one's series.
   */
  follows?: TournamentId | null;
  /**
   * How many games each pair plays: 1 (the default), or 2 with the seats swapped for the
   * second game.
   */
  games_per_pairing?: number | null;
  /** The tournament's name, of up to 64 characters. */
  name: string;
  /** Whether the tournament and its games' rooms are listed in public. */
  public?: boolean | null;
  /**
   * The number of rounds to pair. Required for a Swiss tournament, and ignored for a round
   * robin.
   */
  rounds?: number | null;
  /** The game to play, for two players and with a clock. `undo` is always `off`. */
  rules: RulesSpec;
  /**
   * How long each game waits for its players: ten minutes if left out. Under 10 s needs the
   * API key.
   */
  start_within_ms?: number | null;
  /** When the tournament starts by itself, or as soon afterwards as it has two entrants. */
  starts_at?: Timestamp | null;
  /** How the entrants are paired. */
  system: PairingSystem;
};

/** One round. */
export type TournamentRound = {
  /** The entrant who has no opponent in this round. */
  bye: PlayerId | null;
  /**
   * The number of the entrant who has no opponent, which is kept even if the player's data
   * is erased.
   */
  bye_entrant: number | null;
  /** The round's games. */
  games: TournamentGame[];
};

/** A tournament's settings, with the defaults filled in. */
export type TournamentSettings = {
  /** The pause between a round's last result and the next round. */
  break_ms: number;
  /** The earlier tournament whose series this tournament continues. */
  follows: TournamentId | null;
  /** How many games each pair plays: 1, or 2 with the seats swapped for the second game. */
  games_per_pairing: number;
  /** The tournament's name. */
  name: string;
  /** Whether the tournament is publicly listed, and its rooms are in the lobby. */
  public: boolean;
  /** How many rounds a Swiss tournament pairs; null for a round robin. */
  rounds: number | null;
  /** The rules of every game. */
  rules: Rules;
  /** How long each game waits for its players. */
  start_within_ms: number;
  /** When the tournament starts by itself; null if it waits for its organiser. */
  starts_at: Timestamp | null;
  /** How entrants are paired. */
  system: PairingSystem;
};

/** Whether a tournament is open, running or finished. */
export type TournamentState =
  /** The tournament accepts entries, and waits for its start. */
  | "open"
  /** The tournament's rounds are being played. */
  | "running"
  /** All rounds are played, or the organiser ended the tournament. */
  | "finished";

/** A tournament, without its standings and rounds. */
export type TournamentSummary = {
  /** Whether a new player could enter now, and would be paired. */
  accepts_entries: boolean;
  /** The number of entrants. */
  entrant_count: number;
  /** The tournament's id. */
  id: TournamentId;
  /**
   * Whether the tournament is on the public list. One that was created as `public` can leave
   * the list.
   */
  listed: boolean;
  /** The tournament's name. */
  name: string;
  /** During the break between rounds, the time at which the next round will be paired. */
  next_round_at: Timestamp | null;
  /**
   * The organiser's player id; null if the API key's holder organises, or the player's data
   * was erased.
   */
  organiser: PlayerId | null;
  /** Whether the organiser has paused the tournament, so that no new round is paired. */
  paused: boolean;
  /**
   * The most rounds that the current entrants will play. A pair's second game counts as a
   * separate round.
   */
  round_count: number;
  /** The tournament's current settings. */
  settings: TournamentSettings;
  /** Whether the tournament is open, running or finished. */
  state: TournamentState;
  /** A number that rises whenever the tournament changes. */
  version: number;
};

/** One page of tournaments, newest first. */
export type TournamentsPage = {
  /** The `after` parameter with which to request the next page; null on the last page. */
  next: string | null;
  /** The tournaments. */
  tournaments: TournamentSummary[];
};

/** Whether seats move in order or at any time. */
export type Turns =
  /** Seats move in order. */
  | "strict"
  /** Any seat moves at any time. */
  | "free";

/** Why a rated game did not count towards a player's rating. */
export type Uncounted =
  /** Some seat never finished a turn. */
  | "unplayed"
  /** The game was aborted. */
  | "aborted"
  /** The game was between two guests, and the opponent resigned within the first four marks. */
  | "quick_resignation"
  /**
   * The game was between two guests, and 30 of their games had counted in the 24 hours
   * before.
   */
  | "daily_limit";

/** When moves can be undone. */
export type UndoRule =
  /** An undo needs the agreement of every player who is still in the game. */
  | "agreed"
  /** Any player may undo without the others' agreement. */
  | "free"
  /** Moves cannot be undone. */
  | "off";

/** The specific cause of a refusal, for error codes that have several possible causes. */
export type Why =
  /** The message is not one JSON object in UTF-8. */
  | "not_json"
  /** The request has a field that the server does not know. */
  | "unknown_field"
  /** A required field is missing. */
  | "missing"
  /** The field holds the wrong kind of value, or a word that is not known. */
  | "wrong_value"
  /**
   * The field is given twice, or together with another field that it cannot be combined
   * with.
   */
  | "conflicting"
  /** A number, or the length of a secret key, is outside the allowed range. */
  | "out_of_range"
  /** The text is too long. */
  | "too_long"
  /** The text holds a control character. */
  | "control_character"
  /**
   * The text contains an unpaired UTF-16 surrogate, for example because an emoji was cut in
   * two.
   */
  | "half_character"
  /** The text has nothing visible. */
  | "blank"
  /** The rule requires seats to move in order, but `turns` is `free`. */
  | "needs_strict_turns"
  /** No game is running. */
  | "no_game"
  /** The request has to wait until a game is over. */
  | "game_not_over"
  /** Every seat is taken. */
  | "seats_taken"
  /** Only a matchmaking (`match`) request can take a seat in this room. */
  | "match_only"
  /** The request names an empty seat, or needs a seat to be filled first. */
  | "seat_empty"
  /** The seat is out of the game. */
  | "seat_out"
  /** The seat's player is online. */
  | "seat_online"
  /** The seat's player is offline, but the grace period for reconnecting has not ended. */
  | "in_grace"
  /** Nobody can be claimed in a slow game. */
  | "slow_game"
  /** The cell has a mark. */
  | "cell_taken"
  /** The column is full. */
  | "column_full"
  /** In a game with gravity, the cell below the chosen cell is empty, so the mark would fall. */
  | "would_fall"
  /** There is no open offer. */
  | "no_offer"
  /** The seat has already accepted this offer. */
  | "already_consented"
  /** The rules allow no undo. */
  | "undo_off"
  /** The seat has no mark to take back. */
  | "no_mark"
  /**
   * The game was not ended by a move (a player resigned, for example), so an undo cannot
   * reopen it.
   */
  | "result_final"
  /** The seats have changed since the game ended, so an undo cannot reopen the game. */
  | "seats_changed"
  /** The page's origin is not among the server's `--allowed-origins`. */
  | "origin"
  /** The room has as many events as the server allows. */
  | "history_full"
  /** The server has no memory for another room. */
  | "server_full"
  /** The server has no memory for a game this large. */
  | "game_too_large"
  /** Too many requests on this connection. */
  | "too_many_requests"
  /** Too many chat messages from this seat. */
  | "too_much_chat"
  /** Too many offers from this seat. */
  | "too_many_offers"
  /** Too many new rooms from this address. */
  | "too_many_rooms"
  /** Too many joins and look-ups from this address. */
  | "too_many_lookups"
  /** Too many downloads at once to this address. */
  | "too_many_downloads"
  /** Too many reviews at once, from this address or in all. */
  | "too_many_reviews"
  /** The player has repeatedly left rated matches before those games could count. */
  | "too_many_walkouts"
  /** Too many new push subscriptions for this player. */
  | "too_many_subscriptions"
  /** The server cannot store anything just now. */
  | "store_failing"
  /** The server cannot read or run this room just now. */
  | "room_unreadable"
  /**
   * The room was opened with the API key, so it has only one game and its seats never
   * change.
   */
  | "hosted"
  /** The API key's holder has banned this player or address. */
  | "banned"
  /** The server allows no chat. */
  | "chat_off"
  /** The JWT is past its `exp`. */
  | "expired"
  /**
   * The request concerns another player's data or tournament, and needs their credential or
   * the API key.
   */
  | "not_yours"
  /** The rooms opened from this IP address have reached the memory limit for one address. */
  | "address_full"
  /** The store is too near its limit for a new room. */
  | "store_full"
  /** The server has as many bans as it allows. */
  | "too_many_bans"
  /** In the swap2 opening, the seat must choose a side before the next move. */
  | "must_choose"
  /** The seat tried to choose a side, but the game offers no choice now. */
  | "no_choice"
  /** The marks of an opening or a start position cannot be undone. */
  | "opening_stays"
  /** The start position has a mark that the rules forbid, or that ends the game. */
  | "illegal_start"
  /** The requested export format cannot represent this game. */
  | "does_not_fit"
  /** The game is rated, so every seat needs a signed-in player, and bots are not allowed. */
  | "rated"
  /** The organiser has reached the limit on unfinished tournaments. */
  | "too_many_tournaments"
  /** The tournament has reached its limit on entrants. */
  | "tournament_full"
  /** The tournament has started. */
  | "tournament_started"
  /** The tournament has finished. */
  | "tournament_finished"
  /** A tournament needs two entrants to start. */
  | "too_few_entrants"
  /** The organiser has removed this player from the tournament. */
  | "removed"
  /**
   * The request was delayed, and a conflicting request got there first through another
   * cluster node.
   */
  | "overtaken"
  /** The credential belongs to a guest whose data has been erased. */
  | "erased"
  /** The player has reached the limit on different names. */
  | "too_many_names"
  /** Another entrant of the tournament has this name. */
  | "name_taken"
  /** The series has reached its limit on tournaments. */
  | "series_full"
  /**
   * The sender of a challenge has neither played that player nor shared a tournament with
   * them.
   */
  | "not_met"
  /** The challenged player has blocked the sender. */
  | "blocked"
  /** The sender has too many open challenges, or is sending them too fast. */
  | "too_many_challenges"
  /**
   * The player has blocked as many others as the server allows, or is changing blocks too
   * fast.
   */
  | "too_many_blocks"
  /** The player's public name has been changed too often. */
  | "too_many_renames";

/** How a side won. */
export type WinReason =
  /** The side completed a line. */
  | "line"
  /** All other sides have dropped out of the game. */
  | "forfeit";
