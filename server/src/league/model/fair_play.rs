//! Decides which rated games count, and how long a player must wait after walking out of matches. No I/O.
//!
//! A *walkout* is dropping out of a rated match so early that the game does not count. A walkout costs no
//! rating, so without the wait a player could leave whenever the opponent moves first.

use std::time::Duration;

use inarow_protocol::http::Uncounted;
use inarow_protocol::{RetireReason, Seat};

use crate::table::Outcome;

/// How long a walkout, or a counted game between two guests, is held against the limits below.
pub(crate) const LIMIT_PERIOD: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_GAMES_BETWEEN_GUESTS: u32 = 30;
/// A guest gains nothing when another guest resigns with at most this many marks on the board.
const QUICK_RESIGNATION_MARKS: usize = 4;
const FREE_WALKOUTS: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_secs(10);
const PAUSE_GROWTH: u32 = 3;
const MAX_PAUSE: Duration = Duration::from_secs(60 * 60);

/// Why a rated game does not count for `seat`, or `None` if it does. For a game between two guests,
/// `recent_guest_games` is how many of their games counted in the [`LIMIT_PERIOD`] before.
pub(crate) fn why_uncounted(
    seat: Seat,
    outcome: &Outcome,
    recent_guest_games: Option<u32>,
) -> Option<Uncounted> {
    let won_by_quick_resignation = outcome.move_count <= QUICK_RESIGNATION_MARKS
        && outcome.retired.contains(&Some(RetireReason::Resigned))
        && outcome.retirement(seat).is_none();
    match recent_guest_games {
        _ if !outcome.unplayed.is_empty() => Some(Uncounted::Unplayed),
        _ if outcome.is_aborted() => Some(Uncounted::Aborted),
        Some(MAX_GAMES_BETWEEN_GUESTS..) => Some(Uncounted::DailyLimit),
        Some(_) if won_by_quick_resignation => Some(Uncounted::QuickResignation),
        _ => None,
    }
}

/// Whether `seat` kept a game from counting by dropping out. If a seat dropped out before its first turn, the
/// game could no longer count, so a player who did have a turn is not to blame for leaving too.
pub(crate) fn walked_out(seat: Seat, outcome: &Outcome) -> bool {
    let dropped_out = |seat: &Seat| outcome.retirement(*seat).is_some();
    let unplayed = &outcome.unplayed;
    dropped_out(&seat)
        && !unplayed.is_empty()
        && (unplayed.contains(&seat) || !unplayed.iter().any(dropped_out))
}

/// How long a player gets no rated match, after the latest of this many `walkouts` in the [`LIMIT_PERIOD`].
pub(crate) fn pause_after(walkouts: u32) -> Duration {
    let Some(repeats) = walkouts.checked_sub(FREE_WALKOUTS + 1) else { return Duration::ZERO };
    FIRST_PAUSE.saturating_mul(PAUSE_GROWTH.saturating_pow(repeats)).min(MAX_PAUSE)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn outcome(retired: Value, unplayed: &[u8], move_count: usize) -> Outcome {
        let fields = json!({"status": {"state": "won", "winner": 1, "reason": "forfeit"},
            "retired": retired, "unplayed": unplayed, "moves": null, "move_count": move_count,
            "started_at": 0, "ended_at": 0});
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn only_games_between_guests_are_limited() {
        use Uncounted::{DailyLimit, QuickResignation};
        for (reason, marks, guest_games, expected) in [
            ("resigned", 4, None, [None, None]),
            ("resigned", 4, Some(0), [Some(QuickResignation), None]),
            ("timeout", 4, Some(0), [None, None]),
            ("resigned", 5, Some(29), [None, None]),
            ("resigned", 5, Some(30), [Some(DailyLimit); 2]),
        ] {
            let outcome = outcome(json!([null, reason]), &[], marks);
            assert_eq!(
                [1, 2].map(|seat| why_uncounted(Seat(seat), &outcome, guest_games)),
                expected
            );
        }
    }

    #[test]
    fn a_walkout_is_blamed_on_whoever_kept_the_game_from_counting() {
        for (retired, unplayed, expected) in [
            (json!([null, "resigned"]), &[1, 2][..], &[2][..]),
            (json!([null, "timeout"]), &[2], &[2]),
            (json!(["resigned", null]), &[2], &[1]),
            (json!([null, "resigned", "abandoned"]), &[3], &[3]),
            (json!([null, "resigned"]), &[], &[]),
            (json!([null, null]), &[1, 2], &[]),
        ] {
            let outcome = outcome(retired, unplayed, 1);
            let blamed = (1..=3).filter(|seat| walked_out(Seat(*seat), &outcome));
            assert_eq!(Vec::from_iter(blamed), expected);
        }
    }

    #[test]
    fn the_pause_grows_from_the_third_walkout_up_to_an_hour() {
        let seconds = [0, 1, 2, 3, 4, 5, 8, 9, u32::MAX].map(|count| pause_after(count).as_secs());
        assert_eq!(seconds, [0, 0, 0, 10, 30, 90, 2430, 3600, 3600]);
    }
}
