//! The one task that reads the ledger into the index, and acts on what it finds.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, ensure};
use inarow_protocol::RoomCode;
use tokio::time::{sleep, timeout};

use super::books::Books;
use super::facts::Fact;
use super::index::{Index, Progress};
use crate::store::ledger::{Filed, Position};

/// How often a node of a cluster looks for the others' facts.
const POLL_EVERY: Duration = Duration::from_secs(1);
/// New facts wait this long to be folded in together, unless someone needs them sooner.
const GATHER_FOR: Duration = Duration::from_millis(50);
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// A replica that has none of the newest facts is asked again, this often and this many times.
const LAG_PAUSE: Duration = Duration::from_millis(10);
const LAG_TRIES: usize = 100;

/// A fact that concerns more than the index.
pub(crate) enum Notice {
    BansChanged,
    Closed(RoomCode),
}

struct Follower<'a> {
    books: &'a Books,
    notify: &'a (dyn Fn(Notice) + Sync),
    /// `None` until the index is known to be of this ledger.
    progress: Option<Progress>,
    is_in_its_file: bool,
}

impl Books {
    /// Keeps the index up with the ledger, for ever. If it `is_shared`, others write to it too.
    pub(crate) async fn follow(&self, is_shared: bool, notify: &(dyn Fn(Notice) + Sync)) {
        let mut follower = Follower { books: self, notify, progress: None, is_in_its_file: false };
        let mut was_failing = false;
        loop {
            let wish = self.wishes.load(Ordering::SeqCst);
            self.behind_since.lock().get_or_insert(self.time.now());
            let outcome = follower.read_to_end().await;
            match &outcome {
                Ok(()) => {
                    *self.behind_since.lock() = None;
                    self.granted.send_replace(wish);
                    let patience = if is_shared { POLL_EVERY } else { Duration::MAX };
                    let _ = timeout(patience, self.wished.notified()).await;
                    let is_awaited = || self.wishes.load(Ordering::SeqCst) > wish;
                    let awaited = async {
                        while !is_awaited() {
                            self.wished.notified().await
                        }
                    };
                    let _ = timeout(GATHER_FOR, awaited).await;
                }
                Err(error) => {
                    if !was_failing {
                        tracing::warn!("cannot follow the ledger: {error:#}");
                    }
                    sleep(RETRY_EVERY).await;
                }
            }
            was_failing = outcome.is_err();
        }
    }
}

impl Follower<'_> {
    async fn read_to_end(&mut self) -> anyhow::Result<()> {
        let ledger = &self.books.ledger;
        let mut end = ledger.end().await?;
        self.move_into_file(end).await?;
        let mut position = self.starting_point(end).await?;
        let mut tries = 0;
        while position < end {
            let facts = ledger.after(position).await?;
            if let Some(last) = facts.last() {
                position = last.position;
                self.fold(facts).await?;
            } else {
                // The last fact may also have been erased meanwhile.
                tries += 1;
                ensure!(tries < LAG_TRIES, "the store's replicas are behind its leader");
                sleep(LAG_PAUSE).await;
                end = end.min(ledger.end().await?);
            }
        }
        Ok(())
    }

    /// A server that nobody has used the archive of leaves no file for it.
    async fn move_into_file(&mut self, end: Position) -> anyhow::Result<()> {
        if let Some(path) =
            self.books.index_file.clone().filter(|_| end > 0 && !self.is_in_its_file)
        {
            let cause = format!("cannot use {} as the index (see --index)", path.display());
            let open = move |index: &mut Index| Index::open(&path).map(|opened| *index = opened);
            self.books.index.run(open).await.context(cause)?;
            (self.is_in_its_file, self.progress) = (true, None);
        }
        Ok(())
    }

    /// Where to read on from. An index that the ledger does not bear out, as after a restore, is emptied.
    async fn starting_point(&mut self, end: Position) -> anyhow::Result<Position> {
        if let Some(Progress { position, anchor, .. }) = &self.progress
            && anchor.as_ref().is_none_or(|(anchor, _)| *anchor <= end)
        {
            return Ok(*position);
        }
        let Books { ledger, index, .. } = self.books;
        if let Some((anchor, key)) = index.run(|index| index.progress()).await?.anchor
            && ledger.get(&key).await?.is_none_or(|fact| fact.position != anchor)
        {
            tracing::info!("the index is not of this ledger, so it is being made again");
            index.run(Index::clear).await?;
        }
        let progress = index.run(|index| index.rewind().and_then(|()| index.progress())).await?;
        self.load_bans().await?;
        Ok(self.note(progress))
    }

    async fn fold(&mut self, filed: Vec<Filed>) -> anyhow::Result<()> {
        let read = |filed| Fact::read(&filed).map(|fact| (filed, fact));
        let facts: Vec<_> = filed.into_iter().map(read).collect::<Result<_, _>>()?;
        let mut changes_bans = false;
        // These are done first, so that a crash repeats them and never skips them.
        for (_, fact) in &facts {
            match fact {
                Fact::Erased { aliases, .. } => self.books.ledger.erase(aliases).await?,
                Fact::Closed { room } => (self.notify)(Notice::Closed(*room)),
                Fact::Banned { .. } | Fact::Unbanned { .. } => changes_bans = true,
                _ => {}
            }
        }
        // If what follows fails, the index itself must say how far it has come.
        self.progress = None;
        let fold = move |index: &mut Index| anyhow::Ok((index.fold(&facts)?, index.progress()?));
        let (tournaments, progress) = self.books.index.run(fold).await?;
        self.books.announce(&tournaments);
        if changes_bans {
            self.load_bans().await?;
        }
        self.books.position.send_replace(self.note(progress));
        Ok(())
    }

    fn note(&mut self, progress: Progress) -> Position {
        *self.books.tally.lock() = progress.tally;
        self.progress.insert(progress).position
    }

    async fn load_bans(&self) -> anyhow::Result<()> {
        let bans = self.books.ask(|index| index.bans(0, i32::MAX as usize)).await?;
        *self.books.bans.write() = bans.into_iter().map(|(_, ban)| ban).collect();
        (self.notify)(Notice::BansChanged);
        Ok(())
    }
}
