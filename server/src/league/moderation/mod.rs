//! Moderation: bans, erasing players, and removing erased players' text from the store.

mod bans;
mod erasures;
mod scrubber;
