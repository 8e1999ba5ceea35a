//! What outlives rooms: the archive, ratings, tournaments and moderation.
//!
//! All of these are stored as facts in the ledger. Each node applies the facts to its own [`Index`],
//! which answers queries and can be rebuilt. So every store shares one implementation, and nodes
//! agree.

mod archive;
mod index;
mod model;
mod moderation;
mod paging;
mod ratings;
mod refusals;
mod tournaments;

use std::sync::Arc;

use inarow_protocol::PlayerId;

pub(crate) use self::archive::{Export, Registrar};
pub(crate) use self::index::{Index, IndexFile};
pub(crate) use self::refusals::{bad_cursor, bad_field, not_found};
pub(crate) use self::tournaments::MAX_TOURNAMENT_NAME;
use crate::rooms::Services;
use crate::rooms::registry::Registry;

/// A handle to the league. Each subject's folder adds its own requests and background tasks.
#[derive(Clone, derive_more::Constructor)]
pub(crate) struct League {
    pub(crate) index: Arc<Index>,
    pub(crate) registrar: Arc<Registrar>,
    registry: Registry,
    services: Arc<Services>,
}

/// Who made a request, which decides what they may see.
#[derive(Clone, PartialEq)]
pub(crate) enum Viewer {
    Anyone,
    Player(PlayerId),
    Host,
}

impl Viewer {
    /// Whether the viewer is `player` or the host.
    pub(crate) fn can_act_for(&self, player: &PlayerId) -> bool {
        matches!(self, Self::Player(own) if own == player) || *self == Self::Host
    }
}
