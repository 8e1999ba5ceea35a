//! One node's view of a broker that takes every liberty its trait allows.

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
use super::world::{Fault, Feed, World};
use crate::store::{Broker, Offset, Rejection, Retention, Space, StoredMessage, Topic};

/// How long a call waits for an answer that does not come.
const TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct NodeBroker {
    pub(super) sim: Sim,
    pub(super) node: usize,
}

impl NodeBroker {
    /// Carries a request or its answer.
    async fn travel(&self) -> anyhow::Result<()> {
        let delay = self.sim.world().delay();
        let lag = self.sim.world().nodes[self.node].lag;
        sleep(delay + lag).await;
        ensure!(self.is_connected(), "cut off");
        Ok(())
    }

    pub(super) async fn call<T>(&self, answer: impl FnOnce(&mut World) -> T) -> anyhow::Result<T> {
        self.travel().await?;
        let answer = answer(&mut self.sim.world());
        self.travel().await.map(|()| answer)
    }

    async fn read<T>(&self, answer: impl FnOnce(&mut World) -> T) -> anyhow::Result<T> {
        self.sim.world().reads += 1;
        self.call(answer).await
    }

    fn check_space(&self) -> Result<(), Rejection> {
        let is_full = self.sim.world().has(Fault::DiskFull);
        if is_full { Err(Rejection::Full(anyhow!("no space"))) } else { Ok(()) }
    }

    async fn time_out<T>(&self) -> anyhow::Result<T> {
        sleep(TIMEOUT).await;
        bail!("timed out")
    }

    /// Has an append arrive after its sender has given up on it.
    fn store_late(&self, room: RoomCode, expected: Offset, payload: Bytes) {
        let mut world = self.sim.world();
        let delay = world.millis(500..4000);
        world.after(delay, move |world| {
            world.store(room, expected, payload);
        });
    }

    async fn append_entry(
        &self,
        room: RoomCode,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        self.travel().await.map_err(Rejection::NotStored)?;
        self.check_space()?;
        let step = super::step_in(&payload);
        self.sim.pass(self.node, step, false).await.map_err(Rejection::NotStored)?;
        if mem::take(&mut self.sim.world().nodes[self.node].panics_on_append) {
            panic!("on cue");
        }
        let (is_electing, is_unlucky, fault) = {
            let mut world = self.sim.world();
            (world.has(Fault::StoreStuck), world.is_unlucky(), world.rng.random_range(0..4))
        };
        match is_unlucky.then_some(fault) {
            Some(0) => self.store_late(room, expected, payload),
            Some(1) => {}
            _ if is_electing => return Err(Rejection::NotStored(anyhow!("no leader"))),
            Some(_) => drop(self.sim.world().store(room, expected, payload)),
            None => {
                let offset = {
                    let mut world = self.sim.world();
                    if let Some(time) = world.nodes[self.node].cut_after_append.take() {
                        world.cause(Fault::CutOff(self.node), time);
                    }
                    world.store(room, expected, payload)
                };
                self.sim.pass(self.node, step, true).await.map_err(Rejection::Unknown)?;
                self.travel().await.map_err(Rejection::Unknown)?;
                return offset.ok_or(Rejection::Mismatch);
            }
        }
        self.time_out().await.map_err(Rejection::Unknown)
    }

    async fn last_entry(&self, room: RoomCode) -> anyhow::Result<Option<StoredMessage>> {
        let answer = self.read(|world| match world.has(Fault::StoreStuck) {
            false => Some(world.messages(room).last().cloned()),
            // A leader that has not heard that it is deposed.
            true => world.is_unlucky().then(|| world.messages(room).iter().nth_back(1).cloned()),
        });
        match answer.await? {
            Some(last) => Ok(last),
            None => self.time_out().await,
        }
    }

    async fn uptime(&self) -> anyhow::Result<Option<StoredMessage>> {
        match self
            .call(|world| (!world.has(Fault::StoreStuck)).then(|| world.broker_uptime.clone()))
            .await?
        {
            Some(uptime) => Ok(uptime),
            None => self.time_out().await,
        }
    }

