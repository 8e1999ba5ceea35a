//! `--domain`: the real binary, with `pebble` as its certificate authority, over loopback.

#[allow(dead_code, unused_imports, reason = "the wire tests use the rest")]
#[path = "../wire/harness/mod.rs"]
mod harness;
mod site;

mod certificates;
mod connections;
