//! One node's connection to a simulated broker, which misbehaves in every way that `Broker` allows.

use std::mem;
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use inarow_protocol::RoomCode;
use rand::prelude::*;
use tokio::time::sleep;

use super::Sim;
use super::state::{Fault, Feed, SimState};
use crate::store::{Broker, Offset, Rejection, Retention, Space, StoredMessage, Topic};

/// How long a call waits before it times out.
const TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct NodeBroker {
    pub(super) sim: Sim,
    pub(super) node: usize,
}

impl NodeBroker {
    /// Waits for one network delay, and fails if the node is cut off.
    async fn network_delay(&self) -> anyhow::Result<()> {
        let delay = self.sim.state().delay();
        let lag = self.sim.state().nodes[self.node].lag;
        sleep(delay + lag).await;
        ensure!(self.is_connected(), "cut off");
        Ok(())
    }

    pub(super) async fn call<T>(
        &self,
        answer: impl FnOnce(&mut SimState) -> T,
    ) -> anyhow::Result<T> {
        self.network_delay().await?;
        let answer = answer(&mut self.sim.state());
        self.network_delay().await.map(|()| answer)
    }

    async fn read<T>(&self, answer: impl FnOnce(&mut SimState) -> T) -> anyhow::Result<T> {
        self.sim.state().reads += 1;
        self.call(answer).await
    }

    fn check_space(&self) -> Result<(), Rejection> {
        let is_full = self.sim.state().has_fault(Fault::DiskFull);
        if is_full { Err(Rejection::Full(anyhow!("no space"))) } else { Ok(()) }
    }

    async fn time_out<T>(&self) -> anyhow::Result<T> {
        sleep(TIMEOUT).await;
        bail!("timed out")
    }

    /// Stores an append later, after its sender has timed out.
    fn store_late(&self, room: RoomCode, expected: Offset, payload: Bytes) {
        let mut state = self.sim.state();
        let delay = state.random_millis(500..4000);
        state.schedule(delay, move |state| {
            state.store(room, expected, payload);
        });
    }

    async fn append_entry(
        &self,
        room: RoomCode,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        self.network_delay().await.map_err(Rejection::NotStored)?;
        self.check_space()?;
        let write_kind = super::write_kind_of(&payload);
        self.sim
            .check_fail_point(self.node, write_kind, false)
            .await
            .map_err(Rejection::NotStored)?;
        if mem::take(&mut self.sim.state().nodes[self.node].panics_on_append) {
            panic!("injected fault");
        }
        let (is_electing, should_fail, fault) = {
            let mut state = self.sim.state();
            (
                state.has_fault(Fault::StoreUnresponsive),
                state.should_fail(),
                state.rng.random_range(0..4),
            )
        };
        match should_fail.then_some(fault) {
            Some(0) => self.store_late(room, expected, payload),
            Some(1) => {}
            _ if is_electing => return Err(Rejection::NotStored(anyhow!("no leader"))),
            Some(_) => drop(self.sim.state().store(room, expected, payload)),
            None => {
                let offset = {
                    let mut state = self.sim.state();
                    if let Some(time) = state.nodes[self.node].cut_after_append.take() {
                        state.inject(Fault::CutOff(self.node), time);
                    }
                    state.store(room, expected, payload)
                };
                self.sim
                    .check_fail_point(self.node, write_kind, true)
                    .await
                    .map_err(Rejection::Unknown)?;
                self.network_delay().await.map_err(Rejection::Unknown)?;
                return offset.ok_or(Rejection::Mismatch);
            }
        }
        self.time_out().await.map_err(Rejection::Unknown)
    }

    async fn last_entry(&self, room: RoomCode) -> anyhow::Result<Option<StoredMessage>> {
        let answer = self.read(|state| match state.has_fault(Fault::StoreUnresponsive) {
            false => Some(state.messages(room).last().cloned()),
            // Simulates a stale read from a leader that does not know it has been replaced.
            true => state.should_fail().then(|| state.messages(room).iter().nth_back(1).cloned()),
        });
        match answer.await? {
            Some(last) => Ok(last),
            None => self.time_out().await,
        }
    }

    async fn uptime(&self) -> anyhow::Result<Option<StoredMessage>> {
        match self
            .call(|state| {
                (!state.has_fault(Fault::StoreUnresponsive)).then(|| state.broker_uptime.clone())
            })
            .await?
        {
            Some(uptime) => Ok(uptime),
            None => self.time_out().await,
        }
    }

    async fn store_uptime(&self, expected: Offset, payload: Bytes) -> Result<Offset, Rejection> {
        self.check_space()?;
        let stored = self.call(|state| {
            let is_expected =
                state.broker_uptime.as_ref().map_or(0, |last| last.offset) == expected;
            let next = StoredMessage { offset: expected + 1, payload };
            is_expected.then(|| state.broker_uptime.insert(next).offset)
        });
        stored.await.map_err(Rejection::Unknown)?.ok_or(Rejection::Mismatch)
    }

