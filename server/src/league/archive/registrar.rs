//! Writes games to the ledger as rooms start and end them. Nothing here waits for a client's read.

use std::sync::{Arc, Weak};
use std::time::Duration;

use async_trait::async_trait;
use futures::future::try_join_all;
use inarow_protocol::{LineupEntry, PlayerId, Refusal, RoomCode, Seq, Timestamp};
use tokio_util::task::TaskTracker;

use super::schedule::Schedule;
use crate::base::spans::Span;
use crate::base::time::Time;
use crate::league::index::{Index, MAX_NAMES};
use crate::league::model::facts::{Entrant, Fact, Game, digest, fresh_key, game_key, record_key};
use crate::league::refusals::not_found;
use crate::rooms::Archive;
use crate::table::{Account, Beginning, Outcome};

pub(crate) struct Registrar {
    index: Arc<Index>,
    time: Time,
    pub(super) schedule: Schedule,
    recording: TaskTracker,
    this: Weak<Self>,
}

/// The key of a fact that holds a player under a name.
pub(crate) enum Alias {
    Exact(String),
    /// They have as many names as one may, so this is the last that they used.
    Latest(String),
}

impl Registrar {
    pub(crate) fn new(index: Arc<Index>, time: Time) -> Arc<Self> {
        let (schedule, recording) = (Schedule::new(time.clone()), TaskTracker::new());
        Arc::new_cyclic(|this| Self { index, time, schedule, recording, this: this.clone() })
    }

    /// Waits for the records that are being written.
    pub(crate) async fn close(&self) {
        self.recording.close();
        self.recording.wait().await;
    }

    /// The alias for a `name` that `player` gave at `at`, which is stored if it is new.
    pub(crate) async fn alias(
        &self,
        player: PlayerId,
        name: String,
        at: Timestamp,
    ) -> Result<Alias, Refusal> {
        // Games start even if the index cannot say. The name is then stored once more.
        let (asked, mut known) = (player.clone(), Vec::new());
        if self.index.progress().built_until.is_some() {
            known = self.index.own().peek(move |it| it.aliases(&asked)).await.unwrap_or_default();
        }
        if let Some((alias, _)) = known.iter().find(|(_, known)| *known == name) {
            return Ok(Alias::Exact(alias.clone()));
        }
        if known.len() >= MAX_NAMES {
            return Ok(Alias::Latest(known.swap_remove(0).0));
        }
        let alias = fresh_key("alias");
        self.index.write(&alias, &Fact::Alias { player, name, at: Some(at) }).await?;
        Ok(Alias::Exact(alias))
    }

    /// How the archive is to name one of a game's players, and the digest that their rating goes by.
    async fn entrant(
        &self,
        LineupEntry { name, bot, .. }: LineupEntry,
        account: Account,
    ) -> Result<(Entrant, Option<String>), Refusal> {
        Ok(match (account, bot) {
            (Account::None, Some(level)) => (Entrant::Bot { name, level }, None),
            (Account::None, None) => (Entrant::Name(name), None),
            (Account::Player { player, since }, _) if !self.is_erased(&player, since) => {
                let digest = digest(&player);
                let (Alias::Exact(key) | Alias::Latest(key)) =
                    self.alias(player, name, since).await?;
                (Entrant::Alias(key), Some(digest))
            }
            // An alias that was never stored reads as one that has been erased.
            _ => (Entrant::Alias(fresh_key("alias")), None),
        })
    }

    pub(super) async fn write_record(&self, game: Game, outcome: Outcome) -> Result<(), Refusal> {
        let (key, nonce) = (record_key(game.id), hex::encode(rand::random::<[u8; 4]>()));
        self.index.write(&key, &Fact::Recorded { game, outcome, nonce }).await
    }

    /// A game as the ledger is to hold it.
    async fn describe(&self, room: RoomCode, after: Seq, game: Beginning) -> Result<Game, Refusal> {
        let people = game.players.into_iter().zip(game.accounts);
        let entrants = people.map(|(player, account)| self.entrant(player, account));
        let (players, digests) = try_join_all(entrants).await?.into_iter().unzip();
        Ok(Game {
            id: game.id.expect("only a game with an id is archived"),
            room,
            after,
            at: self.time.now(),
            digests: if game.rules.rated() { digests } else { Vec::new() },
            rules: game.rules,
            players,
            public: game.public,
            tag: game.tag,
            tournament: game.tournament,
            replaces: game.replaces,
            hosted: Some(game.is_hosted),
        })
    }

    async fn record_ending(
        &self,
        room: RoomCode,
        game: Beginning,
        outcome: Outcome,
    ) -> Result<(), Refusal> {
        let key = game_key(game.id.expect("only a game with an id is archived"));
        let game = match self.index.own().fact(&key).await? {
            Some(Fact::Registered { game }) => game,
            _ if self.index.own().is_damaged(&key).await? => {
                self.describe(room, Seq(0), game).await?
            }
            _ => return Err(not_found("registered game")),
        };
        self.write_record(game, outcome).await
    }
}

#[async_trait]
impl Archive for Registrar {
    async fn register(&self, room: RoomCode, after: Seq, game: &Beginning) -> Result<(), Refusal> {
        let id = game.id.expect("only a game with an id is archived");
        // A hosted game is registered when its room is opened.
        let is_open = self.index.own().peek(move |tables| Ok(tables.registered(id)?.is_some()));
        if game.is_hosted && is_open.await.unwrap_or(false) {
            return Ok(());
        }
        let mut key = game_key(id);
        // A round waits until all its games are registered, and a damaged fact keeps its key.
        if game.tournament.is_some() && self.index.own().is_damaged(&key).await? {
            key += ".again";
        }
        let game = self.describe(room, after, game.clone()).await?;
        self.index.write(&key, &Fact::Registered { game }).await
    }

    fn record(&self, room: RoomCode, game: Beginning, outcome: Outcome) {
        let Some(this) = self.this.upgrade() else { return };
        self.recording.spawn(async move {
            if let Err(refusal) = this.record_ending(room, game, outcome).await {
                tracing::warn!("cannot record a game of room {room} yet: {refusal}");
                this.schedule.add_in(room, Duration::ZERO);
            }
        });
    }

    fn schedule_check(&self, room: RoomCode, at: Timestamp) {
        self.schedule.add(room, at);
    }

    fn downtime(&self) -> Span {
        self.index.building()
    }

    fn is_banned(&self, player: &PlayerId) -> bool {
        self.index.restrictions().bans_player(player)
    }

    fn last_erasure(&self) -> u64 {
        self.index.restrictions().last_erasure()
    }

    fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool {
        self.index.restrictions().is_erased(player, since)
    }
}
