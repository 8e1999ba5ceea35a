//! The types of the ledger's entries (facts), and the keys that they are stored under.
//!
//! Facts are a stored format, so they do not reuse the HTTP types: a change to a route, or stricter
//! validation of requests, must not make old facts unreadable.

use inarow_protocol::{
    BotLevel, GameId, PlayerId, RoomCode, Rules, Seq, Timestamp, TournamentId, UndoRule,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::tournament::{Action, TournamentSpec};
use crate::store::ledger::{ENDING_PREFIX, FactNumber, RECORD_PREFIX, StoredFact};
use crate::table::{ChallengeSeats, Outcome, default_name};

/// The prefix of the ledger keys under which bans and unbans are stored.
pub(crate) const BAN: &str = "ban";
/// The prefix of the ledger keys under which erasures of players' data are stored.
pub(crate) const ERASED: &str = "erased";
/// The cut-off time of a permanent erasure of a player's data: later than any real time.
pub(crate) const FOREVER: Timestamp = Timestamp(i64::MAX as u64);

/// An entry in the ledger, the ordered list that stores the data that outlives a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Fact {
    /// A player's id and one of their names. Stored games refer to a player only by the key of such an entry,
    /// so erasing a player's data does not rewrite any game.
    Alias {
        player: PlayerId,
        name: String,
        /// When the player gave the name. Erasing the player's data after that time also erases this name.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
        /// Whether a tournament gave the player this name, which then does not become their public name.
        #[serde(rename = "assigned", default, skip_serializing_if = "std::ops::Not::not")]
        is_assigned: bool,
    },
    /// Makes the name that is stored under the key `alias` its player's public name.
    Named {
        alias: String,
    },
    /// The player whose id hash is `digest` has blocked the player who is stored under the key `alias`.
    Blocked {
        digest: String,
        alias: String,
    },
    /// The player whose id hash is `digest` no longer blocks the player whose id hash is `other`.
    Unblocked {
        digest: String,
        other: String,
    },
    /// A room is about to be created with a challenge, unless that is blocked or its sender has too many.
    Challenged {
        challenge: Challenge,
    },
    /// Only these seats are left in the room's challenge. Such entries have the same effect in any order.
    Answered {
        room: RoomCode,
        seats: ChallengeSeats,
    },
    /// A game is about to start.
    Registered(Registration),
    /// A slow game is about to end. A server that starts reads the logs of only such slow games.
    Ending {
        id: GameId,
    },
    /// A game has ended. `Recorded` and `Void` use the same ledger key, so a game can have only one of them.
    Recorded(Record),
    /// The webhook has been sent this game's record, and so every earlier one.
    Delivered {
        id: GameId,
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
    /// Erases the data of the player whose id hash is `digest`: their names, and the seats they took until `at`.
    Erased {
        /// The ledger keys of the erased names. Set only by release 0.2.0, which deleted the names at once.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        aliases: Vec<String>,
        digest: String,
        at: Timestamp,
        /// Whether seats taken after `at` are erased too. True for a guest, whose id can never be used again.
        #[serde(rename = "for_good", default, skip_serializing_if = "std::ops::Not::not")]
        is_permanent: bool,
    },
    /// Removes the records of an erased player's one-player games. Feed cursors that point at them stay valid.
    Purged {
        alias: String,
        /// The position of the player's erasure in the ledger. Reveals whether `inarow migrate` renumbered it.
        erasure: FactNumber,
        records: Vec<FeedCursor>,
    },
    /// Marks the erasures with these ledger keys as complete: the players' text is gone from the store's files.
    Scrubbed {
        erasures: Vec<String>,
    },
    /// The API key's holder has deleted this room.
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
    /// The key with which the server identifies itself to push services.
    Vapid {
        private_key: PrivateKey,
    },
    /// From time `at`, a browser gets the push messages of the player whose id hash is `digest`.
    Subscribed {
        digest: String,
        at: Timestamp,
        subscription: PushSubscription,
    },
    /// Ends the push subscriptions with these ledger keys.
    Unsubscribed {
        keys: Vec<String>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Registration {
    pub(crate) game: Game,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) game: Game,
    pub(crate) outcome: Outcome,
    /// A random value included in the record's feed cursor, so that a record that is written again after
    /// restoring a backup gets a different cursor. Empty in records from release 0.2.0.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) nonce: String,
}

/// A private key of P-256, as a PKCS #8 document.
#[derive(Clone, derive_more::Debug, Serialize, Deserialize)]
pub(crate) struct PrivateKey(
    #[debug(skip)]
    #[serde(with = "hex")]
    pub(crate) Vec<u8>,
);

/// Where and how to send push messages to one browser.
#[derive(Clone, derive_more::Debug, Serialize, Deserialize)]
pub(crate) struct PushSubscription {
    #[debug(skip)]
    pub(crate) endpoint: String,
    #[debug(skip)]
    pub(crate) keys: BrowserKeys,
    /// The https address of the site at which the browser subscribed.
    pub(crate) site: String,
}

/// A browser's public key and authentication secret, with which its push messages are encrypted.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct BrowserKeys {
    #[serde(with = "hex")]
    pub(crate) p256dh: Vec<u8>,
    #[serde(with = "hex")]
    pub(crate) auth: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ban {
    Player(String),
    Address(String),
}

/// A game's position in the feed of ended games, which the API key's holder reads page by page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FeedCursor {
    #[serde(rename = "position")]
    pub(crate) number: FactNumber,
    pub(crate) id: GameId,
    pub(crate) nonce: String,
}

/// The error for a ledger entry of a type that this release does not know. Skipping it could corrupt ratings.
#[derive(Debug, thiserror::Error)]
#[error("fact {0} of the ledger is from a newer release of inarow; upgrade this server")]
pub(crate) struct NewerFact(FactNumber);

/// A challenge as it was sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Challenge {
    pub(crate) room: RoomCode,
    pub(crate) at: Timestamp,
    pub(crate) rules: Rules,
    /// The ledger keys under which the players' ids and names are stored, in seat order. The sender is first.
    pub(crate) aliases: Vec<String>,
}

