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
  /** The value of `after` that gives the next page; null on the last. */
  next: string | null;
};

/** How well a computer player plays. */
export type BotLevel =
  /** A bot that a child can beat. */
  | "easy"
  /** A bot that takes a win and blocks a loss. */
  | "medium"
  /** A bot that searches several moves ahead. */
  | "hard";

/**
 * A place on the board, counted from 0 with row 0 at the top. On the wire it is `[row,
 * col]`.
 */
export type Cell = [number, number];

/** Something that a player said. */
export type ChatLine = {
  /** The writer's name at the time. The server always sends it. */
  author?: string | null;
  /** The player's seat. */
  seat: Seat;
  /** Plain text. */
  text: string;
};

/** Why a game ended with no winner. */
export type DrawReason =
  /** No cell is left that the seat to move may mark. */
  | "full"
  /** The players agreed to it. */
  | "agreed"
  /** The game reached one of the server's limits. */
  | "limit"
  /** Every seat is out. */
  | "forfeit"
  /** A player missed their first turn, so the game does not count. */
  | "aborted";

/** Whether an entrant is still in a tournament, and if not, why. */
export type EntrantStatus =
  /** Still in the tournament, or stayed to its end. */
  | "playing"
  /** Withdrew, or was erased. */
  | "withdrawn"
  /** Removed by the organiser or the host. */
  | "removed"
  /** Missed two games in a row. */
  | "absent";

/** Enters a tournament. */
export type EntryRequest = {
  /** The name to show; if left out, the player's latest. A JWT's name overrides it. */
  name?: string | null;
};

/** The kinds of refusal. */
export type ErrorCode =
  /** The request is malformed, or has an unknown or overlong field. */
  | "bad_request"
  /** Something inside `rules` is wrong. */
  | "bad_rules"
  /** No room has that code. */
  | "no_such_room"
  /** No seat can be taken. */
  | "room_full"
  /** The token holds no seat in that room, or the credential is not valid. */
  | "bad_token"
  /** The connection must leave its room first. */
  | "already_in_room"
  /** The connection must join a room first. */
  | "not_in_room"
  /** Spectators can only leave and ping. */
  | "not_a_player"
  /** The request is not possible in the room's present state, or not for this caller. */
  | "not_allowed"
  /** The seats are not full yet. */
  | "not_started"
  /** The game has changed since `seen`. */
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
  /** The request needs a credential, or a better one. */
  | "unauthorized"
  /** There is no such game or player. */
  | "not_found"
  /** The request contradicts an earlier one. */
  | "conflict"
  /** In renju, the cell is banned to black; see `ban`. */
  | "forbidden";

/** A cell that is banned to black. On the wire it is `[row, col, ban]`. */
export type Forbidden = [number, number, RenjuBan];

/** The id of an archived game: 24 random hex digits, unrelated to its room's code. */
export type GameId = string;

/** A game that has ended. */
export type GameRecord = {
  /**
   * For a rated game, whether it changed ratings. It did if every seat finished a turn and
   * the game was not aborted.
   */
  counted?: boolean | null;
  /** Only in the feed: the value of `after` that continues just after this record. */
  cursor?: string | null;
  /** When the game ended. */
  ended_at: Timestamp;
  /** The record's id; null for a game that is not archived. */
  id: GameId | null;
  /** How many marks were on the board. */
  move_count: number;
  /**
   * The marks in the order placed. Null if there were over 10,000, or if the room was lost
   * before they were archived. Left out of a player's list of games.
   */
  moves?: Mark[] | null;
  /** Who played, in seat order. */
  players: RecordedPlayer[];
  /** For a rated game, its rating pool. */
  pool?: string | null;
  /** If an undo reopened the game, the record of the ending that was taken back. */
  replaces?: GameId | null;
  /** The room in which the game was played. Only the host and the game's players see it. */
  room?: RoomCode | null;
  /** The game's rules. */
  rules: Rules;
  /** When the game started. */
  started_at: Timestamp;
  /** How the game ended. */
  status: Status;
  /** The host's label for the game. Only the host and the game's players see it. */
  tag?: string | null;
  /** Whether an undo has reopened the game, so that this result no longer counts. */
  taken_back?: boolean;
  /** The game's tournament. Only the host and the game's players see a private one. */
  tournament?: TournamentId | null;
};

/** One page of records. */
export type GamesPage = {
  /** The records. */
  games: GameRecord[];
  /** The cursor for the next page. It is null on a player's last page, and never in the feed. */
  next: string | null;
};

