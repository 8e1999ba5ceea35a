//! The archive: registers each game, records how it ended, and serves the records.

mod archiver;
mod export;
mod hosting;
mod records;
mod registrar;
mod response;
mod schedule;

pub(crate) use self::archiver::Archiver;
pub(crate) use self::export::Export;
pub(crate) use self::hosting::{DEFAULT_START_WITHIN_MS, HostedRooms};
pub(crate) use self::records::{FeedQuery, Records};
pub(crate) use self::registrar::{Alias, Registrar};
