//! The facts in the ledger, and their keys. This is a stored format, so its types are its own: a
//! change to a route, or a stricter rule for requests, must leave old facts readable.

use bytes::Bytes;
use inarow_protocol::{
    BotLevel, GameId, PlayerId, RoomCode, Rules, Seq, Timestamp, TournamentId, UndoRule,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::tournament::{Charter, Step};
use crate::store::ledger::{Filed, Position};
use crate::table::Outcome;

/// The first parts of the keys of bans and their liftings, and of erasures.
pub(crate) const BAN: &str = "ban";
pub(crate) const ERASED: &str = "erased";
/// A time that is after every seat and every alias.
pub(crate) const FOR_GOOD: Timestamp = Timestamp(i64::MAX as u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Fact {
    /// A player under one of their names. Games name their players only by such facts' keys, so
    /// erasing these leaves the games and their order whole.
    Alias {
        player: PlayerId,
        name: String,
        /// When they gave the name. If they have been erased since, the alias is erased too.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
    /// A game is about to start.
    Registered {
        game: Game,
    },
    /// It has ended. This has the same key as `Void`, so a game gets only one of the two.
    Recorded {
        game: Game,
        outcome: Outcome,
        /// Random, and part of the feed's cursor. A record that is written again after a restore thus
        /// has another cursor, even with the same id at the same position. Release 0.2.0 wrote none.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        nonce: String,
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
    /// The player with this digest is erased: their aliases, and every seat that they took until `at`.
    Erased {
        /// Release 0.2.0 listed the aliases, and removed them at once.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        aliases: Vec<String>,
        digest: String,
        at: Timestamp,
        /// Whether they can never come back, so that later seats are erased too.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        for_good: bool,
    },
    /// These records of an erased player's games alone leave the archive. Their cursors stay good.
    Purged {
        alias: String,
        /// Where the erasure is. `inarow migrate` changes positions, which ends every cursor.
        erasure: Position,
        records: Vec<Cursor>,
    },
    /// Nothing of the erasures with these keys is left in the store's files.
    Scrubbed {
        erasures: Vec<String>,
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ban {
    Player(String),
    Address(String),
}

/// A record's place in the feed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cursor {
    pub(crate) position: Position,
    pub(crate) id: GameId,
    pub(crate) nonce: String,
}

/// A sound fact that this release does not know. Skipping it could give wrong ratings and standings.
#[derive(Debug, thiserror::Error)]
#[error("fact {0} of the ledger is from a newer release of inarow; upgrade this server")]
pub(crate) struct NewerFact(Position);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) id: GameId,
    pub(crate) room: RoomCode,
    /// The append that starts the game is conditional on this being the room's last event.
    pub(crate) after: Seq,
    pub(crate) at: Timestamp,
    pub(crate) rules: Rules,
    /// In seat order.
    pub(crate) players: Vec<Entrant>,
    pub(crate) public: bool,
    pub(crate) tag: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<TournamentId>,
    /// In a rated game, the digest of each seat's player, unless they were erased before it. Ratings go by
    /// these, so that a fold gives the same ones after an alias has gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) digests: Vec<Option<String>>,
    /// The ended game that an undo reopened as this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replaces: Option<GameId>,
    /// Whether the host opened its room. Release 0.2.0 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hosted: Option<bool>,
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
    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        self.players.iter().filter_map(|entrant| match entrant {
            Entrant::Alias(alias) => Some(alias.as_str()),
            _ => None,
        })
    }

    /// Whether anyone may see it in its players' lists.
    pub(crate) fn is_public(&self) -> bool {
        self.public || self.rules.rated() || self.tournament.is_some()
    }

    /// The alias of its only player, if the game is nobody else's, not even the host's.
    pub(crate) fn sole_owner(&self) -> Option<&str> {
        // A hosted room allows no undo, and has events before its game is registered.
        let may_be_hosted = self.rules.undo() == UndoRule::Off && self.after > Seq(0);
        match &self.players[..] {
            [Entrant::Alias(alias)] if !self.hosted.unwrap_or(may_be_hosted) => Some(alias),
            _ => None,
        }
    }
}

pub(crate) fn game_key(id: GameId) -> String {
    format!("game.{id}")
}

pub(crate) fn record_key(id: GameId) -> String {
    format!("record.{id}")
}

/// The game whose record has this key.
pub(crate) fn game_of_record(key: &str) -> Option<GameId> {
    key.strip_prefix("record.")?.parse().ok()
}

/// The tournament and the index of the round that has this key.
pub(crate) fn round_of(key: &str) -> Option<(TournamentId, usize)> {
    let (id, index) = key.strip_prefix("round.")?.split_once('.')?;
    id.parse().ok().zip(index.parse().ok())
}

/// Nodes that each pair a round store only one of their pairings.
pub(crate) fn round_key(id: TournamentId, index: usize) -> String {
    format!("round.{id}.{index}")
}

pub(crate) fn digest(player: &PlayerId) -> String {
    hex::encode(&Sha256::digest(player.as_str())[..16])
}

/// The key of a fact that no other can contest.
pub(crate) fn fresh_key(kind: &str) -> String {
    format!("{kind}.{}", hex::encode(rand::random::<[u8; 12]>()))
}

impl Fact {
    /// For an erasure, the last time at which a seat or an alias of its player is erased.
    pub(crate) fn erases_until(&self) -> Timestamp {
        match self {
            Self::Erased { at, for_good: false, .. } => *at,
            _ => FOR_GOOD,
        }
    }

    pub(crate) fn write(&self) -> Bytes {
        serde_json::to_vec(self).expect("a fact is valid JSON").into()
    }

    /// `None` if the fact is damaged.
    pub(crate) fn read(filed: &Filed) -> Result<Option<Self>, NewerFact> {
        match serde_json::from_slice(&filed.body) {
            Ok(fact) => Ok(Some(fact)),
            // The store's checksum has passed, so a word that is not known was written as it stands.
            Err(error) if error.to_string().starts_with("unknown variant") => {
                Err(NewerFact(filed.position))
            }
            Err(_) => Ok(None),
        }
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
            Fact::Purged { .. } => 16,
            Fact::Scrubbed { .. } => 17,
        }
    }

    fn facts_in(sample: &Path) -> Vec<Value> {
        let copy = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&copy, std::fs::read(sample.join("sqlite.db")).unwrap()).unwrap();
        let db = rusqlite::Connection::open(&copy).unwrap();
        let mut bodies = db.prepare("SELECT body FROM ledger").unwrap();
        let bodies = bodies.query_map([], |row| row.get::<_, String>(0)).unwrap();
        bodies.map(|body| serde_json::from_str(&body.unwrap()).unwrap()).collect()
    }

    #[test]
    fn the_samples_have_every_kind_of_fact_and_each_is_read_whole() {
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
        let id = "0".repeat(24);
        let unreleased = [
            json!({"type": "purged", "alias": "alias.a", "erasure": 9,
                "records": [{"position": 3, "id": id, "nonce": "0a"}]}),
            json!({"type": "scrubbed", "erasures": ["erased.a"]}),
        ];
        let kinds = facts_in(&released.join("0.2.0")).into_iter().chain(unreleased).map(|stored| {
            let fact = Fact::deserialize(&stored).unwrap();
            // Timed rules now spell out what release 0.2.0 left out.
            let written = json!(fact).to_string().replace(r#""wait_for_all":false,"#, "");
            assert_eq!(written, stored.to_string());
            number_of(&fact)
        });
        assert_eq!(BTreeSet::from_iter(kinds), BTreeSet::from_iter(0..=17));
    }

    #[test]
    fn a_fact_of_an_unknown_type_is_told_from_a_damaged_one() {
        let read = |body: String| {
            let filed = Filed { position: 1, key: "a.b".into(), body: body.into() };
            Fact::read(&filed).map(|fact| fact.is_some()).ok()
        };
        let step =
            |kind| json!({"type": "tournament", "id": "0".repeat(24), "step": {"type": kind}});
        assert_eq!(read(step("end").to_string()), Some(true));
        assert_eq!(read(step("pause").to_string()), None);
        assert_eq!(read(json!({"type": "medal"}).to_string()), None);
        assert_eq!(read(json!({"type": "void"}).to_string()), Some(false));
        assert_eq!(read(r#"{"type": "vo"#.into()), Some(false));
    }
}
