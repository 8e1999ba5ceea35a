//! The request and response bodies of the HTTP routes. Their JSON is a stable API, described in
//! `openapi.json`. The Rust types are only for inarow's own crates, and may change.

mod answers;
mod lists;
mod push;
mod ratings;
mod requests;
mod review;
mod tournament_parts;
mod tournament_requests;
mod tournaments;

pub use answers::{
    BansPage, Block, BlocksPage, GameRecord, GamesPage, HostedRoom, PlayerRoom, PlayerRoomsPage,
    Profile, RecordedPlayer, RoomReport, RoomReportsPage, RoomSnapshot, SeatAddress, SeatToken,
};
pub use lists::LiveList;
pub use push::{PushCause, PushKeys, PushMessage, PushRemoval, PushRequest};
pub use ratings::{Leader, Leaderboard, Pool, PoolsPage, Rating, Uncounted};
pub use requests::{Ban, GuestCookieRequest, HostRequest, HostedSeat};
pub use review::{Review, ReviewRequest, ReviewedPosition};
pub use tournament_parts::{RoundPairing, TournamentParts};
pub use tournament_requests::{
    Correction, EntryRequest, RenameRequest, TournamentChange, TournamentRequest,
};
pub use tournaments::{
    EntrantStatus, GamePairing, GameResult, NewTournament, PairingSystem, Person, Placing, Series,
    SeriesStanding, Standing, Tournament, TournamentGame, TournamentRound, TournamentSettings,
    TournamentState, TournamentSummary, TournamentsPage,
};

/// The OpenAPI document that describes every HTTP route.
pub const OPENAPI: &str = include_str!("../../openapi.json");
