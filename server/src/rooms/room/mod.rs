//! The data that a room's task owns, and the methods that the loop in `actor.rs` calls on that data.

// The modules are listed in dependency order: each may import only from those below it.
mod batch;
mod lifetime;

mod cluster;

mod effects;

mod joining;

mod environment;

mod state;

mod bots;
mod follower;
mod publisher;

mod audience;

pub(crate) use self::lifetime::Open;
pub(super) use self::state::Room;