/** Opens a room for one game, whose seats are all reserved. */
export type HostRequest = {
  /** Whether the lobby lists the room, and anyone sees the game among its players' games. */
  public?: boolean | null;
  /** The game to play; tic-tac-toe if left out. `undo` is always `off`. */
  rules?: RulesSpec | null;
  /** One for every seat, in order. At least one is a person. */
  seats: HostedSeat[];
  /** How long to wait for everyone: ten minutes if left out, and a day at most. */
  start_within_ms?: number | null;
  /** A label of up to 128 characters, by which the feed can be filtered. */
  tag?: string | null;
};

/** A room that the host has opened. */
export type HostedRoom = {
  /** The id that the record of the room's game will have. */
  game_id: GameId;
  /** The room's code. */
  room: RoomCode;
  /** Every seat, in order. */
  seats: SeatToken[];
};

/** Who a seat of a hosted room is for. */
export type HostedSeat = {
  /** In place of a player, a computer player of this level. */
  bot?: BotLevel | null;
  /** The name to show. */
  name?: string | null;
  /** The player who may take the seat. */
  player?: PlayerId | null;
};

/** A server's version, and the settings that a client must know. */
export type Info = {
  /** How long a player must be offline before others may claim the game or free the seat. */
  away_grace_ms: number;
  /** Whether players may chat. */
  chat: boolean;
  /** Whether the lobby lists public rooms. */
  lobby: boolean;
  /** The most code points in a line of chat. */
  max_chat: number;
  /** The most rows, or columns, of a board. */
  max_edge: number;
  /** The most time that a turn gets back for its player's network delay. */
  max_lag_ms: number;
  /** The number of marks at which a game is drawn. */
  max_marks: number;
  /** The most code points in a name. */
  max_name: number;
  /** The most marks of a game whose record has its moves. */
  max_recorded_marks: number;
  /** The most marks in a start position. */
  max_start: number;
  /** The most code points in a tournament's name. */
  max_tournament_name: number;
  /** Each preset's rules, by its name. */
  presets: Record<string, Rules>;
  /** Whether taking a seat needs a JWT. */
  require_jwt: boolean;
  /** The server's release, such as `0.2.0`. */
  version: string;
};

/** A player on a leaderboard. */
export type Leader = {
  /** The rating's uncertainty. */
  deviation: number;
  /** How many games have counted towards the rating. */
  games: number;
  /** The player's latest name. */
  name: string;
  /** The player's id. */
  player: PlayerId;
  /** The Glicko-2 rating. */
  rating: number;
};

/** The best players of one pool. */
export type Leaderboard = {
  /** Up to 100 players with a deviation of 110 or less, the best first. */
  players: Leader[];
};

/** One of a game's players, whoever has their seat now. */
export type LineupEntry = {
  /** For a computer player, its level. */
  bot?: BotLevel | null;
  /** Their name. */
  name: string;
  /** The player's id, if they showed a credential. */
  player?: PlayerId | null;
  /** If they went out of the game, why. */
  retired?: RetireReason | null;
  /** The seat that they played in. */
  seat: Seat;
  /** The side whose marks they placed. */
  side: Side;
};

/** A public room, as the lobby shows it. */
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
};

/** One page of the lobby. */
export type LobbyPage = {
  /** The value of `after` that gives the next page; null on the last. */
  next: RoomCode | null;
  /** Public rooms, in the order of their codes. */
  rooms: Listing[];
};

/** A mark on the board. On the wire it is `[seat, row, col]`. */
export type Mark = [Seat, number, number];

/** The player that a request's credential belongs to. */
export type Me = {
  /** The player's id. */
  player: PlayerId;
};

/** A tournament that has just been created. */
export type NewTournament = {
  /** The tournament's id. */
  id: TournamentId;
};

/** An offer that waits for consent. */
export type Offer = {
  /** Who has consented, the first offerer first. */
  seats: Seat[];
  /** What is offered. */
  what: OfferKind;
};

/** What players can agree to. */
export type OfferKind =
  /** Taking back the first offerer's latest mark and all later ones. */
  | "undo"
  /** Ending the game as a draw. */
  | "draw"
  /** Starting the next game. */
  | "rematch";

/** A way to begin that makes up for the advantage of moving first. */
export type Opening =
  /**
   * The opener places three marks. The other player chooses a side, or places two more and
   * lets the opener choose.
   */
  "swap2";

/** How a tournament pairs its entrants. */
export type PairingSystem =
  /** Each round pairs entrants with similar scores who have not met. */
  | "swiss"
  /** Everyone meets everyone. */
  | "round-robin";

/** Who a player is: `guest:` and 20 hex digits, or the `sub` of a site's JWT. */
export type PlayerId = string;

/** A room in which a player has a game that has not ended. */
export type PlayerRoom = {
  /** Who plays, in seat order. */
  players: RecordedPlayer[];
  /** The room's code. */
  room: RoomCode;
  /** The game's rules. */
  rules: Rules;
};

