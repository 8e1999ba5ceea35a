//! The archive: registers each game, records how it ended, and serves the records.

mod archiver;
mod challenges;
mod deleting;
mod export;
mod hosting;
mod player_rooms;
mod records;
mod registrar;
mod response;
mod schedule;
mod slow_games;
mod webhook;

pub(crate) use self::export::{Export, FileType, SgfEvent, black_and_white_names};
pub(crate) use self::hosting::DEFAULT_START_WITHIN_MS;
pub(crate) use self::player_rooms::ROOMS_PER_PAGE;
pub(crate) use self::registrar::Registrar;
pub(crate) use self::webhook::Webhook;
