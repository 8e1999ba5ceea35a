//! This node's copy of a room, kept equal to the log: it commits this node's events, and hears
//! those of other nodes.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::{FutureExt, StreamExt, TryStreamExt};
use inarow_protocol::{RoomCode, Seq, Timestamp};

use super::publisher::Publisher;
use crate::rooms::services::Services;
use crate::store::{AppendError, Deleted, Entry, LATEST_ARRIVAL, News, NewsFeed, Unusable};
use crate::table::stored::{self, StoredEvent};
use crate::table::{Draft, Plan, Table};

/// While the entry that beat ours cannot be read yet, each pause is this much longer than the last.
const CONFLICT_PAUSE: Duration = Duration::from_millis(5);
/// Their pauses together outlast an election, during which reads can be out of date.
const CONFLICT_TRIES: u32 = 80;

/// A draft this large is kept up to date, since copying it for each batch would cost more.
const KEPT_DRAFT_BYTES: usize = 16 * 1024;

pub(super) struct Replica {
    code: RoomCode,
    services: Arc<Services>,
    /// What the log holds, and so what clients may see.
    table: Table,
    /// `table` with the decisions that are not stored yet. Between batches it is equal, or gone.
    draft: Option<Box<Table>>,
    /// What other nodes append, if there are others.
    feed: Option<NewsFeed>,
    /// The last event that the feed has told of.
    heard_of: Seq,
    health: Health,
    /// The last erasure that the table has been checked for, and whether anyone has sat down since.
    last_erasure: u64,
    has_newcomer: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Sound,
    /// The store refused the last append.
    Refused,
    /// The log may hold an entry that we have not read: ours, whose outcome is unknown, or the one
    /// that beat ours. Reading any new entry settles it, and so does nothing turning up by `until`.
    Unsure {
        until: Timestamp,
        conflicts_without_progress: u32,
    },
    Ended(Ending),
}

/// Why a replica cannot go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Expired,
    /// It cannot be kept equal to the log, or its first append failed. Loading afresh will tell.
    OutOfStep,
}

impl Replica {
    pub(super) fn new(
        code: RoomCode,
        services: Arc<Services>,
        table: Table,
        feed: Option<NewsFeed>,
        last_erasure: u64,
    ) -> Self {
        Self {
            code,
            services,
            draft: None,
            table,
            feed,
            heard_of: Seq(0),
            health: Health::Sound,
            last_erasure,
            has_newcomer: false,
        }
    }

    pub(super) fn code(&self) -> RoomCode {
        self.code
    }

    pub(super) fn table(&self) -> &Table {
        &self.table
    }

