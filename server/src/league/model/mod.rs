//! The ledger's entries (facts), and the rules that turn them into ratings and standings. No I/O.

pub(super) mod facts;
pub(super) mod glicko;
pub(super) mod tournament;

use std::collections::HashMap;

use inarow_protocol::PlayerId;

/// Maps the ledger key of an alias (a stored name) to the player's id and name. Erased players are missing.
pub(super) type PeopleByAlias = HashMap<String, (PlayerId, String)>;
