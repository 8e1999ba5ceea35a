//! The archive: seeing each game from its registration to its record, and reading the records.

mod checker;
mod export;
mod hosting;
mod records;
mod registrar;
mod schedule;
mod shown;

pub(crate) use self::checker::Checker;
pub(crate) use self::export::{Export, gomocup_rule};
pub(crate) use self::hosting::{DEFAULT_START_WITHIN_MS, HostedRooms};
pub(crate) use self::records::{FeedQuery, Records};
pub(crate) use self::registrar::{Alias, Registrar};
