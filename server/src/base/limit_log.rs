//! Logs a warning when a limit is reached, at most once a minute for each limit.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use inarow_protocol::{DrawReason, Event, Phase, Refusal, Why};
use parking_lot::Mutex;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

/// When each limit was last logged. This is a static because the whole process shares one log.
static LOGGED: Mutex<BTreeMap<&str, Instant>> = Mutex::new(BTreeMap::new());

/// Whether `subject` has not been logged in the last minute. If so, it counts as logged now.
pub(crate) fn may_log(subject: &'static str) -> bool {
    let mut logged = LOGGED.lock();
    let is_due = logged.get(subject).is_none_or(|then| then.elapsed() >= LOG_INTERVAL);
    if is_due {
        logged.insert(subject, Instant::now());
    }
    is_due
}

/// Logs that a limit was reached. `limit` is the limit's description, including any command-line flag.
pub(crate) fn reached(limit: &'static str) {
    if may_log(limit) {
        tracing::warn!("a limit was reached: {limit}");
    }
}

/// Logs that `limit` was reached if `wait` is not zero. Returns `wait` unchanged.
pub(crate) fn delayed(wait: Duration, limit: &'static str) -> Duration {
    if !wait.is_zero() {
        reached(limit);
    }
    wait
}

/// Logs the limit that caused `refusal`, if any. A full store is logged by the store instead.
pub(crate) fn refused(refusal: &Refusal) {
    reached(match refusal.why {
        Some(Why::TooManyRequests) => "requests on a connection (--request-rate, --request-burst)",
        Some(Why::TooMuchChat) => "chat from a seat (--chat-rate, --chat-burst)",
        Some(Why::TooManyOffers) => "offers from a seat (--offer-rate, --offer-burst)",
        Some(Why::TooManyRooms) => "new rooms from an address (--rooms-per-minute)",
        Some(Why::TooManyDownloads) => "downloads at once to an address",
        Some(Why::TooManySubscriptions) => "a player's new push subscriptions",
        Some(Why::HistoryFull) => "events in a room (--max-events)",
        Some(Why::ServerFull) => "memory for rooms (--max-room-memory)",
        Some(Why::GameTooLarge) => "memory for large games (half of --max-room-memory)",
        Some(Why::AddressFull) => "memory for an address's rooms (a quarter of --max-room-memory)",
        Some(Why::TooManyBans) => "bans",
        Some(Why::TooManyTournaments) => "unfinished tournaments of one organiser",
        Some(Why::TournamentFull) => "entrants of a tournament",
        _ => return,
    });
}

/// Logs a warning if `event` ends a game in a draw because the game reached a size limit.
pub(crate) fn drawn_at_limit(event: &Event) {
    let phase = event.status().map(|status| status.phase);
    if matches!(phase, Some(Phase::Drawn { reason: DrawReason::Limit })) {
        reached("the size of a game (--max-marks, --max-events or --max-room-memory)");
    }
}
