//! Every check can fail: the real binary plays against a small server that tells one lie.

mod competition;
mod duel;
mod faults;
mod games;
mod harness;
mod http;
mod mock;
mod results;
mod scenarios;
mod traffic;