/// A game as it was registered, just before its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) id: GameId,
    pub(crate) room: RoomCode,
    /// The number of the room's last event before the game. The `started` event must directly follow that event.
    pub(crate) after: Seq,
    pub(crate) at: Timestamp,
    pub(crate) rules: Rules,
    /// The players, in seat order.
    pub(crate) players: Vec<Participant>,
    pub(crate) public: bool,
    pub(crate) tag: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<TournamentId>,
    /// In a rated game, each player's id hash, or `None` for an already erased player. Ratings are keyed by
    /// these hashes, so rebuilding the index gives the same ratings even after a player's names are deleted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) digests: Vec<Option<String>>,
    /// If an undo reopened an ended game and so created this game, the id of the ended game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replaces: Option<GameId>,
    /// Whether the host (the API key's holder) opened the room. `None` in entries from release 0.2.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hosted: Option<bool>,
    /// Set in a rated game. Release 0.2.0 stored none, and its games keep the ratings that they gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rating_context: Option<RatingContext>,
}

/// What the limits on rated games need to know about a game, and cannot look up once a player is erased.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RatingContext {
    /// Whether the game has two seats, and a guest in each.
    pub(crate) between_guests: bool,
    /// Whether matchmaking opened the game's room.
    pub(crate) matched: bool,
}

/// A player in a stored game: an identified player, an anonymous person or a bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Participant {
    /// A player with an id. Holds the key of the ledger entry that stores that id and the player's name.
    Alias(String),
    /// The display name of an anonymous person, who presented no credential.
    Name(String),
    Bot {
        name: String,
        level: BotLevel,
    },
}

impl Participant {
    pub(crate) fn alias(&self) -> Option<&str> {
        match self {
            Self::Alias(alias) => Some(alias),
            _ => None,
        }
    }
}

impl Game {
    /// Yields the ledger keys under which the players' ids and names are stored.
    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        self.players.iter().filter_map(Participant::alias)
    }

    /// Whether release 0.2.0 stored this game.
    pub(crate) fn is_from_0_2_0(&self) -> bool {
        self.hosted.is_none()
    }

    /// Whether strangers may see this game in its players' lists.
    pub(crate) fn is_public(&self) -> bool {
        self.public || self.rules.rated() || self.tournament.is_some()
    }

    /// Whether this is a rated game in a room that matchmaking opened.
    pub(crate) fn is_rated_match(&self) -> bool {
        self.rating_context.is_some_and(|context| context.matched)
    }

    /// In a rated game between two guests, a key that identifies the two, whichever seats they have.
    pub(crate) fn guest_pair(&self) -> Option<String> {
        let [Some(one), Some(other)] = &self.digests[..] else { return None };
        self.rating_context?
            .between_guests
            .then(|| format!("{}.{}", one.min(other), one.max(other)))
    }

    /// Returns the ledger key of the player's name, if this is a one-player game not created with the API key.
    pub(crate) fn solo_player_alias(&self) -> Option<&str> {
        // For old entries, guess whether the API key created the room: it has earlier events and no undo.
        let may_be_hosted = self.rules.undo() == UndoRule::Off && self.after > Seq(0);
        match &self.players[..] {
            [Participant::Alias(alias)] if !self.hosted.unwrap_or(may_be_hosted) => Some(alias),
            _ => None,
        }
    }
}

/// Returns the ledger key under which a game is registered before it starts.
pub(crate) fn game_key(id: GameId) -> String {
    format!("game.{id}")
}

pub(crate) fn ending_key(id: GameId) -> String {
    format!("{ENDING_PREFIX}{id}")
}

/// Returns the ledger key under which an ended game's result is stored.
pub(crate) fn record_key(id: GameId) -> String {
    format!("{RECORD_PREFIX}{id}")
}

