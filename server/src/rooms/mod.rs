//! The rooms that are in memory: finding one, matching players into one, and the task that runs each.

mod actor;
mod archive;
mod budget;
mod capacity;
pub(crate) mod history;
pub(crate) mod lobby;
mod mail;
pub(crate) mod matching;
pub(crate) mod registry;
mod replay;
pub(crate) mod reports;
mod services;
mod snapshot;

pub(crate) use self::actor::Open;
pub(crate) use self::archive::Archive;
pub(crate) use self::mail::{Asker, Bounce, Done, Join, Mail, Mailbox};
pub(crate) use self::replay::{SEARCH_BYTES, Salvage, no_such_room, rerun, salvage};
pub(crate) use self::services::{Backend, Services};
pub(crate) use self::snapshot::Snapshot;
