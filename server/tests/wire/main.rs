//! The protocol as a client meets it: the real binary, over real sockets.

mod harness;

mod answers;
mod bots;
mod bridge;
mod clocks;
mod competition;
mod connections;
mod finding;
mod garbage;
mod http;
mod league;
mod leaving;
mod lifecycle;
mod names;
mod page;
mod playing;
mod races;
mod refusals;
mod released;
mod rust_client;
mod seating;
mod shares;
mod storage;
mod table;
