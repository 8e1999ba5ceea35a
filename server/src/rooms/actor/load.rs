//! Brings a room into memory: creates its table, or rebuilds it from the log.

use std::sync::Arc;

use inarow_protocol::{Refusal, RoomCode};

use super::replica::Replica;
use crate::rooms::budget::Share;
use crate::rooms::replay::{self, no_such_room, unreadable};
use crate::rooms::services::Services;
use crate::table::{Setup, Table};

/// What to do about a room that is not in memory.
#[derive(Clone)]
pub(crate) enum Open {
    /// Create it. Its code has just been made up.
    New(Box<Setup>),
    /// Load it, or refuse.
    Existing,
    /// Load it, or create it if nobody has yet.
    OrCreate(Box<Setup>),
}

pub(super) async fn open(
    room: RoomCode,
    open: Open,
    services: &Arc<Services>,
    share: &mut Share,
) -> Result<Replica, Refusal> {
    let feed =
        services.log.follow(room).await.map_err(|error| unreadable(services, room, &error))?;
    let last_erasure = services.archive.last_erasure();
    let stored = match open {
        Open::New(_) => None,
        _ => replay::load(room, services, share).await?,
    };
    let table = match (stored, open) {
        (Some(table), _) => table,
        (None, Open::Existing) => return Err(no_such_room()),
        (None, Open::New(setup) | Open::OrCreate(setup)) => {
            services.allow_new_room(share)?;
            Table::new(*setup)
        }
    };
    services.time.catch_up(table.at().steady);
    Ok(Replica::new(room, services.clone(), table, feed, last_erasure))
}
