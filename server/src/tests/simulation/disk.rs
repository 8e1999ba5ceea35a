//! A single server's simulated store, which survives restarts and can be full or unresponsive.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use inarow_protocol::{RoomCode, Seq, Timestamp};
use tokio::time::sleep;

use super::state::Fault;
use super::{Sim, TICK, write_kind_of};
use crate::base::downtime::{Downtime, Uptime};
use crate::store::{AppendError, Edit, Entry, IsLoaded, Lines, Log, MemoryLog, Scan};

pub(super) struct Disk {
    sim: Sim,
    log: Arc<MemoryLog>,
}

impl Disk {
    pub(super) fn new(sim: Sim) -> Self {
        let log = sim.state().disk.clone();
        Self { sim, log }
    }

    async fn write(&self) -> Result<(), AppendError> {
        let delay = self.sim.state().delay();
        sleep(delay).await;
        while self.sim.state().has_fault(Fault::StoreUnresponsive) {
            sleep(TICK).await;
        }
        self.is_ready().then_some(()).ok_or(AppendError::Refused)
    }
}

#[async_trait]
impl Log for Disk {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        self.write().await?;
        let (room, lines) = (entry.room, entry.lines.clone());
        self.sim
            .check_fail_point(0, write_kind_of(&lines), false)
            .await
            .map_err(|_| AppendError::Refused)?;
        self.log.append(entry).await.inspect(|()| self.sim.state().record_lines(room, &lines))?;
        self.sim
            .check_fail_point(0, write_kind_of(&lines), true)
            .await
            .map_err(|_| AppendError::InDoubt)
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        self.log.read(room, after)
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        self.log.last_line(room).await
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        Ok(self.sim.state().disk_uptime.clone())
    }

    async fn check_health(&self, downtime: &Downtime) {
        let uptime = downtime.uptime();
        if downtime.check_store(self.write()).await.is_ok() {
            self.sim.state().disk_uptime = uptime.clone();
            let as_of = uptime.serving_at;
            downtime.record_uptime(uptime, as_of);
        }
    }

    async fn past_retention(&self, _: Timestamp, _: IsLoaded<'_>) -> Vec<RoomCode> {
        Vec::new()
    }

    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()> {
        self.log.delete(rooms).await
    }

    fn scan(&self) -> Scan {
        self.log.scan()
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()> {
        self.log.rewrite(room, edit).await
    }

    async fn wipe(&self) -> anyhow::Result<()> {
        self.log.wipe().await
    }

    async fn size(&self) -> anyhow::Result<u64> {
        self.log.size().await
    }

    fn is_ready(&self) -> bool {
        !self.sim.state().has_fault(Fault::DiskFull)
    }
}
