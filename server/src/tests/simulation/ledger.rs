//! One node's way to the ledger, on which a call can be slow, fail, lose its answer or land late.

use std::sync::Arc;

use anyhow::{bail, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use futures::FutureExt;
use rand::prelude::*;
use tokio::time::sleep;

use super::world::Fault;
use super::{Sim, TICK};
use crate::store::MemoryLedger;
use crate::store::ledger::{FactNumber, Ledger, StoredFact};

pub(super) struct NodeLedger {
    pub(super) sim: Sim,
    pub(super) node: usize,
}

impl NodeLedger {
    async fn reach(&self) -> anyhow::Result<Arc<MemoryLedger>> {
        let delay = self.sim.world().delay();
        sleep(delay).await;
        while self.sim.world().has(Fault::StoreStuck) {
            sleep(TICK).await;
        }
        ensure!(!self.sim.world().has(Fault::CutOff(self.node)), "cut off");
        Ok(self.sim.world().ledger.clone())
    }
}

#[async_trait]
impl Ledger for NodeLedger {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let ledger = self.reach().await?;
        ensure!(!self.sim.world().has(Fault::DiskFull), "no space");
        let kind = key.split('.').next().unwrap_or_default();
        self.sim.pass(self.node, kind, false).await?;
        let (is_unlucky, fault) = {
            let mut world = self.sim.world();
            (world.is_unlucky(), world.rng.random_range(0..3))
        };
        match is_unlucky.then_some(fault) {
            None => {
                ledger.insert(key, body).await?;
                return self.sim.pass(self.node, kind, true).await;
            }
            Some(0) => ledger.insert(key, body).await?,
            Some(1) => {
                let (key, mut world) = (key.to_owned(), self.sim.world());
                let delay = world.millis(500..4000);
                world.after(delay, move |_| drop(ledger.insert(&key, body).now_or_never()));
            }
            Some(_) => {}
        }
        bail!("timed out")
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<StoredFact>> {
        self.reach().await?.get(key).await
    }

    async fn after(&self, number: FactNumber) -> anyhow::Result<Vec<StoredFact>> {
        let mut facts = self.reach().await?.after(number).await?;
        // A replica that is behind.
        if self.sim.world().is_unlucky() {
            facts.pop();
        }
        Ok(facts)
    }

    async fn of_kind(
        &self,
        kind: &str,
        after: Option<StoredFact>,
    ) -> anyhow::Result<Vec<StoredFact>> {
        let ledger = self.sim.world().ledger.clone();
        ledger.of_kind(kind, after).await
    }

    async fn end(&self) -> anyhow::Result<FactNumber> {
        self.reach().await?.end().await
    }

    async fn remove(&self, keys: &[String], hold_text: bool) -> anyhow::Result<()> {
        self.reach().await?.remove(keys, hold_text).await
    }
}
