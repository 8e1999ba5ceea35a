//! The facts of the ledger, and the rules that turn them into ratings and standings. No I/O.

pub(super) mod facts;
pub(super) mod glicko;
pub(super) mod tournament;

use std::collections::HashMap;

use inarow_protocol::PlayerId;

/// Maps alias keys to each one's player and name. Erased aliases are missing.
pub(super) type PeopleByAlias = HashMap<String, (PlayerId, String)>;