    async fn store_uptime(&self, expected: Offset, payload: Bytes) -> Result<Offset, Rejection> {
        self.check_space()?;
        let stored = self.call(|world| {
            let is_expected =
                world.broker_uptime.as_ref().map_or(0, |last| last.offset) == expected;
            let next = StoredMessage { offset: expected + 1, payload };
            is_expected.then(|| world.broker_uptime.insert(next).offset)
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
        let stored = self.call(|world| world.notes.add(key, expected, payload));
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
            Topic::Note(key) => self.call(|world| world.notes.last(key)).await,
            Topic::Uptime => self.uptime().await,
        }
    }

    async fn purge(&self, topic: Topic<'_>, through: Option<Offset>) -> anyhow::Result<()> {
        self.call(|world| match topic {
            Topic::Room(room) => {
                world.remove(room, |offset| through.is_none_or(|last| offset <= last))
            }
            Topic::Note(filter) => world.notes.purge(filter, through),
            Topic::Uptime => panic!("the uptime is never purged"),
        })
        .await
    }

    async fn erase(&self, topic: Topic<'_>, offset: Offset) -> anyhow::Result<()> {
        self.call(|world| match topic {
            Topic::Room(room) => world.remove(room, |other| other == offset),
            Topic::Note(_) => world.notes.erase(offset),
            Topic::Uptime => panic!("the uptime is never erased"),
        })
        .await
    }

    async fn after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<StoredMessage>> {
        self.read(|world| {
            let most = world.rng.random_range(1..50);
            let later = world.replica(room).iter().filter(|stored| stored.offset > offset);
            later.take(most).cloned().collect()
        })
        .await
    }

    fn shards(&self) -> Vec<u8> {
        vec![1]
    }

    async fn end(&self, _: u8) -> anyhow::Result<Offset> {
        self.call(|world| world.offset).await
    }

    async fn scan(
        &self,
        _: u8,
        offset: Offset,
        count: u64,
    ) -> anyhow::Result<Vec<(RoomCode, StoredMessage)>> {
        self.read(|world| {
            let most = world.rng.random_range(1..=count) as usize;
            let of_room =
                |room| world.messages(room).iter().map(move |stored| (room, stored.clone()));
            let mut later = Vec::from_iter(
                world.rooms().into_iter().flat_map(of_room).filter(|(_, it)| it.offset > offset),
            );
            later.sort_by_key(|(_, stored)| stored.offset);
            later.into_iter().take(most).collect()
        })
        .await
    }

    async fn send_append_notices(&self, append_notices: Bytes) {
        let send = |world: &mut World| {
            for hearer in world.append_notices.clone() {
                if !world.is_unlucky() {
                    let _ = hearer.unbounded_send(append_notices.clone());
                }
            }
        };
        let _ = self.call(send).await;
    }

    async fn append_notices(&self) -> anyhow::Result<BoxStream<'static, Bytes>> {
        let (sender, append_notices) = futures::channel::mpsc::unbounded();
        self.sim.world().append_notices.push(sender);
        Ok(append_notices.boxed())
    }

    async fn feed(&self, room: RoomCode) -> anyhow::Result<BoxStream<'static, StoredMessage>> {
        let (sender, messages) = futures::channel::mpsc::unbounded();
        self.sim.world().feeds.push(Feed { node: self.node, room, sender });
        Ok(messages.boxed())
    }

    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, StoredMessage)>> {
        self.call(|world| world.notes.next(filter, offset)).await
    }

    async fn size(&self) -> anyhow::Result<u64> {
        bail!("no simulation limits the store")
    }

    async fn space(&self) -> anyhow::Result<Option<Space>> {
        Ok(None)
    }

    async fn check(&self) -> anyhow::Result<()> {
        match self.call(|world| world.has(Fault::StoreStuck)).await? {
            true => self.time_out().await,
            false => Ok(()),
        }
    }

    fn is_connected(&self) -> bool {
        !self.sim.world().has(Fault::CutOff(self.node))
    }

    fn retention(&self) -> Retention {
        Retention { played: None }
    }

    fn new_code(&self) -> RoomCode {
        RoomCode::new(1, self.sim.world().rng.random())
    }
}