/// Parses the game id from the ledger key of a game's record. Returns `None` for other keys.
pub(crate) fn game_of_record(key: &str) -> Option<GameId> {
    key.strip_prefix(RECORD_PREFIX)?.parse().ok()
}

/// Parses the arguments of [`round_key`] from a round's ledger key. Returns `None` for other keys.
pub(crate) fn round_of(key: &str) -> Option<(TournamentId, usize, u32)> {
    let mut parts = key.strip_prefix("round.")?.split('.');
    let (id, index) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some((id, index, parts.next().unwrap_or("0").parse().ok()?))
}

/// Returns a round's ledger key. If several nodes pair the round, they use this same key, so only one succeeds.
/// The key has the tournament's revision, so that a round whose pairing was discarded can be paired again.
pub(crate) fn round_key(id: TournamentId, index: usize, revision: u32) -> String {
    match revision {
        0 => format!("round.{id}.{index}"),
        _ => format!("round.{id}.{index}.{revision}"),
    }
}

/// Hashes a player's id. The hash replaces the id in data that must remain after the player is erased.
pub(crate) fn digest(player: &PlayerId) -> String {
    hex::encode(&Sha256::digest(player.as_str())[..16])
}

/// The name to show for a player who has none, outside a room.
pub(crate) fn default_name_of(player: &PlayerId) -> String {
    default_name(&digest(player)[..4])
}

/// Returns a random ledger key, for an entry that does not need protection against being written twice.
pub(crate) fn random_key(kind: &str) -> String {
    format!("{kind}.{}", hex::encode(rand::random::<[u8; 12]>()))
}

impl Fact {
    /// For an `Erased` entry, returns the cut-off time: the player's seats and names up to then are erased.
    pub(crate) fn erased_until(&self) -> Timestamp {
        match self {
            Self::Erased { at, is_permanent: false, .. } => *at,
            _ => FOREVER,
        }
    }

    /// Parses a stored ledger entry. Returns `Ok(None)` if the entry is damaged.
    pub(crate) fn parse(stored: &StoredFact) -> Result<Option<Self>, NewerFact> {
        let body = &stored.body;
        // To find the tag, serde copies a whole fact into a tree. Spare the two kinds that fill a ledger that cost.
        let parsed = if body.starts_with(br#"{"type":"recorded""#) {
            serde_json::from_slice(body).map(Self::Recorded)
        } else if body.starts_with(br#"{"type":"registered""#) {
            serde_json::from_slice(body).map(Self::Registered)
        } else {
            serde_json::from_slice(body)
        };
        match parsed {
            Ok(fact) => Ok(Some(fact)),
            // The store's checksum matched, so an unknown variant comes from a newer release, not from damage.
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

    /// Gives each kind of ledger entry a number, so that a test can check that every kind has a sample.
    fn number_of(fact: &Fact) -> usize {
        match fact {
            Fact::Tournament { action, .. } => match action {
                Action::Enter { .. } => 0,
                Action::Withdraw { .. } => 1,
                Action::Start { .. } => 2,
                Action::Pair { .. } => 3,
                Action::End => 4,
                Action::TakeDown => 5,
                Action::Rename { .. } => 18,
                Action::Change(_) => 19,
                Action::Correct { .. } => 20,
            },
            Fact::Alias { .. } => 6,
            Fact::Named { .. } => 21,
            Fact::Blocked { .. } => 22,
            Fact::Unblocked { .. } => 23,
            Fact::Challenged { .. } => 24,
            Fact::Answered { .. } => 25,
            Fact::Ending { .. } => 26,
            Fact::Registered(_) => 7,
            Fact::Recorded(_) => 8,
            Fact::Void { .. } => 9,
            Fact::Hosted { .. } => 10,
            Fact::Banned { .. } => 11,
            Fact::Unbanned { .. } => 12,
            Fact::Erased { .. } => 13,
            Fact::Closed { .. } => 14,
            Fact::Organised { .. } => 15,
            Fact::Purged { .. } => 16,
            Fact::Scrubbed { .. } => 17,
            Fact::Vapid { .. } => 29,
            Fact::Delivered { .. } => 30,
            Fact::Subscribed { .. } => 27,
            Fact::Unsubscribed { .. } => 28,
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
    fn every_kind_of_ledger_entry_has_a_sample_that_round_trips() {
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
        let facts = ["0.2.0", "0.3.0"].map(|release| facts_in(&released.join(release)));
        let kinds = facts.into_iter().flatten().map(|stored| {
            let fact = Fact::deserialize(&stored).unwrap();
            // Rules with a clock now serialise `wait_for_all`, which release 0.2.0 omitted, so ignore that field.
            let text = |fact: Value| fact.to_string().replace(r#""wait_for_all":false,"#, "");
            assert_eq!(text(json!(fact)), text(stored));
            number_of(&fact)
        });
        assert_eq!(BTreeSet::from_iter(kinds), BTreeSet::from_iter(0..=30));
    }

    #[test]
    fn parsing_distinguishes_unknown_entry_types_from_damaged_entries() {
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
