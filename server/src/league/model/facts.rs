//! The facts in the ledger, and their keys.
//!
//! Facts are a stored format, so they do not reuse the HTTP types: a change to a route, or stricter
//! validation of requests, must not make old facts unreadable.

use inarow_protocol::{
    BotLevel, GameId, PlayerId, RoomCode, Rules, Seq, Timestamp, TournamentId, UndoRule,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::tournament::{Action, TournamentSpec};
use crate::store::ledger::{FactNumber, StoredFact};
use crate::table::Outcome;

/// The key prefix of bans and unbans.
pub(crate) const BAN: &str = "ban";
/// The key prefix of erasures.
pub(crate) const ERASED: &str = "erased";
/// The end time of a permanent erasure.
pub(crate) const FOREVER: Timestamp = Timestamp(i64::MAX as u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Fact {
    /// A player's id with one of their names. Games refer to players only by these facts' keys, so
    /// erasing a player does not rewrite any game.
    Alias {
        player: PlayerId,
        name: String,
        /// When the player gave the name. Any erasure after that time covers this alias.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
    /// A game is about to start.
    Registered {
        game: Game,
    },
    /// A game has ended. `Recorded` and `Void` share a key, so a game gets only one of the two.
    Recorded {
        game: Game,
        outcome: Outcome,
        /// A random part of the feed cursor, so that a record which is written again after a restore
        /// gets a new cursor. Empty in records from release 0.2.0.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        nonce: String,
    },
    /// A registered game never started.
    Void {
        id: GameId,
    },
    /// The room and game created for an `Idempotency-Key`, and a hash of the request.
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
    /// Erases the player with this id hash: their aliases, and every seat that they took until `at`.
    Erased {
        /// Only release 0.2.0 listed the aliases here. It deleted them immediately.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        aliases: Vec<String>,
        digest: String,
        at: Timestamp,
        /// Whether seats taken after `at` are erased too. True for a guest, who cannot come back.
        #[serde(rename = "for_good", default, skip_serializing_if = "std::ops::Not::not")]
        is_permanent: bool,
    },
    /// Removes the records of games that an erased player played alone. Their feed cursors stay valid.
    Purged {
        alias: String,
        /// The erasure's fact number, which shows whether `inarow migrate` has renumbered the facts.
        erasure: FactNumber,
        records: Vec<FeedCursor>,
    },
    /// The erasures with these keys are complete: none of their text is left in the store's files.
    Scrubbed {
        erasures: Vec<String>,
    },
    /// The host has deleted this room.
    Closed {
        room: RoomCode,
    },
    /// Creates a tournament, unless its organiser has too many unfinished ones.
    Organised {
        #[serde(rename = "charter")]
        spec: TournamentSpec,
    },
    /// Applies an action to a tournament, if the action is still valid at this point in the ledger.
    Tournament {
        id: TournamentId,
        #[serde(rename = "step")]
        action: Action,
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
pub(crate) struct FeedCursor {
    #[serde(rename = "position")]
    pub(crate) number: FactNumber,
    pub(crate) id: GameId,
    pub(crate) nonce: String,
}

/// An undamaged fact of a type that this release does not know. Skipping it could give wrong ratings.
#[derive(Debug, thiserror::Error)]
#[error("fact {0} of the ledger is from a newer release of inarow; upgrade this server")]
pub(crate) struct NewerFact(FactNumber);

/// A game as it was registered, just before its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) id: GameId,
    pub(crate) room: RoomCode,
    /// The room's last event before the start. The game can start only directly after this event.
    pub(crate) after: Seq,
    pub(crate) at: Timestamp,
    pub(crate) rules: Rules,
    /// The players, in seat order.
    pub(crate) players: Vec<Participant>,
    pub(crate) public: bool,
    pub(crate) tag: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<TournamentId>,
    /// In a rated game, each player's id hash, or `None` for one who was already erased. Ratings are
    /// keyed by these, so rebuilding the index gives the same ratings after an alias is deleted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) digests: Vec<Option<String>>,
    /// The ended game that an undo reopened as this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replaces: Option<GameId>,
    /// Whether the host opened the room. Missing in facts from release 0.2.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hosted: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Participant {
    /// The key of a [`Fact::Alias`].
    Alias(String),
    /// A person who showed no credential.
    Name(String),
    Bot {
        name: String,
        level: BotLevel,
    },
}

impl Game {
    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        self.players.iter().filter_map(|entrant| match entrant {
            Participant::Alias(alias) => Some(alias.as_str()),
            _ => None,
        })
    }

    /// Whether strangers may see this game in its players' lists.
    pub(crate) fn is_public(&self) -> bool {
        self.public || self.rules.rated() || self.tournament.is_some()
    }

    /// The player's alias, if this is a one-player game that the host did not open.
    pub(crate) fn solo_player_alias(&self) -> Option<&str> {
        // For old facts that lack `hosted`: a hosted room has no undo, and has events before its game.
        let may_be_hosted = self.rules.undo() == UndoRule::Off && self.after > Seq(0);
        match &self.players[..] {
            [Participant::Alias(alias)] if !self.hosted.unwrap_or(may_be_hosted) => Some(alias),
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

/// A round has one key, so if several nodes pair it, only one pairing is stored.
pub(crate) fn round_key(id: TournamentId, index: usize) -> String {
    format!("round.{id}.{index}")
}

/// A hash of the player's id, which stands in for the id wherever it must survive erasure.
pub(crate) fn digest(player: &PlayerId) -> String {
    hex::encode(&Sha256::digest(player.as_str())[..16])
}

/// A unique key, for a fact that needs no agreement between nodes.
pub(crate) fn random_key(kind: &str) -> String {
    format!("{kind}.{}", hex::encode(rand::random::<[u8; 12]>()))
}

impl Fact {
    /// For an erasure: seats and aliases up to this time are erased.
    pub(crate) fn erased_until(&self) -> Timestamp {
        match self {
            Self::Erased { at, is_permanent: false, .. } => *at,
            _ => FOREVER,
        }
    }

    /// `None` if the fact is damaged.
    pub(crate) fn parse(stored: &StoredFact) -> Result<Option<Self>, NewerFact> {
        match serde_json::from_slice(&stored.body) {
            Ok(fact) => Ok(Some(fact)),
            // The store's checksum matched, so an unknown variant is not the result of damage.
            Err(error) if error.to_string().starts_with("unknown variant") => {
                Err(NewerFact(stored.number))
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
            Fact::Tournament { action, .. } => match action {
                Action::Enter { .. } => 0,
                Action::Withdraw { .. } => 1,
                Action::Start { .. } => 2,
                Action::Pair { .. } => 3,
                Action::End => 4,
                Action::TakeDown => 5,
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
            let stored = StoredFact { number: 1, key: "a.b".into(), body: body.into() };
            Fact::parse(&stored).map(|fact| fact.is_some()).ok()
        };
        let action =
            |kind| json!({"type": "tournament", "id": "0".repeat(24), "step": {"type": kind}});
        assert_eq!(read(action("end").to_string()), Some(true));
        assert_eq!(read(action("pause").to_string()), None);
        assert_eq!(read(json!({"type": "medal"}).to_string()), None);
        assert_eq!(read(json!({"type": "void"}).to_string()), Some(false));
        assert_eq!(read(r#"{"type": "vo"#.into()), Some(false));
    }
}
