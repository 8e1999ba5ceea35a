//! Lets a Gomocup engine play as an ordinary client of an inarow server. This crate is the code behind
//! `inarow bridge`, and its interface may change in any release.
//!
//! `process` runs the engine's program, and `engine` speaks the Gomocup protocol to it. `play` waits for
//! each turn in a room, asks the engine for a move, and sends that move to the server.

mod engine;
mod play;
mod player;
mod process;
mod turn;

pub use crate::player::Player;
pub use crate::process::Program;
