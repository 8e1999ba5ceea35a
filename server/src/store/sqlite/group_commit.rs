//! Group commit: a thread writes all the appends that are waiting in one transaction, so that many rooms
//! share one fsync. [`Pacing`] decides when it lets them gather first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rusqlite::{ErrorCode, ffi};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::pacing::{Pacing, Urgency};
use super::writer::{Write, Writer};
use crate::base::downtime::Uptime;
use crate::base::sqlite::Blocking;
use crate::store::AppendError;

/// The most appends in one commit, and also the capacity of the queue of waiting appends.
const MAX_GROUP: usize = 4096;
/// How often a test write is tried while the store is failing.
const PROBE_INTERVAL: Duration = Duration::from_millis(500);

type QueuedWrite = (Write, oneshot::Sender<Result<(), AppendError>>);

/// A handle to the thread that commits. Dropping it ends the thread.
pub(super) struct Committer {
    appends: mpsc::Sender<QueuedWrite>,
    /// The thread rests by parking, so a queued write does not wake it.
    thread: Thread,
    writer: Blocking<Writer>,
    /// Whether the latest write failed.
    is_failing: Arc<AtomicBool>,
    _probing: AbortOnDropHandle<()>,
}

impl Committer {
    pub(super) fn spawn(writer: Blocking<Writer>, spacing: Duration) -> std::io::Result<Self> {
        let (appends, waiting) = mpsc::channel(MAX_GROUP);
        let is_failing = Arc::new(AtomicBool::new(false));
        let pacing = Pacing::new(spacing, Instant::now());
        let commit = {
            let (writer, is_failing) = (writer.clone(), is_failing.clone());
            let runtime = Handle::current();
            move || commit_groups(waiting, pacing, &writer, &is_failing, &runtime)
        };
        let thread = thread::Builder::new().name("store-writer".into()).spawn(commit)?;
        let probing = tokio::spawn(probe_while_failing(writer.clone(), is_failing.clone()));
        let (thread, _probing) = (thread.thread().clone(), AbortOnDropHandle::new(probing));
        Ok(Self { appends, thread, writer, is_failing, _probing })
    }

    pub(super) async fn write(&self, write: Write, urgency: Urgency) -> Result<(), AppendError> {
        let (done, outcome) = oneshot::channel();
        self.appends.send((write, done)).await.map_err(|_| AppendError::Refused)?;
        if urgency == Urgency::Now {
            // If the thread is not resting, this cancels its next rest. So an entry that follows its own
            // fact does not wait either.
            self.thread.unpark();
        }
        outcome.await.unwrap_or(Err(AppendError::InDoubt))
    }

    /// Records that the server is running, unless the store is failing. Success never clears
    /// `is_failing`, because such a small write can succeed on a disk where real commits fail.
    pub(super) async fn write_uptime(&self, uptime: Uptime) -> anyhow::Result<()> {
        anyhow::ensure!(!self.is_failing(), "the store is failing");
        let outcome = self.writer.run(move |writer| writer.write_uptime(&uptime)).await;
        if outcome.is_err() {
            record_outcome(&self.is_failing, &outcome);
        }
        outcome
    }

    pub(super) fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }
}

/// Records a write's outcome, and logs when writes start or stop failing.
fn record_outcome<T>(is_failing: &AtomicBool, outcome: &anyhow::Result<T>) {
    let was_failing = is_failing.swap(outcome.is_err(), Ordering::Relaxed);
    match outcome {
        Err(error) if !was_failing => tracing::error!("cannot write to the store: {error}"),
        Ok(_) if was_failing => tracing::info!("the store can be written to again"),
        _ => {}
    }
}

fn commit_groups(
    mut waiting: mpsc::Receiver<QueuedWrite>,
    mut pacing: Pacing,
    writer: &Blocking<Writer>,
    is_failing: &AtomicBool,
    runtime: &Handle,
) {
    let mut group = Vec::new();
    while waiting.blocking_recv_many(&mut group, MAX_GROUP) > 0 {
        let began = Instant::now();
        let (writes, senders): (Vec<_>, Vec<_>) = group.drain(..).unzip();
        let committed = writer.run_here(|writer| writer.commit(&writes));
        record_outcome(is_failing, &committed);
        let outcomes = committed.unwrap_or_else(|error| vec![Err(classify(&error)); senders.len()]);
        // Answer from a task, because each answer from this thread would wake the runtime anew.
        runtime.spawn(async move {
            for (sender, outcome) in senders.into_iter().zip(outcomes) {
                let _ = sender.send(outcome);
            }
        });
        if let Some(end) = pacing.rest_until(began, Instant::now()) {
            thread::park_timeout(end.saturating_duration_since(Instant::now()));
            pacing.note_rest(end, Instant::now(), waiting.len());
        }
    }
}

async fn probe_while_failing(writer: Blocking<Writer>, is_failing: Arc<AtomicBool>) {
    loop {
        tokio::time::sleep(PROBE_INTERVAL).await;
        if is_failing.load(Ordering::Relaxed) {
            record_outcome(&is_failing, &writer.run(Writer::probe).await);
        }
    }
}

/// Decides whether a failed commit may have been stored. A commit takes effect only when its last WAL
/// frame is complete, so a failure before or during the writes stored nothing. If a later step such as
/// the fsync failed, SQLite may still recover the commit after a restart.
fn classify(error: &anyhow::Error) -> AppendError {
    let Some(rusqlite::Error::SqliteFailure(error, _)) = error.downcast_ref() else {
        return AppendError::InDoubt;
    };
    let stored_nothing =
        matches!(error.code, ErrorCode::DiskFull | ErrorCode::DatabaseBusy | ErrorCode::ReadOnly)
            || error.extended_code == ffi::SQLITE_IOERR_WRITE;
    if stored_nothing { AppendError::Refused } else { AppendError::InDoubt }
}

#[cfg(test)]
mod tests {
    use futures::future::try_join_all;
    use futures::{FutureExt, poll};
    use inarow_protocol::{RoomCode, Seq, Timestamp};

    use super::*;
    use crate::store::{Entry, SqliteLog};

    #[tokio::test]
    async fn writes_wait_for_a_resting_writer_until_one_is_urgent() {
        let folder = tempfile::tempdir().unwrap();
        let log = SqliteLog::open(&folder.path().join("db"), None).unwrap();
        let committer = Committer::spawn(log.writer.clone(), Duration::from_hours(1)).unwrap();
        let mut rooms = (0..).map(|number| RoomCode::new(0, number));
        let mut write = |urgency| {
            let (room, at, lines) = (rooms.next().unwrap(), Timestamp(1), "{}\n".into());
            let entry = Entry { room, after: Seq(0), last: Seq(1), at, played: false, lines };
            committer.write(Write::Entry(entry), urgency).boxed()
        };
        write(Urgency::CanWait).await.expect("nothing came before the first");

        let mut group = Vec::new();
        for _ in 0..50 {
            group.push(write(Urgency::CanWait));
            // This takes its turn after any commit that has begun.
            log.writer.run(|_| anyhow::Ok(())).await.unwrap();
            for waiting in &mut group {
                assert!(poll!(waiting).is_pending());
            }
        }
        group.push(write(Urgency::Now));
        try_join_all(group).await.unwrap();
    }
}