/** One page of a player's rooms, newest first. */
export type PlayerRoomsPage = {
  /** The value of `after` that gives the next page; null on the last. */
  next: string | null;
  /** The rooms. */
  rooms: PlayerRoom[];
};

/** A rating pool: the games that have the same rules on the board, whatever their clocks. */
export type Pool = {
  /** The pool's name. */
  pool: string;
  /** The rules that the pool's games share. */
  rules: Rules;
};

/** One page of the pools in which a game has counted, in the order of their names. */
export type PoolsPage = {
  /** The value of `after` that gives the next page; null on the last. */
  next: string | null;
  /** The pools. */
  pools: Pool[];
};

/** A well-known game. */
export type Preset =
  /** 3×3, three in a row. */
  | "tic-tac-toe"
  /** 15×15, five or more. */
  | "gomoku"
  /** 15×15, exactly five. */
  | "gomoku-exact"
  /** 6 rows and 7 columns, four, with gravity. */
  | "four-in-a-row"
  /** 19×19, six or more, two marks a turn. */
  | "connect6"
  /** 15×15, five, with black's bans. */
  | "renju"
  /** 15×15, exactly five, opened by swap2. */
  | "gomoku-swap2";

/** A player's public profile. */
export type Profile = {
  /** The player's name in their latest game or tournament. */
  name: string;
  /** The player's id. */
  player: PlayerId;
  /** The player's rating in each pool in which they have one. */
  ratings: Record<string, Rating>;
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

/** One of a game's players, as the archive has them. */
export type RecordedPlayer = {
  /** For a computer player, its level. */
  bot?: BotLevel | null;
  /** The player's name, or `Deleted player`. */
  name: string;
  /**
   * The player's id. Left out for a bot or a person with no credential, and null for an
   * erased player.
   */
  player?: PlayerId | null;
  /** In a rated game, the player's rating before the game. */
  rating?: number | null;
  /** In a rated game, how much the game changed the player's rating. */
  rating_change?: number | null;
  /** Why the player left the game early, if they did. */
  retired?: RetireReason | null;
  /**
   * 1 for a win, 0.5 for a draw, and 0 for a loss or for going out. Null in an aborted game,
   * and left out of one that has not ended.
   */
  score?: number | null;
  /** The player's seat. */
  seat: Seat;
  /** The side whose marks the player placed. */
  side: Side;
};

/** Why a request was refused. The request changed nothing, and the connection stays open. */
export type Refusal = {
  /** With `forbidden`, what the mark would make. */
  ban?: RenjuBan | null;
  /** The kind of refusal, for programs. */
  code: ErrorCode;
  /** The field at fault, such as `col` or `rules.win_length`. */
  field?: string | null;
  /** The cause, for people. */
  message: string;
  /** How long to wait before the same request can succeed. */
  retry_after_ms?: number | null;
  /** The cause, for programs, where `code` has several. */
  why?: Why | null;
};

/** What black may not make in renju, unless the same mark makes five. */
export type RenjuBan =
  /** Six or more in a row. */
  | "overline"
  /** Two fours at once. */
  | "double_four"
  /** Two threes at once. */
  | "double_three";

/** What the server sends to one connection alone. */
export type Reply =
  /** The connection is in a room, and will get every event after `seq`. */
  | {
      type: "joined";
      /** The server's time. */
      at: Timestamp;
      /** The room's code. */
      room: RoomCode;
      /** The seat; null for a spectator. */
      seat: Seat | null;
      /** The last event that `state` includes. */
      seq: Seq;
      /** Beside a `state`, the `at` of event `seq`, to send as `since_at` when resuming. */
      since_at?: Timestamp | null;
      /** The room's state; null if the client resumes from the state that it had at `since`. */
      state: State | null;
      /** The secret that takes the seat back; null for a spectator. */
      token: Token | null;
    }
  /** More of the marks of the state in `joined`. */
  | {
      type: "moves";
      /** The next marks, in the order placed. */
      moves: Mark[];
    }
  /**
   * A player has been erased. Each field but `at` replaces the state's field of the same
   * name.
   */
  | {
      type: "redacted";
      /** The server's time. */
      at: Timestamp;
      /** The latest lines of chat. */
      chat: ChatLine[];
      /** The latest game's players. */
      lineup: LineupEntry[];
      /** The seats that are kept for players who are offline. */
      reserved: Reservation[];
      /** The taken seats. */
      seats: SeatState[];
    }
  /** The connection is out of its room. */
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
      /** Each seat's time left as of `at`; null if the room has no clocks yet. */
      clocks_ms: number[] | null;
      /** Whether the clocks and `turn_ms` stand still. */
      paused?: boolean;
      /** The seat whose clock is counting down. */
      running?: Seat | null;
      /** What is left of the limit on the turn, if one runs. */
      turn_ms?: number | null;
    }
  /** The answer to `hello`. */
  | {
      type: "welcome";
      /** The player whose credential it was; null without a credential. */
      player: PlayerId | null;
    };

