//! The features whose data outlives a room: the archive, ratings, tournaments, challenges, moderation and Web Push.
//!
//! Their data is stored as entries (facts) in the ledger, an ordered list that all nodes share. Each node
//! applies the facts to its own [`Index`], which answers queries and can be rebuilt. So the same code works on
//! every kind of store, and all nodes give the same answers.

mod archive;
mod encoding;
mod index;
mod lists;
mod model;
mod moderation;
mod paging;
mod push;
mod ratings;
mod refusals;
mod social;
mod tournaments;

use std::sync::Arc;

use inarow_protocol::PlayerId;

pub(crate) use self::archive::{Export, FileType, ROOMS_PER_PAGE, Registrar, Webhook};
pub(crate) use self::index::{Index, IndexFile, PartsRequest};
pub(crate) use self::lists::PlayerLists;
pub(crate) use self::push::WebPush;
pub(crate) use self::refusals::{bad_cursor, not_found};
use self::tournaments::NameLocks;
pub(crate) use self::tournaments::{MAX_TOURNAMENT_NAME, TournamentExport, WantedName};
use crate::base::rate::Buckets;
use crate::rooms::Services;
use crate::rooms::registry::Registry;

/// The entry point to the archive, ratings, tournaments and moderation. Each submodule adds its own methods.
#[derive(Clone)]
pub(crate) struct League {
    pub(crate) index: Arc<Index>,
    pub(crate) registrar: Arc<Registrar>,
    registry: Registry,
    services: Arc<Services>,
    name_locks: Arc<NameLocks>,
    /// How fast each player is sending challenges, and changing names and blocks, through this node.
    player_rates: Arc<Buckets>,
}

impl League {
    pub(crate) fn new(
        index: Arc<Index>,
        registrar: Arc<Registrar>,
        registry: Registry,
        services: Arc<Services>,
    ) -> Self {
        Self {
            index,
            registrar,
            registry,
            services,
            name_locks: Arc::default(),
            player_rates: Arc::default(),
        }
    }
}

/// Who made a request, which decides what they may see.
#[derive(Clone, PartialEq)]
pub(crate) enum Viewer {
    Anyone,
    Player(PlayerId),
    Host,
}

impl Viewer {
    /// Whether the request came from `player`, or from the API key's holder.
    pub(crate) fn can_act_for(&self, player: &PlayerId) -> bool {
        matches!(self, Self::Player(own) if own == player) || *self == Self::Host
    }
}
