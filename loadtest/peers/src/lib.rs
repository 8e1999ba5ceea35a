//! The minimal WebSocket code that the relay and the driver share.
//!
//! A full library would add CPU time beyond the system calls, and distort the comparison.
//! This code is only for benchmarks on loopback, and trusts the other end.

pub mod frame;
pub mod socket;
