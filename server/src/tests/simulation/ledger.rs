//! One node's connection to the ledger. A call can be slow, fail, lose its reply or take effect
//! late.

use std::sync::Arc;

use anyhow::{bail, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use futures::FutureExt;
use rand::prelude::*;
use tokio::time::sleep;

use super::state::Fault;
use super::{Sim, TICK};
use crate::store::MemoryLedger;
use crate::store::ledger::{FactNumber, Ledger, StoredFact};

pub(super) struct NodeLedger {
    pub(super) sim: Sim,
    pub(super) node: usize,
}

impl NodeLedger {
    async fn connect(&self) -> anyhow::Result<Arc<MemoryLedger>> {
        let delay = self.sim.state().delay();
        sleep(delay).await;
        while self.sim.state().has_fault(Fault::StoreUnresponsive) {
            sleep(TICK).await;
        }
        ensure!(!self.sim.state().has_fault(Fault::CutOff(self.node)), "cut off");
        Ok(self.sim.state().ledger.clone())
    }
}

#[async_trait]
impl Ledger for NodeLedger {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let ledger = self.connect().await?;
        ensure!(!self.sim.state().has_fault(Fault::DiskFull), "no space");
        let kind = key.split('.').next().unwrap_or_default();
        self.sim.check_fail_point(self.node, kind, false).await?;
        let (should_fail, fault) = {
            let mut state = self.sim.state();
            (state.should_fail(), state.rng.random_range(0..3))
        };
        match should_fail.then_some(fault) {
            None => {
                ledger.insert(key, body).await?;
                return self.sim.check_fail_point(self.node, kind, true).await;
            }
            Some(0) => ledger.insert(key, body).await?,
            Some(1) => {
                let (key, mut state) = (key.to_owned(), self.sim.state());
                let delay = state.random_millis(500..4000);
                state.schedule(delay, move |_| drop(ledger.insert(&key, body).now_or_never()));
            }
            Some(_) => {}
        }
        bail!("timed out")
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<StoredFact>> {
        self.connect().await?.get(key).await
    }

    async fn after(&self, number: FactNumber) -> anyhow::Result<Vec<StoredFact>> {
        let mut facts = self.connect().await?.after(number).await?;
        // Simulates a read from a replica that is behind.
        if self.sim.state().should_fail() {
            facts.pop();
        }
        Ok(facts)
    }

    async fn of_kind(
        &self,
        kind: &str,
        after: Option<StoredFact>,
    ) -> anyhow::Result<Vec<StoredFact>> {
        let ledger = self.sim.state().ledger.clone();
        ledger.of_kind(kind, after).await
    }

    async fn end(&self) -> anyhow::Result<FactNumber> {
        self.connect().await?.end().await
    }

    async fn remove(&self, keys: &[String], hold_text: bool) -> anyhow::Result<()> {
        self.connect().await?.remove(keys, hold_text).await
    }
}
