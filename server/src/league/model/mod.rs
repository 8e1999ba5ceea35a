//! The facts of the ledger, and the rules that turn them into ratings and standings. No I/O.

pub(super) mod facts;
pub(super) mod glicko;
pub(super) mod tournament;

use std::collections::HashMap;

use inarow_protocol::PlayerId;

/// The player and the name behind each alias that has not been erased.
pub(super) type People = HashMap<String, (PlayerId, String)>;
