//! What an operator can set: flags and limits.

pub(crate) mod config;
pub(crate) mod https;
pub(crate) mod jwt;
pub(crate) mod keys;
pub(crate) mod limits;
pub(crate) mod networks;
pub(crate) mod webhook;