/** What a client asks. */
export type Request =
  /** Opens a room and takes seat 1. */
  | {
      type: "create";
      id?: number | null;
      /** The player's name. */
      name?: string | null;
      /** Whether the lobby lists the room. */
      public?: boolean | null;
      /** The game to play; tic-tac-toe if left out. */
      rules?: RulesSpec | null;
    }
  /** Takes the lowest free seat, returns to a seat, or watches. */
  | {
      type: "join";
      id?: number | null;
      /**
       * A secret of 22 to 128 characters that becomes the seat's token. A join that repeats it
       * returns to that seat.
       */
      key?: Token | null;
      /** The player's name, for a new seat. */
      name?: string | null;
      /** The room's code. */
      room: string;
      /** The last `seq` that the client has, to be sent only what it missed. */
      since?: Seq | null;
      /**
       * The `at` of event `since`, by which the server notices if a restore has changed the
       * history.
       */
      since_at?: Timestamp | null;
      /** Returns to this token's seat. */
      token?: Token | null;
      /** Whether to watch without taking a seat. */
      watch?: boolean | null;
    }
  /** Takes a seat among others who ask for equal rules. */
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
      /** May be left out under gravity. */
      row?: number | null;
      /** The last `seq` that the client had when it chose the move, which makes resending safe. */
      seen?: Seq | null;
    }
  /** Makes an offer, or consents to the open one. */
  | {
      type: "offer";
      id?: number | null;
      /** The last `seq` that the client had when it chose to offer. */
      seen?: Seq | null;
      /** What is offered. */
      what: OfferKind;
    }
  /** Closes the open offer. */
  | {
      type: "decline";
      id?: number | null;
    }
  /** Goes out of the running game, and keeps the seat. */
  | {
      type: "resign";
      id?: number | null;
    }
  /** Puts a seat that has been offline for the away grace out of the running game. */
  | {
      type: "claim";
      id?: number | null;
      /** The absent seat. */
      seat: Seat;
    }
  /** Outside a running game, frees the seat of a bot or an absent player. */
  | {
      type: "unseat";
      id?: number | null;
      /** The seat to free. */
      seat: Seat;
    }
  /** Says something to the room. */
  | {
      type: "chat";
      id?: number | null;
      /** Plain text. */
      text: string;
    }
  /** Leaves the room. A player resigns, frees the seat and voids its token. */
  | {
      type: "leave";
      id?: number | null;
    }
  /** Asks for a `pong`. */
  | {
      type: "ping";
      id?: number | null;
    }
  /**
   * Asks for the clocks as they stand, with any time that has been excused since the last
   * event.
   */
  | {
      type: "clocks";
      id?: number | null;
    }
  /** Signs the connection in as a player. Send it before entering a room. */
  | {
      type: "hello";
      /** A guest's secret or a site's JWT. Without one, the connection is anonymous. */
      credential?: Token | null;
      id?: number | null;
    }
  /** Takes a side, when the status has `choose`. */
  | {
      type: "choose";
      id?: number | null;
      /** The last `seq` that the client had when it chose, which makes resending safe. */
      seen?: Seq | null;
      /** 1 or 2. Side 2 moves next. */
      side: Side;
    };

