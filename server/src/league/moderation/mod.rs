//! Moderation: bans, erasing players, and removing erased players' text from the store.

mod bans;
mod erasures;
mod scrubber;

pub(crate) use self::bans::Bans;
pub(crate) use self::erasures::Erasures;
pub(crate) use self::scrubber::Scrubber;
