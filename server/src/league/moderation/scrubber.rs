//! Takes erased players' text out of the store, in the background.
//!
//! One pass serves every erasure so far. Each step can be repeated, and the ledger says which erasures
//! are done, so any node finishes what a kill has cut short.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::TryStreamExt;
use inarow_protocol::{Refusal, RoomCode};
use tokio::time::{Instant, sleep, timeout};

use crate::league::archive::Checker;
use crate::league::index::{Index, Unscrubbed};
use crate::league::model::facts::{Fact, fresh_key, game_key, record_key};
use crate::league::refusals::unavailable;
use crate::rooms::Services;
use crate::store::Unusable;
use crate::store::ledger::Position;
use crate::table::Redactor;

/// The most erasures, or records, in one step.
const STEP: usize = 500;
/// After each step the scrubber rests for this many times as long, which leaves the store to the games.
const REST: u32 = 3;
/// Anyone can ask for a pass, so the next waits this many times as long as reading the log took.
const REST_BETWEEN_PASSES: u32 = 4;
/// Erasures that come within this time share a pass.
const GATHER_FOR: Duration = Duration::from_millis(200);
/// By then every node of a cluster has stopped taking an erased player's chat.
const GATHER_FOR_IN_CLUSTER: Duration = Duration::from_secs(5);
const AFTER_FAILURE: Duration = Duration::from_secs(10);

pub(crate) struct Scrubber {
    index: Arc<Index>,
    checker: Checker,
    services: Arc<Services>,
}

/// Runs `step`, and rests in proportion.
async fn paced<T>(step: impl Future<Output = T>) -> T {
    let began = Instant::now();
    let outcome = step.await;
    sleep(REST * began.elapsed()).await;
    outcome
}

impl Scrubber {
    pub(crate) fn new(index: Arc<Index>, checker: Checker, services: Arc<Services>) -> Self {
        Self { index, checker, services }
    }

    /// Makes a pass whenever an erasure needs one, for ever.
    pub(crate) async fn run(&self) {
        let (mut changes, mut was_failing) = (self.index.subscribe(), false);
        let gather_for = self.services.here.map_or(GATHER_FOR, |_| GATHER_FOR_IN_CLUSTER);
        loop {
            let _ = changes.wait_for(|state| state.progress.has_unscrubbed).await;
            let through = self.index.progress().position;
            sleep(gather_for).await;
            if !self.is_this_nodes_job() || !self.index.is_ready() {
                continue;
            }
            let outcome = self.scrub(through).await;
            if let Err(refusal) = &outcome
                && !was_failing
            {
                tracing::warn!("cannot take erased players out of the store yet: {refusal}");
            }
            was_failing = outcome.is_err();
            sleep(outcome.map_or(AFTER_FAILURE, |reading| REST_BETWEEN_PASSES * reading)).await;
        }
    }

    /// Waits up to `patience` for the work in hand, so that a server which stops leaves none.
    pub(crate) async fn finish(&self, patience: Duration) {
        let mut changes = self.index.subscribe();
        if self.services.here.is_none() {
            let _ = timeout(patience, changes.wait_for(|it| !it.progress.has_unscrubbed)).await;
        }
    }

    /// Two nodes at once would do no harm, but twice the work.
    fn is_this_nodes_job(&self) -> bool {
        self.services.peers.alive().into_iter().all(|other| self.services.here < Some(other))
    }

    /// Clears the store of the erasures up to position `through`. Gives the time that reading the log took.
    async fn scrub(&self, through: Position) -> Result<Duration, Refusal> {
        let unscrubbed = || self.index.own().read(move |it| it.unscrubbed(through, STEP));
        if unscrubbed().await?.is_empty() {
            return Ok(Duration::ZERO);
        }
        let began = Instant::now();
        let rooms = self.find_rooms().await.map_err(unavailable)?;
        let reading = began.elapsed();
        for room in rooms {
            paced(self.scrub_room(room)).await?;
        }
        while let page = unscrubbed().await?
            && !page.is_empty()
        {
            let (mut erasures, mut names) = (Vec::new(), Vec::new());
            for (position, Unscrubbed { key, aliases }) in page {
                // Records first, since an index that is built again finds them by the aliases.
                for alias in &aliases {
                    self.purge_records(position, alias).await?;
                }
                erasures.push(key);
                names.extend(aliases);
            }
            for some in names.chunks(STEP) {
                self.index.remove(some, true).await?;
            }
            self.services.log.wipe().await.map_err(unavailable)?;
            self.index.write(&fresh_key("scrubbed"), &Fact::Scrubbed { erasures }).await?;
        }
        Ok(reading)
    }

    /// Reads the whole log, since nothing lists the rooms in which a player had no archived game.
    async fn find_rooms(&self) -> anyhow::Result<HashSet<RoomCode>> {
        let (mut entries, mut rooms) = (self.services.log.scan(), HashSet::new());
        while let Some(some) = paced(entries.try_next()).await? {
            let redactor = self.services.redactor();
            let found = some.into_iter().filter(|(_, lines)| redactor.finds_player_in(lines));
            rooms.extend(found.map(|(room, _)| room));
        }
        Ok(rooms)
    }

    async fn scrub_room(&self, room: RoomCode) -> Result<(), Refusal> {
        // The ids go last, because they are how a later pass would find the room again.
        for redact in [Redactor::redact_chat_in, Redactor::redact_all_in] {
            let mut redactor = self.services.redactor();
            match self.services.log.rewrite(room, &mut |lines| redact(&mut redactor, lines)).await {
                // Nobody can open a damaged room, and nothing else would take the text out of it.
                Err(error) if error.is::<Unusable>() => {
                    self.services.damage.note_room(room, &error);
                    tracing::warn!(
                        "deleting room {room}, which is damaged and had an erased player"
                    );
                    return self.checker.remove(&[room]).await;
                }
                outcome => outcome.map_err(unavailable)?,
            }
        }
        // Loading the room resigns the player's game. If it fails now, any later load does that.
        let _ = self.checker.check(room).await;
        Ok(())
    }

    async fn purge_records(&self, erasure: Position, alias: &str) -> Result<(), Refusal> {
        loop {
            let asked = alias.to_owned();
            let records = self.index.own().read(move |it| it.owned_by(&asked, STEP)).await?;
            if records.is_empty() {
                break;
            }
            let fact = Fact::Purged { alias: alias.into(), erasure, records };
            paced(self.index.write(&fresh_key("purged"), &fact)).await?;
        }
        let mut after = 0;
        loop {
            let asked = alias.to_owned();
            let page = self.index.own().peek(move |it| it.purged(&asked, after, STEP)).await?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            after = *last;
            // A registration that outlasted its record would read as an open game.
            let keys =
                Vec::from_iter(page.iter().flat_map(|&(_, id)| [game_key(id), record_key(id)]));
            paced(self.index.remove(&keys, false)).await?;
        }
    }
}