/** A seat that is kept for a player who is offline. */
export type Reservation = {
  /** The player's name. */
  name: string;
  /** The player's id, if they showed a credential. */
  player?: PlayerId | null;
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

/**
 * The name of a room, such as `7KQ2M9XD4T`. Parsing ignores letter case, spaces and
 * punctuation, and takes O for 0 and I or L for 1.
 */
export type RoomCode = string;

/** An event with its number and time in a room's history. */
export type RoomEvent = {
  /** When it happened. */
  at: Timestamp;
  /** The event's number, which is one more than that of the event before. */
  seq: Seq;
} &
  /** The room was opened. This is always `seq` 1, so only a history shows it. */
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
        /** The player's id, if they showed a credential. */
        player?: PlayerId | null;
        /** The seat taken. */
        seat: Seat;
      }
    /** A seat was freed, or reserved. */
    | {
        type: "unseated";
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` stand still. */
        paused?: boolean;
        /** Whether the player has only gone offline, and the seat is kept for them. */
        reserved?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The seat. */
        seat: Seat;
        /** What is left of the limit on the turn, if there is one. */
        turn_ms?: number | null;
      }
    /** A player lost or regained their connection. */
    | {
        type: "presence";
        /** If they are offline, how long until the seat can be claimed. */
        claim_in_ms?: number | null;
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether they are connected now. */
        online: boolean;
        /** Whether the clocks and `turn_ms` stand still. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** What is left of the limit on the turn, if there is one. */
        turn_ms?: number | null;
      }
    /** A game began on an empty board. */
    | {
        type: "started";
        /** If any player is offline, how long until their seat can be claimed. */
        claim_in_ms?: number | null;
        /** 1 for the room's first game, and one more for each rematch. */
        game: number;
        /** The id of the game's record in the archive, if it will have one. */
        game_id?: GameId | null;
        /** If the rules have an opening, each seat's side, in seat order. */
        sides?: Side[] | null;
        /** How the game stands. */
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
        /** If the rules have an opening, the side that the mark belongs to, whoever placed it. */
        side?: Side | null;
        /** How the game stands. */
        status: Status;
      }
    /** A player made an offer, or consented to one that still needs others. */
    | {
        type: "offered";
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` stand still. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** What is left of the limit on the turn, if there is one. */
        turn_ms?: number | null;
        /** What is offered. */
        what: OfferKind;
      }
    /** A player closed the open offer. */
    | {
        type: "declined";
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` stand still. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** What is left of the limit on the turn, if there is one. */
        turn_ms?: number | null;
      }
    /** The latest marks were taken back. */
    | {
        type: "undone";
        /** How many marks. */
        count: number;
        /** If this reopens an archived game, the id of the game's new record. */
        game_id?: GameId | null;
        /** How the game stands. */
        status: Status;
      }
    /** A seat went out of the game. */
    | {
        type: "retired";
        /** Why the seat is out. */
        reason: RetireReason;
        /** The seat that is out. */
        seat: Seat;
        /** How the game stands. */
        status: Status;
      }
    /** The game was drawn without a move: by agreement, or at one of the server's limits. */
    | {
        type: "draw_agreed";
        /** How the game stands. */
        status: Status;
      }
    /** A player wrote a line of chat. */
    | {
        type: "said";
        /** The player's name at the time. Events that release 0.1.0 stored have none. */
        author?: string | null;
        /** While a timed game is running, each seat's time left, in seat order. */
        clocks_ms?: number[] | null;
        /** Whether the clocks and `turn_ms` stand still. */
        paused?: boolean;
        /** The seat whose clock is counting down. */
        running?: Seat | null;
        /** The player's seat. */
        seat: Seat;
        /** The line, as plain text. */
        text: string;
        /** What is left of the limit on the turn, if there is one. */
        turn_ms?: number | null;
      }
    /** A player chose a side, which ends the opening. Side 2 moves next. */
    | {
        type: "chose";
        /** The player's seat. */
        seat: Seat;
        /** Each seat's side from now on, in seat order. */
        sides: Side[];
        /** How the game stands. */
        status: Status;
      }
  );

/** A room that is in memory, as the host sees it. */
export type RoomReport = {
  /**
   * The IP addresses connected to the room: the players' first, then others, up to 100 for
   * each node.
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
  /** The taken seats, reserved ones too, in order. */
  seats: SeatState[];
};

/** One page of the rooms in memory, in the order of their codes. */
export type RoomReportsPage = {
  /** The value of `after` that gives the next page; null on the last. */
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
  /** The last event that `state` includes. */
  seq: Seq;
  /** The room's state. */
  state: State;
};

/** Checked rules, with every field spelled out. */
export type Rules = {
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
 * Rules as they are asked for. What is left out comes from the preset, or else is as in
 * tic-tac-toe.
 */
export type RulesSpec = {
  /** Each seat's time; needs strict turns. */
  clock?: TimeControl | null;
  /** 1 to 1,000,000. */
  cols?: number | null;
  /** Whether a mark falls to the lowest empty cell of its column. */
  gravity?: boolean | null;
  /** 1 to 8; more than 1 needs strict turns. A game's first turn is always one mark. */
  marks_per_turn?: number | null;
  /** How the players settle who has which side. */
  opening?: Opening | null;
  /** Whether a run longer than `win_length` wins too. */
  overline?: boolean | null;
  /** 1 to 64 seats. */
  players?: number | null;
  /** A starting point that the other fields override. */
  preset?: Preset | null;
  /**
   * Whether games change their players' ratings. Rated games need a clock, two sides or more
   * and no `start`. They always have `wait_for_all`, and never `undo`.
   */
  rated?: boolean | null;
  /**
   * Whether black wins only with exactly five, and may make no overline, double four or
   * double three.
   */
  renju?: boolean | null;
  /** 1 to 1,000,000. */
  rows?: number | null;
  /** Sets `rows` and `cols` together; refused beside either. */
  size?: number | null;
  /**
   * Up to 400 marks that a room plays in turn order at the start of each game. A start
   * position needs strict turns and no teams.
   */
  start?: Cell[] | null;
  /** Groups of seats that share a mark, with each seat exactly once. */
  teams?: Seat[][] | null;
  /** Whether seats take turns. */
  turns?: Turns | null;
  /** When moves can be undone. */
  undo?: UndoRule | null;
  /**
   * Whether a game starts only once every seat is online. By default it does if there is a
   * `clock`.
   */
  wait_for_all?: boolean | null;
  /** How many marks in an unbroken line win: 1 to the longer edge. */
  win_length?: number | null;
};

/** A player's place in a room, counted from 1. */
export type Seat = number;

/** A taken seat. */
export type SeatState = {
  /** For a computer player, its level. */
  bot?: BotLevel | null;
  /**
   * For a player who is offline, how long until the seat can be claimed, as of the message's
   * `at`.
   */
  claim_in_ms?: number | null;
  /** The player's name. */
  name: string;
  /** Whether the player is connected. A bot always is. */
  online: boolean;
  /** Whether the player went out of the latest game. */
  out: boolean;
  /** The player's id, if they showed a credential. */
  player?: PlayerId | null;
  /** The seat's number. */
  seat: Seat;
  /** The side that the seat plays for. */
  side: Side;
  /**
   * How many games the seat's side has won since a seat was last taken; absent if there are
   * none.
   */
  wins?: number | null;
};

/** The token for one seat of a hosted room. */
export type SeatToken = {
  /** The seat's number. */
  seat: Seat;
  /** The secret with which a player takes the seat; null for a bot. */
  token: Token | null;
};

/** An event's number in its room's history, counted from 1. */
export type Seq = number;

/** A message with its request's id. */
export type ServerMessage = {
  /** Chosen by the client, from 0 to 2⁵³−1, and repeated in that request's one answer. */
  id?: number | null;
} &
  /** Sent to one connection. */
  (
    | Reply
    /** Sent to everyone in the room. */
    | RoomEvent
  );

/** The owner of a mark: a team's number, or without teams the seat's. Counted from 1. */
export type Side = number;

/** One entrant's row in the standings. */
export type Standing = {
  /** The entrant's name, or `Deleted player`. */
  name: string;
  /** The entrant's id; null if they are erased. */
  player: PlayerId | null;
  /** 1 for each win, and a half for each draw. */
  points: number;
  /** The entrant's rank, from 1. Entrants with equal points and tiebreaks share a rank. */
  rank: number;
  /** Whether the entrant is still in the tournament, and if not, why. */
  status: EntrantStatus;
  /** Buchholz in a Swiss, and Sonneborn-Berger in a round robin. */
  tiebreak: number;
  /** Whether the entrant is left out of later rounds, as with any `status` but `playing`. */
  withdrawn: boolean;
};

/** Everything that a client needs to show a room. */
export type State = {
  /** The latest lines of chat, oldest first. */
  chat: ChatLine[];
  /** The number of the latest game; 0 before the first. */
  game: number;
  /**
   * The id of that game's record, if it has or will have one. A hosted room has it before
   * the game starts.
   */
  game_id?: GameId | null;
  /** Whether the host opened the room, for one game between reserved seats. */
  hosted?: boolean;
  /** The latest game's players as they were at its start, in seat order. */
  lineup: LineupEntry[];
  /** How many marks are on the board. */
  move_count: number;
  /**
   * The marks in the order placed. If there are fewer than `move_count`, `moves` messages
   * follow.
   */
  moves: Mark[];
  /** The open offer. */
  offer: Offer | null;
  /**
   * Before the first game of a hosted or `wait_for_all` room, the seats kept for players who
   * are offline.
   */
  reserved: Reservation[];
  /** The rules of every game in the room. */
  rules: Rules;
  /** The taken seats, in order. */
  seats: SeatState[];
  /** How that game stands. */
  status: Status;
  /** The tournament that the room's game is part of. */
  tournament?: TournamentId | null;
};

/** How a game stands, with its clocks. */
export type Status = {
  /** In a running game of renju, the side that has the bans. */
  black?: Side | null;
  /**
   * In an opening, whether the seat to move may choose its side now. If there is no
   * `marks_left`, it must.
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
  /** On black's turn in renju, the cells that it may not mark. */
  forbidden?: Forbidden[];
  /**
   * Whether the clocks and `turn_ms` stand still, because a bot is to move and no person is
   * online.
   */
  paused?: boolean;
  /**
   * The seat whose clock is counting down. There is none in a free first turn, or while
   * `paused`.
   */
  running?: Seat | null;
  /** While `first_turn_ms` or `turn_ms` limits the turn, what is left of it as of `at`. */
  turn_ms?: number | null;
} &
  /** The room's first game has not started. */
  (
    | {
        state: "waiting";
      }
    /** The game is running. */
    | {
        /** With several marks a turn, and in an opening, how many this turn has left. */
        marks_left?: number | null;
        state: "playing";
        /** The seat to move; null under free turns. */
        turn: Seat | null;
      }
    /** A side has won. */
    | {
        /**
         * After a win by a line, the two ends of that line. The upper end is first, or the left
         * end of a row.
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

/** The time that each seat has. */
export type TimeControl = {
  /**
   * A limit on each seat's first turn, which is then not charged and earns no increment: 1
   * ms to a week.
   */
  first_turn_ms?: number | null;
  /** The time gained by finishing a turn: 0 to a week. */
  increment_ms?: number;
  /** The time at the start: 1 ms to a week. */
  initial_ms: number;
  /** A limit on every turn, whatever the clock has: 1 ms to a week. */
  turn_ms?: number | null;
};

/** The server's time, in Unix milliseconds. */
export type Timestamp = number;

/** A secret: one that holds a seat, or a player's credential. */
export type Token = string;

/** A whole tournament. */
export type Tournament = {
  /** The number of entrants. */
  entrant_count: number;
  /** The tournament's id. */
  id: TournamentId;
  /** The tournament's name. */
  name: string;
  /** During a break, when the next round will be paired. */
  next_round_at: Timestamp | null;
  /** The organiser's id; null if that is the host, or an erased player. */
  organiser: PlayerId | null;
  /** The total number of rounds with the current entrants, second games included. */
  round_count: number;
  /** The rounds so far. */
  rounds: TournamentRound[];
  /** The settings that the tournament was created with. */
  settings: TournamentSettings;
  /** Every entrant, the best first. */
  standings: Standing[];
  /** Whether the tournament is open, running or finished. */
  state: TournamentState;
  /** A number that rises whenever the tournament changes. */
  version: number;
};

/** One game of a round. */
export type TournamentGame = {
  /** The id of the game's record; null if `room` is. */
  game_id: GameId | null;
  /** Who plays, in seat order; null for someone who is erased. */
  players: [PlayerId | null, PlayerId | null];
  /** Each player's score; null until the game has ended. */
  points: [number, number] | null;
  /** The game's room; null if a player had withdrawn. */
  room: RoomCode | null;
};

/** The id of a tournament: 24 random hex digits. */
export type TournamentId = string;

/** Creates a tournament. */
export type TournamentRequest = {
  /** The pause after a round's last result: 10 s if left out. */
  break_ms?: number | null;
  /** 1 if left out, or 2 for a second game with the seats swapped. */
  games_per_pairing?: number | null;
  /** The tournament's name, of up to 64 characters. */
  name: string;
  /** Whether the tournament and its games' rooms are listed in public. */
  public?: boolean | null;
  /** How many times to pair a Swiss, which needs this. A round robin ignores it. */
  rounds?: number | null;
  /** The game to play, for two players and with a clock. `undo` is always `off`. */
  rules: RulesSpec;
  /**
   * How long each game waits for its players: ten minutes if left out. Only the host may
   * give less than 10 s.
   */
  start_within_ms?: number | null;
  /** How the entrants are paired. */
  system: PairingSystem;
};

/** One round. */
export type TournamentRound = {
  /** The entrant who has no opponent in this round. */
  bye: PlayerId | null;
  /** The round's games. */
  games: TournamentGame[];
};

/** What a tournament was created with, defaults included. */
export type TournamentSettings = {
  /** The pause after a round's last result. */
  break_ms: number;
  /** 1, or 2 for a second game with the seats swapped. */
  games_per_pairing: number;
  /** The tournament's name. */
  name: string;
  /** Whether the tournament is publicly listed, and its rooms are in the lobby. */
  public: boolean;
  /** The number of pairings in a Swiss; null for a round robin. */
  rounds: number | null;
  /** The rules of every game. */
  rules: Rules;
  /** How long each game waits for its players. */
  start_within_ms: number;
  /** How entrants are paired. */
  system: PairingSystem;
};

/** Whether a tournament is open, running or finished. */
export type TournamentState =
  /** Taking entries, and waiting for the organiser to start it. */
  | "open"
  /** Playing its rounds. */
  | "running"
  /** All rounds are played, or the organiser ended the tournament. */
  | "finished";

/** A tournament, without its standings and rounds. */
export type TournamentSummary = {
  /** The number of entrants. */
  entrant_count: number;
  /** The tournament's id. */
  id: TournamentId;
  /** The tournament's name. */
  name: string;
  /** During a break, when the next round will be paired. */
  next_round_at: Timestamp | null;
  /** The organiser's id; null if that is the host, or an erased player. */
  organiser: PlayerId | null;
  /** The total number of rounds with the current entrants, second games included. */
  round_count: number;
  /** The settings that the tournament was created with. */
  settings: TournamentSettings;
  /** Whether the tournament is open, running or finished. */
  state: TournamentState;
  /** A number that rises whenever the tournament changes. */
  version: number;
};

/** One page of tournaments, newest first. */
export type TournamentsPage = {
  /** The value of `after` that gives the next page; null on the last. */
  next: string | null;
  /** The tournaments. */
  tournaments: TournamentSummary[];
};

/** Who may move. */
export type Turns =
  /** Seats move in order. */
  | "strict"
  /** Any seat moves at any time. */
  | "free";

/** When moves can be undone. */
export type UndoRule =
  /** When everyone still in the game consents. */
  | "agreed"
  /** Whenever a player asks. */
  | "free"
  /** Never. */
  | "off";

/** The cause of a refusal, where its `code` has several. */
export type Why =
  /** The message is not one JSON object in UTF-8. */
  | "not_json"
  /** There is no such field. */
  | "unknown_field"
  /** The field is required. */
  | "missing"
  /** The field holds the wrong kind of value, or a word that is not known. */
  | "wrong_value"
  /** The field is given twice, or beside one that excludes it. */
  | "conflicting"
  /** The number, or the length of a key, is outside its range. */
  | "out_of_range"
  /** The text is too long. */
  | "too_long"
  /** The text holds a control character. */
  | "control_character"
  /** The text holds half of a surrogate pair, as cutting an emoji in two leaves. */
  | "half_character"
  /** The text has nothing visible. */
  | "blank"
  /** The rule cannot be used under free turns. */
  | "needs_strict_turns"
  /** No game is running. */
  | "no_game"
  /** The request has to wait until a game is over. */
  | "game_not_over"
  /** Every seat is taken. */
  | "seats_taken"
  /** The room's seats are for those who asked for a match. */
  | "match_only"
  /** A seat that is needed, or named, is empty. */
  | "seat_empty"
  /** The seat is out of the game. */
  | "seat_out"
  /** The seat's player is online. */
  | "seat_online"
  /** The seat's player still has time to come back. */
  | "in_grace"
  /** The cell has a mark. */
  | "cell_taken"
  /** The column is full. */
  | "column_full"
  /** Under gravity, the cell has an empty one below it. */
  | "would_fall"
  /** There is no open offer. */
  | "no_offer"
  /** The seat has consented to this offer already. */
  | "already_consented"
  /** The rules allow no undo. */
  | "undo_off"
  /** The seat has no mark to take back. */
  | "no_mark"
  /** The game did not end on the board, so it cannot be reopened. */
  | "result_final"
  /** The seats have changed since the game ended, so it cannot be reopened. */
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
  /** Too many lines of chat from this seat. */
  | "too_much_chat"
  /** Too many offers from this seat. */
  | "too_many_offers"
  /** Too many new rooms from this address. */
  | "too_many_rooms"
  /** Too many joins and look-ups from this address. */
  | "too_many_lookups"
  /** Too many downloads at once to this address. */
  | "too_many_downloads"
  /** The server cannot store anything just now. */
  | "store_failing"
  /** The server cannot read or run this room just now. */
  | "room_unreadable"
  /** The room is hosted: it holds one game, and its seats never change. */
  | "hosted"
  /** The host has banned this player or address. */
  | "banned"
  /** The server allows no chat. */
  | "chat_off"
  /** The JWT is past its `exp`. */
  | "expired"
  /** Only another player, or the host, may do that. */
  | "not_yours"
  /** This address's rooms take all the memory that they may. */
  | "address_full"
  /** The store is too near its limit for a new room. */
  | "store_full"
  /** The server has as many bans as it allows. */
  | "too_many_bans"
  /** The seat must choose a side now. */
  | "must_choose"
  /** There is no side to choose just now. */
  | "no_choice"
  /** The marks of an opening or a start position cannot be undone. */
  | "opening_stays"
  /** The start position has a mark that is banned, or that ends the game. */
  | "illegal_start"
  /** That format cannot hold this game. */
  | "does_not_fit"
  /** The game is rated, so every seat needs a player. */
  | "rated"
  /** The organiser has as many unfinished tournaments as one may. */
  | "too_many_tournaments"
  /** The tournament has as many entrants as it can. */
  | "tournament_full"
  /** The tournament has started. */
  | "tournament_started"
  /** The tournament has finished. */
  | "tournament_finished"
  /** A tournament needs two entrants to start. */
  | "too_few_entrants"
  /** The organiser has removed this player from the tournament. */
  | "removed"
  /** The request was held up, and a later one has taken the seat at another node. */
  | "overtaken"
  /** The guest whose credential this is has been erased. */
  | "erased"
  /** The player has used as many different names as one may. */
  | "too_many_names";

/** How a side won. */
export type WinReason =
  /** The side completed a line. */
  | "line"
  /** Every other side is out. */
  | "forfeit";
