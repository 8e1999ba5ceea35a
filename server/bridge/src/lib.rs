//! Lets a Gomocup engine play as an ordinary client of an inarow server. This crate is the code behind
//! `inarow bridge`, and its interface may change in any release.
//!
//! `engine` speaks the Gomocup protocol to a `process`, and knows nothing of servers. `play` waits
//! in a room for each turn, has the engine answer it, and sends the answer.

mod engine;
mod play;
mod player;
mod process;
mod turn;

pub use crate::player::Player;
pub use crate::process::Program;
