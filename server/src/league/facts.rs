//! The facts in the ledger, and their keys. This is a stored format.

use bytes::Bytes;
use inarow_protocol::http::Ban;
use inarow_protocol::{BotLevel, GameId, PlayerId, RoomCode, Rules, Seq, Timestamp, TournamentId};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::tournament::{Charter, Step};
use crate::store::ledger::Filed;
use crate::table::Outcome;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Fact {
    /// A player under one of their names. Games name their players only by such facts' keys, so
    /// erasing these leaves the games and their order whole.
    Alias {
        player: PlayerId,
        name: String,
    },
    /// A game is about to start.
    Registered {
        game: Game,
    },
    /// It has ended. This has the same key as `Void`, so a game gets only one of the two.
    Recorded {
        game: Game,
        outcome: Outcome,
    },
    /// It never started after all.
    Void {
        id: GameId,
    },
    /// What the host was answered for an `Idempotency-Key`, and a digest of what it asked.
    Hosted {
        request: String,
        room: RoomCode,
        id: GameId,
    },
    Banned {
        ban: Ban,
    },
    Unbanned {
        ban: Ban,
    },
    /// These aliases are to be erased. The digest of their player's id stays, so that a seat which was
    /// taken before `at` cannot bring them back.
    Erased {
        aliases: Vec<String>,
        digest: String,
        at: Timestamp,
    },
    /// The host has deleted this room.
    Closed {
        room: RoomCode,
    },
    /// A tournament is created, unless its organiser has too many.
    Organised {
        charter: Charter,
    },
    /// A tournament takes this step, if it can when the fact's turn comes.
    Tournament {
        id: TournamentId,
        step: Step,
    },
    /// A fact of a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(super) id: GameId,
    pub(super) room: RoomCode,
    /// The append that starts the game is conditional on this being the room's last event.
    pub(super) after: Seq,
    pub(super) at: Timestamp,
    pub(super) rules: Rules,
    /// In seat order.
    pub(super) players: Vec<Entrant>,
    pub(super) public: bool,
    pub(super) tag: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tournament: Option<TournamentId>,
    /// In a rated game, the digest of each seat's player, unless they were erased before it. Ratings go by
    /// these, so that a fold gives the same ones after an alias has gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) digests: Vec<Option<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entrant {
    Alias(String),
    /// Someone who has not said who they are.
    Name(String),
    Bot {
        name: String,
        level: BotLevel,
    },
}

impl Game {
    pub(super) fn aliases(&self) -> impl Iterator<Item = &str> {
        self.players.iter().filter_map(|entrant| match entrant {
            Entrant::Alias(alias) => Some(alias.as_str()),
            _ => None,
        })
    }
}

pub(super) fn game_key(id: GameId) -> String {
    format!("game.{id}")
}

pub(super) fn record_key(id: GameId) -> String {
    format!("record.{id}")
}

/// Nodes that each pair a round store only one of their pairings.
pub(super) fn round_key(id: TournamentId, index: usize) -> String {
    format!("round.{id}.{index}")
}

pub(super) fn digest(player: &PlayerId) -> String {
    hex::encode(&Sha256::digest(player.as_str())[..16])
}

/// The key of a fact that no other can contest.
pub(super) fn fresh_key(kind: &str) -> String {
    format!("{kind}.{}", hex::encode(rand::random::<[u8; 12]>()))
}

impl Fact {
    pub(super) fn write(&self) -> Bytes {
        serde_json::to_vec(self).expect("a fact is valid JSON").into()
    }

    /// The parser's own error is left out, since it could quote a name.
    pub(super) fn read(filed: &Filed) -> anyhow::Result<Self> {
        let damaged = |_| anyhow::anyhow!("fact {} is damaged", filed.position);
        serde_json::from_slice(&filed.body).map_err(damaged)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use serde_json::{Value, json};

    use super::*;

    /// A new kind of fact does not compile here until it has a number, and then needs a sample.
    fn number_of(fact: &Fact) -> usize {
        match fact {
            Fact::Tournament { step, .. } => match step {
                Step::Enter { .. } => 0,
                Step::Withdraw { .. } => 1,
                Step::Start { .. } => 2,
                Step::Pair { .. } => 3,
                Step::End => 4,
                Step::TakeDown => 5,
            },
            Fact::Alias { .. } => 6,
            Fact::Registered { .. } => 7,
            Fact::Recorded { .. } => 8,
            Fact::Void { .. } => 9,
            Fact::Hosted { .. } => 10,
            Fact::Banned { .. } => 11,
            Fact::Unbanned { .. } => 12,
            Fact::Erased { .. } => 13,
            Fact::Closed { .. } => 14,
            Fact::Organised { .. } => 15,
            Fact::Unknown => panic!("a released fact is no longer known"),
        }
    }

    #[test]
    fn the_released_sample_has_every_kind_of_fact_and_each_is_read_whole() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.2.0/sqlite.db");
        let copy = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&copy, std::fs::read(sample).unwrap()).unwrap();
        let db = rusqlite::Connection::open(&copy).unwrap();
        let mut bodies = db.prepare("SELECT body FROM ledger").unwrap();
        let kinds = bodies.query_map([], |row| row.get::<_, String>(0)).unwrap().map(|body| {
            let stored: Value = serde_json::from_str(&body.unwrap()).unwrap();
            let fact = Fact::deserialize(&stored).unwrap();
            // Timed rules now spell out what the release left out.
            let written = json!(fact).to_string().replace(r#""wait_for_all":false,"#, "");
            assert_eq!(written, stored.to_string());
            number_of(&fact)
        });
        assert_eq!(BTreeSet::from_iter(kinds), BTreeSet::from_iter(0..=15));
    }
}
