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
mod viewer;

use std::sync::Arc;

use self::archive::{Archiver, HostedRooms, Records};
pub(crate) use self::archive::{Export, FeedQuery, Registrar};
pub(crate) use self::index::{Index, IndexFile};
use self::moderation::{Bans, Erasures, Scrubber};
use self::ratings::Ratings;
pub(crate) use self::refusals::{bad_cursor, not_found};
pub(crate) use self::tournaments::MAX_TOURNAMENT_NAME;
use self::tournaments::{Director, Tournaments};
pub(crate) use self::viewer::Viewer;
use crate::rooms::Services;
use crate::rooms::registry::Registry;

pub(crate) struct League {
    pub(crate) index: Arc<Index>,
    pub(crate) registrar: Arc<Registrar>,
    pub(crate) records: Records,
    pub(crate) hosted_rooms: HostedRooms,
    pub(crate) ratings: Ratings,
    pub(crate) tournaments: Tournaments,
    pub(crate) bans: Bans,
    pub(crate) erasures: Erasures,
    // The background tasks.
    pub(crate) archiver: Archiver,
    pub(crate) director: Director,
    pub(crate) scrubber: Scrubber,
}

impl League {
    pub(crate) fn new(
        index: Arc<Index>,
        registrar: Arc<Registrar>,
        registry: Registry,
        services: Arc<Services>,
    ) -> Self {
        let archiver =
            Archiver::new(index.clone(), registrar.clone(), registry.clone(), services.clone());
        let records =
            Records::new(index.clone(), archiver.clone(), registry.clone(), services.clone());
        let hosted_rooms =
            HostedRooms::new(index.clone(), registrar.clone(), registry.clone(), services.clone());
        Self {
            ratings: Ratings::new(index.clone(), services.clone()),
            tournaments: Tournaments::new(
                index.clone(),
                registrar.clone(),
                records.clone(),
                services.clone(),
            ),
            bans: Bans::new(index.clone()),
            erasures: Erasures::new(index.clone(), archiver.clone(), registry, services.clone()),
            director: Director::new(index.clone(), hosted_rooms.clone(), services.clone()),
            scrubber: Scrubber::new(index.clone(), archiver.clone(), services),
            index,
            registrar,
            records,
            hosted_rooms,
            archiver,
        }
    }
}
