//! Renju: small examples, 300 hard positions, and random ones checked against a naive referee.

mod examples;
mod naive;
mod positions;
