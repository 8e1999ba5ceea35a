//! The rooms that are in memory. Start with `actor.rs`, which is each room's task.

// The modules are listed in dependency order: each may import only from those below it.
pub(crate) mod challenge;
pub(crate) mod history;
pub(crate) mod last_status;
pub(crate) mod matching;
pub(crate) mod reports;

pub(crate) mod registry;

mod actor;

mod room;

mod replay;

mod services;

mod mail;

mod archive;
mod budget;
mod capacity;
pub(crate) mod lobby;
mod push_queue;
mod snapshot;

pub(crate) use self::actor::RoomHandle;
pub(crate) use self::archive::Archive;
pub(crate) use self::mail::{Command, Control, Join, MailError, Requester, Responder, Since};
pub(crate) use self::replay::{
    Replayed, SEARCH_BYTES, no_such_room, replay_for_client, replay_until_damage,
};
pub(crate) use self::room::Open;
pub(crate) use self::services::{Backend, Services};
pub(crate) use self::snapshot::Snapshot;
