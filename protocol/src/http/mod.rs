//! The bodies of the HTTP routes. Their JSON is promised, and `openapi.json` describes it; these
//! Rust types are for inarow's own crates.

mod answers;
mod ratings;
mod requests;
mod tournaments;

pub use answers::{
    BansPage, GameRecord, GamesPage, HostedRoom, PlayerRoom, PlayerRoomsPage, Profile,
    RecordedPlayer, RoomReport, RoomReportsPage, RoomSnapshot, SeatToken,
};
pub use ratings::{Leader, Leaderboard, Pool, PoolsPage, Rating};
pub use requests::{Ban, EntryRequest, HostRequest, HostedSeat, TournamentRequest};
pub use tournaments::{
    EntrantStatus, NewTournament, PairingSystem, Standing, Tournament, TournamentGame,
    TournamentRound, TournamentSettings, TournamentState, TournamentSummary, TournamentsPage,
};

/// The description of every route.
pub const OPENAPI: &str = include_str!("../../openapi.json");
