//! The causes of refusals, for clients that put them into their own words.

use serde::{Deserialize, Serialize};

/// The cause of a refusal, where its `code` has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Why {
    /// The message is not one JSON object in UTF-8.
    NotJson,
    /// There is no such field.
    UnknownField,
    /// The field is required.
    Missing,
    /// The field holds the wrong kind of value, or a word that is not known.
    WrongValue,
    /// The field is given twice, or beside one that excludes it.
    Conflicting,
    /// The number, or the length of a key, is outside its range.
    OutOfRange,
    /// The text is too long.
    TooLong,
    /// The text holds a control character.
    ControlCharacter,
    /// The text holds half of a surrogate pair, as cutting an emoji in two leaves.
    HalfCharacter,
    /// The text has nothing visible.
    Blank,
    /// The rule cannot be used under free turns.
    NeedsStrictTurns,
    /// No game is running.
    NoGame,
    /// The request has to wait until a game is over.
    GameNotOver,
    /// Every seat is taken.
    SeatsTaken,
    /// The room's seats are for those who asked for a match.
    MatchOnly,
    /// A seat that is needed, or named, is empty.
    SeatEmpty,
    /// The seat is out of the game.
    SeatOut,
    /// The seat's player is online.
    SeatOnline,
    /// The seat's player still has time to come back.
    InGrace,
    /// The cell has a mark.
    CellTaken,
    /// The column is full.
    ColumnFull,
    /// Under gravity, the cell has an empty one below it.
    WouldFall,
    /// There is no open offer.
    NoOffer,
    /// The seat has consented to this offer already.
    AlreadyConsented,
    /// The rules allow no undo.
    UndoOff,
    /// The seat has no mark to take back.
    NoMark,
    /// The game did not end on the board, so it cannot be reopened.
    ResultFinal,
    /// The seats have changed since the game ended, so it cannot be reopened.
    SeatsChanged,
    /// The page's origin is not among the server's `--allowed-origins`.
    Origin,
    /// The room has as many events as the server allows.
    HistoryFull,
    /// The server has no memory for another room.
    ServerFull,
    /// The server has no memory for a game this large.
    GameTooLarge,
    /// Too many requests on this connection.
    TooManyRequests,
    /// Too many lines of chat from this seat.
    TooMuchChat,
    /// Too many offers from this seat.
    TooManyOffers,
    /// Too many new rooms from this address.
    TooManyRooms,
    /// Too many joins and look-ups from this address.
    TooManyLookups,
    /// Too many downloads at once to this address.
    TooManyDownloads,
    /// The server cannot store anything just now.
    StoreFailing,
    /// The server cannot read or run this room just now.
    RoomUnreadable,
    /// The room is hosted: it holds one game, and its seats never change.
    Hosted,
    /// The host has banned this player or address.
    Banned,
    /// The server allows no chat.
    ChatOff,
    /// The JWT is past its `exp`.
    Expired,
    /// Only another player, or the host, may do that.
    NotYours,
    /// This address's rooms take all the memory that they may.
    AddressFull,
    /// The store is too near its limit for a new room.
    StoreFull,
    /// The server has as many bans as it allows.
    TooManyBans,
    /// The seat must choose a side now.
    MustChoose,
    /// There is no side to choose just now.
    NoChoice,
    /// The marks of an opening or a start position cannot be undone.
    OpeningStays,
    /// The start position has a mark that is banned, or that ends the game.
    IllegalStart,
    /// That format cannot hold this game.
    DoesNotFit,
    /// The game is rated, so every seat needs a player.
    Rated,
    /// The organiser has as many unfinished tournaments as one may.
    TooManyTournaments,
    /// The tournament has as many entrants as it can.
    TournamentFull,
    /// The tournament has started.
    TournamentStarted,
    /// The tournament has finished.
    TournamentFinished,
    /// A tournament needs two entrants to start.
    TooFewEntrants,
    /// The organiser has removed this player from the tournament.
    Removed,
    /// The request was held up, and a later one has taken the seat at another node.
    Overtaken,
    /// The guest whose credential this is has been erased.
    Erased,
    /// The player has used as many different names as one may.
    TooManyNames,
    /// A cause from a later release.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
