//! Group commit: all appends that arrive during one commit are written together in the next commit, so
//! that many rooms share one fsync.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rusqlite::{ErrorCode, ffi};
use tokio::sync::{mpsc, oneshot};
use tokio::time::MissedTickBehavior;

use super::writer::{Write, Writer};
use crate::base::downtime::Uptime;
use crate::base::sqlite::Blocking;
use crate::store::AppendError;

/// The most appends in one commit, and also the capacity of the queue of waiting appends.
const MAX_GROUP: usize = 4096;
/// How often a test write is tried while the store is failing.
const PROBE_INTERVAL: Duration = Duration::from_millis(500);

type QueuedWrite = (Write, oneshot::Sender<Result<(), AppendError>>);

/// A handle to the task that commits. Dropping it ends the task.
pub(super) struct Committer {
    appends: mpsc::Sender<QueuedWrite>,
    writer: Blocking<Writer>,
    /// Whether the latest write failed.
    is_failing: Arc<AtomicBool>,
}

impl Committer {
    pub(super) fn spawn(writer: Blocking<Writer>) -> Self {
        let (appends, waiting) = mpsc::channel(MAX_GROUP);
        let is_failing = Arc::new(AtomicBool::new(false));
        tokio::spawn(run_group_commit_loop(waiting, writer.clone(), is_failing.clone()));
        Self { appends, writer, is_failing }
    }

    pub(super) async fn write(&self, write: Write) -> Result<(), AppendError> {
        let (done, outcome) = oneshot::channel();
        self.appends.send((write, done)).await.map_err(|_| AppendError::Refused)?;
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

async fn run_group_commit_loop(
    mut waiting: mpsc::Receiver<QueuedWrite>,
    writer: Blocking<Writer>,
    is_failing: Arc<AtomicBool>,
) {
    let mut group = Vec::new();
    let mut probes = tokio::time::interval(PROBE_INTERVAL);
    probes.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            count = waiting.recv_many(&mut group, MAX_GROUP) => if count == 0 { return },
            _ = probes.tick() => {
                if is_failing.load(Ordering::Relaxed) {
                    record_outcome(&is_failing, &writer.run(Writer::probe).await);
                    probes.reset();
                }
                continue;
            }
        }
        let (writes, senders): (Vec<_>, Vec<_>) = group.drain(..).unzip();
        let committed = writer.run(move |writer| writer.commit(&writes)).await;
        record_outcome(&is_failing, &committed);
        let outcomes = committed.unwrap_or_else(|error| vec![Err(classify(&error)); senders.len()]);
        for (sender, outcome) in senders.into_iter().zip(outcomes) {
            let _ = sender.send(outcome);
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
