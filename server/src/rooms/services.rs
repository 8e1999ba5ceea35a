//! What all rooms share.

use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::{Envelope, PlayerId, Refusal, Reply, Timestamp};

use super::archive::Archive;
use super::budget::{Budget, Share};
use super::capacity::Capacity;
use super::mail::Asker;
use crate::base::damage::Damage;
use crate::base::downtime::Downtime;
use crate::base::limit_log;
use crate::base::metrics::Metrics;
use crate::base::time::Time;
use crate::bot::Pool;
use crate::rooms::lobby::Lobby;
use crate::settings::config::Config;
use crate::settings::limits::Limits;
use crate::store::ledger::Ledger;
use crate::store::peers::{Alone, Peers};
use crate::store::{AppendError, Entry, Log};
use crate::table::stored::NodeId;
use crate::table::{Beginning, Policy, Redactor};
use crate::wire::frame;

/// The parts that differ between one server and a cluster.
pub(crate) struct Backend {
    pub(crate) log: Arc<dyn Log>,
    pub(crate) ledger: Arc<dyn Ledger>,
    pub(crate) peers: Arc<dyn Peers>,
    pub(crate) lobby: Arc<Lobby>,
    pub(crate) time: Time,
    pub(crate) downtime: Arc<Downtime>,
}

impl Backend {
    pub(crate) fn alone(log: Arc<dyn Log>, ledger: Arc<dyn Ledger>, time: Time) -> Self {
        let downtime = Arc::new(Downtime::new(time.clone()));
        Self { log, ledger, peers: Arc::new(Alone), lobby: Arc::default(), time, downtime }
    }
}

pub(crate) struct Services {
    pub(crate) log: Arc<dyn Log>,
    pub(crate) peers: Arc<dyn Peers>,
    pub(crate) time: Time,
    pub(crate) downtime: Arc<Downtime>,
    /// This node's name, if it is one of a cluster.
    pub(crate) here: Option<NodeId>,
    pub(crate) limits: Arc<Limits>,
    pub(crate) metrics: Metrics,
    pub(crate) damage: Damage,
    pub(crate) lobby: Arc<Lobby>,
    pub(crate) budget: Budget,
    pub(crate) capacity: Capacity,
    pub(super) archive: Arc<dyn Archive>,
    pub(super) bots: Pool,
    pub(super) policy: Policy,
    pub(super) room_idle: Duration,
}

impl Services {
    pub(crate) fn new(
        config: &Config,
        backend: Backend,
        archive: Arc<dyn Archive>,
        damage: Damage,
    ) -> Self {
        let Backend { log, peers, lobby, time, downtime, .. } = backend;
        Self {
            archive,
            capacity: Capacity::new(config.limits.max_store),
            metrics: Metrics::new(log.metrics(), &damage),
            damage,
            log,
            time,
            downtime,
            here: peers.here(),
            limits: Arc::new(config.limits.clone()),
            budget: Budget::new(config.limits.max_room_memory),
            lobby,
            bots: Pool::new(config.bot_threads),
            policy: Policy {
                away_grace: config.away_grace,
                max_marks: config.limits.max_marks as usize,
                max_lag: config.max_lag,
                max_events: config.limits.max_events.into(),
                chat_rate: config.limits.chat(),
                offer_rate: config.limits.offers(),
            },
            room_idle: config.room_idle,
            peers,
        }
    }

    /// Refuses if there is no memory or no space for the new room that `share` is for.
    pub(super) fn allow_new_room(&self, share: &Share) -> Result<(), Refusal> {
        self.budget.allow_room()?;
        share.check_quota()?;
        self.capacity.allow_room()
    }

    /// Registers the games that `entry` begins, and only then appends it.
    pub(super) async fn register_and_append(
        &self,
        games: &[Beginning],
        entry: Entry,
    ) -> Result<(), AppendError> {
        let Entry { room, after, .. } = entry;
        let both = async {
            for game in games {
                self.archive.register(room, after, game).await.map_err(|refusal| {
                    tracing::error!("cannot register a game: {refusal}");
                    AppendError::Refused
                })?;
            }
            self.log.append(entry).await
        };
        // A game may now be registered that never starts, which the archive must find out.
        both.await.inspect_err(|_| self.archive.schedule_check(room, self.time.now()))
    }

    /// Hides erased players in one room's events.
    pub(crate) fn redactor(&self) -> Redactor<impl Fn(&PlayerId, Timestamp) -> bool + use<>> {
        let archive = self.archive.clone();
        Redactor::new(move |player, since| archive.is_erased(player, since))
    }

    /// Answers a request directly.
    pub(crate) fn reply(&self, to: &Asker, reply: Reply) {
        if let Reply::Error(refusal) = &reply {
            self.metrics.count_refusal(refusal.code);
            limit_log::refused(refusal);
        }
        to.outbox.send(&frame::reply(&Envelope::new(reply, to.id)));
    }
}
