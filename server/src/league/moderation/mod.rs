//! What can be done about people: banning them, erasing them, and clearing the store of the erased.

mod bans;
mod erasures;
mod scrubber;

pub(crate) use self::bans::Bans;
pub(crate) use self::erasures::Erasures;
pub(crate) use self::scrubber::Scrubber;
