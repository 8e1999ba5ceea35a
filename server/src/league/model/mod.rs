//! The ledger's entries (facts), and the rules that turn them into ratings and standings. No I/O.

pub(super) mod facts;
pub(super) mod fair_play;
pub(super) mod glicko;
pub(super) mod pools;
pub(super) mod tournament;

use std::collections::HashMap;

use inarow_protocol::PlayerId;

/// Players' ids and names, by the ledger key that each pair is stored under. Omits erased players.
pub(super) type PeopleByAlias = HashMap<String, (PlayerId, String)>;
