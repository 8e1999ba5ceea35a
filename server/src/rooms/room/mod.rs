//! Everything that a room's task owns, and the steps that `actor.rs` takes with it.

// From the top down: each module uses only those that follow it here.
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