    /// The table to decide on. Whatever is applied to it must be committed next.
    pub(super) fn draft(&mut self) -> Draft<'_> {
        Draft::of(&self.table, &mut self.draft)
    }

    /// It counts a draft, which the next batch may need.
    pub(super) fn weight(&self) -> usize {
        2 * self.table.weight()
    }

    pub(super) fn is_shared(&self) -> bool {
        self.feed.is_some()
    }

    pub(super) fn is_sound(&self) -> bool {
        self.health == Health::Sound
    }

    pub(super) fn is_behind(&self) -> bool {
        self.heard_of > self.table.seq()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        match self.health {
            Health::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    pub(super) fn expire(&mut self) {
        self.health = Health::Ended(Ending::Expired);
    }

    /// Whether the log says, or may come to say, that a player is online at this node. While this
    /// node lives, no other will report them gone or out of time, so this replica must.
    pub(super) fn is_relied_on(&self) -> bool {
        self.is_shared()
            && (matches!(self.health, Health::Unsure { .. })
                || self.table.has_player_at(self.services.here))
    }

    /// Stores `lines`, which are a plan's events. On success, [`Replica::confirm`] each of them.
    /// On failure the draft is as the table again.
    pub(super) async fn commit<M>(
        &mut self,
        lines: Bytes,
        plan: &Plan<M>,
        at: Timestamp,
    ) -> Result<(), AppendError> {
        let draft = self.draft.as_deref().unwrap_or(&self.table);
        let (after, last) = (self.table.seq(), Seq(draft.seq().0 + u64::from(plan.is_lone_move)));
        let entry = Entry { room: self.code, after, last, at, played: draft.has_started(), lines };
        let outcome = match &plan.beginnings[..] {
            _ if self.services.capacity.is_full() => Err(AppendError::Refused),
            [] => self.services.log.append(entry).await,
            games => Box::pin(self.services.register_and_append(games, entry)).await,
        };
        self.health = match (outcome, self.health) {
            (Ok(()), _) => Health::Sound,
            (Err(AppendError::Conflict), health)
            | (Err(AppendError::Refused), health @ Health::Unsure { .. }) => health,
            (Err(AppendError::Refused), _) if after > Seq(0) => Health::Refused,
            (Err(AppendError::InDoubt), _) if self.is_shared() => self.unsure(0),
            (Err(_), _) => Health::Ended(Ending::OutOfStep),
        };
        self.draft.take_if(|draft| outcome.is_err() || draft.weight() < KEPT_DRAFT_BYTES);
        outcome
    }

    /// Applies a committed event to the table.
    pub(super) fn confirm(&mut self, event: &StoredEvent) {
        self.table.apply(event).expect("a decided event fits the table that decided it");
        self.has_newcomer |= event.public.player.is_some();
    }

    /// Takes erased players out of the table, and says whether there were any.
    pub(super) fn forget_erased(&mut self) -> bool {
        let (archive, last) = (&self.services.archive, self.services.archive.last_erasure());
        let is_new = mem::replace(&mut self.last_erasure, last) != last;
        // A guest's request for a seat may have crossed their erasure.
        if !(mem::take(&mut self.has_newcomer) || is_new) {
            return false;
        }
        self.draft = None;
        if is_new {
            self.table.note_erasure();
        }
        self.table.forget(|player, since| archive.is_erased(player, since))
    }

    /// Notes that the table is up to date with the time and the connections, and needs no append.
    pub(super) fn note_nothing_to_commit(&mut self, now: Timestamp) {
        self.health = match self.health {
            Health::Unsure { .. } if !self.services.log.is_ready() => self.unsure(0),
            Health::Unsure { until, .. } if now >= until => Health::Sound,
            Health::Refused => Health::Sound,
            health => health,
        };
    }

    fn unsure(&self, conflicts_without_progress: u32) -> Health {
        let until = self.services.time.now() + LATEST_ARRIVAL;
        Health::Unsure { until, conflicts_without_progress }
    }

    /// The next entry from the feed, which loses some.
    pub(super) async fn next_news(&mut self) -> Option<anyhow::Result<News>> {
        self.feed.as_mut()?.next().await
    }

    /// Takes in news from the feed, and has `publisher` show each event that is new.
    pub(super) async fn hear(
        &mut self,
        news: anyhow::Result<News>,
        publisher: &mut Publisher,
    ) -> anyhow::Result<()> {
        let outcome = match news {
            Ok(News { last, .. }) if last <= self.table.seq() => Ok(()),
            Ok(News { after, lines, .. }) if after == self.table.seq() => {
                self.adopt(&lines, publisher)
            }
            Ok(News { last, .. }) => {
                self.heard_of = last;
                self.read_on(publisher).await
            }
            Err(error) if error.is::<Deleted>() => {
                self.expire();
                Ok(())
            }
            Err(error) => Err(error),
        };
        self.end_if_unusable(outcome)
    }

    /// Reads whatever the log has beyond the table.
    pub(super) async fn catch_up(&mut self, publisher: &mut Publisher) -> anyhow::Result<()> {
        let outcome = self.read_on(publisher).await;
        self.end_if_unusable(outcome)
    }

    /// Reads the entry that beat our append. If it cannot be found yet, this pauses instead.
    pub(super) async fn catch_up_after_conflict(
        &mut self,
        publisher: &mut Publisher,
    ) -> anyhow::Result<()> {
        let before = self.table.seq();
        while let Some(Some(news)) = self.next_news().now_or_never() {
            self.hear(news, publisher).await?;
        }
        if self.table.seq() == before {
            self.health = self.unsure(self.conflicts_without_progress() + 1);
            self.catch_up(publisher).await?;
        }
        if self.table.seq() > before {
            return Ok(());
        }
        if !self.is_shared() {
            // With no other writer, only retention takes a room's last event away.
            self.expire();
        } else if self.conflicts_without_progress() <= CONFLICT_TRIES {
            tokio::time::sleep(CONFLICT_PAUSE * self.conflicts_without_progress()).await;
        } else {
            self.health = Health::Ended(Ending::OutOfStep);
            anyhow::bail!("the store refuses appends, and has nothing newer to read");
        }
        Ok(())
    }

    fn conflicts_without_progress(&self) -> u32 {
        match self.health {
            Health::Unsure { conflicts_without_progress, .. } => conflicts_without_progress,
            _ => 0,
        }
    }

    fn end_if_unusable(&mut self, outcome: anyhow::Result<()>) -> anyhow::Result<()> {
        if outcome.as_ref().is_err_and(|error| error.is::<Unusable>()) {
            self.health = Health::Ended(Ending::OutOfStep);
        }
        outcome
    }

    async fn read_on(&mut self, publisher: &mut Publisher) -> anyhow::Result<()> {
        let mut chunks = self.services.log.read(self.code, self.table.seq());
        while let Some(chunk) = chunks.try_next().await? {
            self.adopt(&chunk, publisher)?;
        }
        Ok(())
    }

    fn adopt(&mut self, lines: &[u8], publisher: &mut Publisher) -> anyhow::Result<()> {
        for line in stored::lines(lines) {
            let event = StoredEvent::read(line).map_err(Unusable::new)?;
            for table in self.draft.as_deref_mut().into_iter().chain([&mut self.table]) {
                table.apply(&event).map_err(Unusable::new)?;
            }
            self.has_newcomer |= event.public.player.is_some();
            self.health = Health::Sound;
            self.services.time.catch_up(self.table.at().steady);
            publisher.show_heard(&self.table, &event.public, stored::public_part(line));
        }
        Ok(())
    }
}