    async fn add_note(
        &self,
        key: &str,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        self.check_space()?;
        let stored = self.call(|state| state.notes.add(key, expected, payload));
        stored.await.map_err(Rejection::Unknown)?.ok_or(Rejection::Mismatch)
    }
}

#[async_trait]
impl Broker for NodeBroker {
    async fn append(
        &self,
        topic: Topic<'_>,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        match topic {
            Topic::Room(room) => self.append_entry(room, expected, payload).await,
            Topic::Note(key) => self.add_note(key, expected, payload).await,
            Topic::Uptime => self.store_uptime(expected, payload).await,
        }
    }

    async fn last(&self, topic: Topic<'_>) -> anyhow::Result<Option<StoredMessage>> {
        match topic {
            Topic::Room(room) => self.last_entry(room).await,
            Topic::Note(key) => self.call(|state| state.notes.last(key)).await,
            Topic::Uptime => self.uptime().await,
        }
    }

    async fn purge(&self, topic: Topic<'_>, through: Option<Offset>) -> anyhow::Result<()> {
        self.call(|state| match topic {
            Topic::Room(room) => {
                state.remove(room, |offset| through.is_none_or(|last| offset <= last))
            }
            Topic::Note(filter) => state.notes.purge(filter, through),
            Topic::Uptime => panic!("the uptime is never purged"),
        })
        .await
    }

    async fn erase(&self, topic: Topic<'_>, offset: Offset) -> anyhow::Result<()> {
        self.call(|state| match topic {
            Topic::Room(room) => state.remove(room, |other| other == offset),
            Topic::Note(_) => state.notes.erase(offset),
            Topic::Uptime => panic!("the uptime is never erased"),
        })
        .await
    }

    async fn after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<StoredMessage>> {
        self.read(|state| {
            let most = state.rng.random_range(1..50);
            let later = state.replica(room).iter().filter(|stored| stored.offset > offset);
            later.take(most).cloned().collect()
        })
        .await
    }

    fn shards(&self) -> Vec<u8> {
        vec![1]
    }

    async fn end(&self, _: u8) -> anyhow::Result<Offset> {
        self.call(|state| state.offset).await
    }

    async fn scan(
        &self,
        _: u8,
        offset: Offset,
        count: u64,
    ) -> anyhow::Result<Vec<(RoomCode, StoredMessage)>> {
        self.read(|state| {
            let most = state.rng.random_range(1..=count) as usize;
            let of_room =
                |room| state.messages(room).iter().map(move |stored| (room, stored.clone()));
            let mut later = Vec::from_iter(
                state.rooms().into_iter().flat_map(of_room).filter(|(_, it)| it.offset > offset),
            );
            later.sort_by_key(|(_, stored)| stored.offset);
            later.into_iter().take(most).collect()
        })
        .await
    }

    async fn send_append_notices(&self, append_notices: Bytes) {
        let send = |state: &mut SimState| {
            for subscriber in state.append_notices.clone() {
                if !state.should_fail() {
                    let _ = subscriber.unbounded_send(append_notices.clone());
                }
            }
        };
        let _ = self.call(send).await;
    }

    async fn append_notices(&self) -> anyhow::Result<BoxStream<'static, Bytes>> {
        let (sender, append_notices) = futures::channel::mpsc::unbounded();
        self.sim.state().append_notices.push(sender);
        Ok(append_notices.boxed())
    }

    async fn feed(&self, room: RoomCode) -> anyhow::Result<BoxStream<'static, StoredMessage>> {
        let (sender, messages) = futures::channel::mpsc::unbounded();
        self.sim.state().feeds.push(Feed { node: self.node, room, sender });
        Ok(messages.boxed())
    }

    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, StoredMessage)>> {
        self.call(|state| state.notes.next(filter, offset)).await
    }

    async fn size(&self) -> anyhow::Result<u64> {
        bail!("no simulation limits the store")
    }

    async fn space(&self) -> anyhow::Result<Option<Space>> {
        Ok(None)
    }

    async fn check(&self) -> anyhow::Result<()> {
        match self.call(|state| state.has_fault(Fault::StoreUnresponsive)).await? {
            true => self.time_out().await,
            false => Ok(()),
        }
    }

    fn is_connected(&self) -> bool {
        !self.sim.state().has_fault(Fault::CutOff(self.node))
    }

    fn retention(&self) -> Retention {
        Retention { played: None }
    }

    fn new_code(&self) -> RoomCode {
        RoomCode::new(1, self.sim.state().rng.random())
    }
}
