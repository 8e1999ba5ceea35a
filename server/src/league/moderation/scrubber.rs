//! Removes erased players' text from the store, in the background.
//!
//! One pass handles all the players who are waiting to be erased. Every stage is idempotent, and the ledger
//! records which erasures are done, so any node can finish a pass that a crash interrupted.

use std::collections::HashSet;
use std::time::Duration;

use futures::TryStreamExt;
use inarow_protocol::{Refusal, RoomCode};
use tokio::time::{Instant, sleep, timeout};

use crate::league::League;
use crate::league::index::{IndexTransaction, PendingScrub};
use crate::league::model::facts::{Fact, game_key, random_key, record_key};
use crate::league::refusals::unavailable;
use crate::store::UnreadableEntry;
use crate::store::ledger::FactNumber;
use crate::table::Redactor;

const BATCH_SIZE: usize = 500;
/// After each batch the scrubber sleeps this many times as long as the batch took, to leave the store
/// free for games.
const SLEEP_FACTOR: u32 = 3;
/// After removing erased players' text, pause this many times as long as the log scan took, to limit the load.
const PASS_SLEEP_FACTOR: u32 = 4;
/// How long to wait for more erasure requests, so that one scan of the log handles them all.
const BATCH_DELAY: Duration = Duration::from_millis(200);
/// How long a cluster waits before removing an erased player's text, so that every node first blocks their chat.
const CLUSTER_BATCH_DELAY: Duration = Duration::from_secs(5);
const RETRY_DELAY: Duration = Duration::from_secs(10);

/// Runs `work`, and then sleeps in proportion to how long it took.
async fn throttled<T>(work: impl Future<Output = T>) -> T {
    let began = Instant::now();
    let outcome = work.await;
    sleep(SLEEP_FACTOR * began.elapsed()).await;
    outcome
}

impl League {
    /// Removes erased players' text from the store whenever any is waiting to be removed. Never returns.
    pub(crate) async fn run_scrubber(&self) {
        let mut changes = self.index.subscribe();
        let mut was_failing = false;
        let batch_delay =
            self.services.cluster.as_ref().map_or(BATCH_DELAY, |_| CLUSTER_BATCH_DELAY);
        loop {
            let _ = changes.wait_for(|progress| progress.has_pending_scrubs).await;
            let through = self.index.progress().last_fact;
            sleep(batch_delay).await;
            if !self.is_scrubbing_node() || !self.index.is_ready() {
                continue;
            }
            let outcome = self.scrub(through).await;
            if let Err(refusal) = &outcome
                && !was_failing
            {
                tracing::warn!("cannot take erased players out of the store yet: {refusal}");
            }
            was_failing = outcome.is_err();
            sleep(outcome.map_or(RETRY_DELAY, |scan_time| PASS_SLEEP_FACTOR * scan_time)).await;
        }
    }

    /// At shutdown, waits up to `limit` for unfinished erasures. A cluster node leaves them to the other nodes.
    pub(crate) async fn finish_scrubbing(&self, limit: Duration) {
        let mut changes = self.index.subscribe();
        if self.services.cluster.is_none() {
            let _ = timeout(limit, changes.wait_for(|it| !it.has_pending_scrubs)).await;
        }
    }

    /// Whether this node has the lowest id of the live nodes. Only that node removes erased players' text.
    fn is_scrubbing_node(&self) -> bool {
        self.services.cluster.as_ref().is_none_or(|cluster| {
            cluster.heartbeats.alive().into_iter().all(|other| cluster.this_node() < other)
        })
    }

    /// Removes the text of players erased up to ledger entry `through`. Returns how long scanning the log took.
    async fn scrub(&self, through: FactNumber) -> Result<Duration, Refusal> {
        let pending_scrubs =
            || self.index.internal().read(move |tx| tx.pending_scrubs(through, BATCH_SIZE));
        if pending_scrubs().await?.is_empty() {
            return Ok(Duration::ZERO);
        }
        let began = Instant::now();
        let rooms = self.find_rooms_to_scrub().await.map_err(unavailable)?;
        let scan_time = began.elapsed();
        for room in rooms {
            throttled(self.remove_erased_players_from_room(room)).await?;
        }
        while let page = pending_scrubs().await?
            && !page.is_empty()
        {
            let mut erasures = Vec::new();
            let mut names = Vec::new();
            for (number, PendingScrub { key, aliases }) in page {
                // Delete the game records before the player's stored names: a rebuilt index needs the names to
                // find the records.
                for alias in &aliases {
                    self.delete_solo_games(number, alias).await?;
                }
                erasures.push(key);
                names.extend(aliases);
            }
            for batch in names.chunks(BATCH_SIZE) {
                self.index.remove(batch, true).await?;
            }
            self.services.log.wipe().await.map_err(unavailable)?;
            self.index.write(&random_key("scrubbed"), &Fact::Scrubbed { erasures }).await?;
        }
        Ok(scan_time)
    }

    /// Finds the rooms that mention an erased player. Scans every room's log, because the index lists only the
    /// games that are in the archive.
    async fn find_rooms_to_scrub(&self) -> anyhow::Result<HashSet<RoomCode>> {
        let mut entries = self.services.log.scan();
        let mut rooms = HashSet::new();
        while let Some(batch) = throttled(entries.try_next()).await? {
            let redactor = self.services.redactor();
            let found = batch.into_iter().filter(|(_, lines)| redactor.finds_player_in(lines));
            rooms.extend(found.map(|(room, _)| room));
        }
        Ok(rooms)
    }

    async fn remove_erased_players_from_room(&self, room: RoomCode) -> Result<(), Refusal> {
        // Redact the chat before the player ids, because a retry after a failure finds this room by those ids.
        for redact in [Redactor::redact_chat_in, Redactor::redact_all_in] {
            let mut redactor = self.services.redactor();
            match self.services.log.rewrite(room, &mut |lines| redact(&mut redactor, lines)).await {
                // Delete a damaged room, because its log cannot be rewritten and nobody can open the room.
                Err(error) if error.is::<UnreadableEntry>() => {
                    self.services.damage.report_room(room, &error);
                    tracing::warn!(
                        "deleting room {room}, which is damaged and had an erased player"
                    );
                    return self.remove_rooms(&[room]).await;
                }
                outcome => outcome.map_err(unavailable)?,
            }
        }
        // Load the room, which resigns the erased player's game. If loading fails, the next load resigns it.
        let _ = self.archive_ended_games(room).await;
        Ok(())
    }

    async fn delete_solo_games(&self, erasure: FactNumber, alias: &str) -> Result<(), Refusal> {
        loop {
            let asked = alias.to_owned();
            let records =
                self.index.internal().read(move |tx| tx.solo_records(&asked, BATCH_SIZE)).await?;
            if records.is_empty() {
                break;
            }
            let fact = Fact::Purged { alias: alias.into(), erasure, records };
            throttled(self.index.write(&random_key("purged"), &fact)).await?;
        }
        let mut after = 0;
        loop {
            let asked = alias.to_owned();
            let read =
                move |tx: &IndexTransaction<'_>| tx.purged_records(&asked, after, BATCH_SIZE);
            let page = self.index.internal().read_stale(read).await?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            after = *last;
            // Remove each game's registration before its record, because otherwise the game looks unfinished.
            let keys =
                Vec::from_iter(page.iter().flat_map(|&(_, id)| [game_key(id), record_key(id)]));
            throttled(self.index.remove(&keys, false)).await?;
        }
    }
}
