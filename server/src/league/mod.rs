//! What outlives rooms: the archive, players' names, hosted rooms, ratings, tournaments and bans.
//!
//! All of it is facts in the ledger. Each node folds those into an index of its own, which answers
//! queries and can be made again. So there is one implementation for every store, and nodes agree.

mod bans;
mod books;
mod director;
mod export;
mod facts;
mod follower;
mod hosting;
mod index;
mod leaderboards;
mod moderation;
mod organising;
mod ratings;
mod records;
mod spectating;
mod sweeper;
mod tournament;

use std::sync::Arc;

use inarow_protocol::{ErrorCode, PlayerId, Refusal, Why};

pub(crate) use self::books::Books;
pub(crate) use self::export::{Export, gomocup_rule};
pub(crate) use self::follower::Notice;
pub(crate) use self::records::FeedQuery;
use self::spectating::Shown;
use crate::rooms::Services;
use crate::rooms::registry::Registry;

const ERASED_NAME: &str = "Deleted player";

/// The archive together with the rooms that feed it.
#[derive(Clone)]
pub(crate) struct League {
    pub(crate) books: Arc<Books>,
    pub(crate) registry: Registry,
    pub(crate) services: Arc<Services>,
    shown: Arc<Shown>,
}

impl League {
    pub(crate) fn new(books: Arc<Books>, registry: Registry, services: Arc<Services>) -> Self {
        Self { books, registry, services, shown: Arc::default() }
    }
}

/// Who is asking.
#[derive(Clone, PartialEq)]
pub(crate) enum Viewer {
    Anyone,
    Player(PlayerId),
    Host,
}

impl Viewer {
    /// Whether they may see what is private to `player`.
    pub(crate) fn speaks_for(&self, player: &PlayerId) -> bool {
        matches!(self, Self::Player(own) if own == player) || *self == Self::Host
    }
}

fn unavailable(error: anyhow::Error) -> Refusal {
    // The store and the follower each log a fault once. This would for every request.
    tracing::debug!("cannot use the archive: {error:#}");
    Refusal::new(ErrorCode::Unavailable, "the server cannot use its archive just now")
        .because(Why::StoreFailing)
}

pub(crate) fn not_found(what: &str) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("there is no such {what}"))
}

pub(crate) fn bad_cursor(field: &str) -> Refusal {
    Refusal::of_field(ErrorCode::BadRequest, field, "must be the `next` of an earlier page")
        .because(Why::WrongValue)
}

/// The position that a list's cursor holds.
fn position_in(field: &str, cursor: Option<&str>) -> Result<Option<u64>, Refusal> {
    let parse = |cursor: &str| cursor.parse::<i64>().ok()?.try_into().ok();
    cursor.map(|cursor| parse(cursor).ok_or_else(|| bad_cursor(field))).transpose()
}

/// Cuts `rows`, of which one more than a page was asked for, to a page. Gives the next one's cursor.
fn cut_page<T>(rows: &mut Vec<(impl ToString, T)>, page: usize) -> Option<String> {
    let has_more = rows.len() > page;
    rows.truncate(page);
    rows.last().filter(|_| has_more).map(|(position, _)| position.to_string())
}
