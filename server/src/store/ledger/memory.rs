//! A ledger in memory, which is lost when the process ends.

use std::collections::{BTreeMap, HashMap};

use anyhow::ensure;
use async_trait::async_trait;
use bytes::Bytes;
use futures::{StreamExt, stream};
use parking_lot::Mutex;

use super::{FactNumber, Ledger, Pages, StoredFact, take_page};

/// The estimated memory for one fact, apart from its body.
const FACT_OVERHEAD: usize = 200;

pub(crate) struct MemoryLedger {
    max_bytes: usize,
    facts: Mutex<Facts>,
}

#[derive(Default)]
struct Facts {
    in_order: BTreeMap<FactNumber, StoredFact>,
    by_key: HashMap<String, FactNumber>,
    last: FactNumber,
    bytes: usize,
}

impl MemoryLedger {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self { max_bytes, facts: Mutex::default() }
    }
}

#[async_trait]
impl Ledger for MemoryLedger {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let facts = &mut *self.facts.lock();
        if !facts.by_key.contains_key(key) {
            ensure!(facts.bytes < self.max_bytes, "the archive has reached --max-memory-store");
            let number = facts.last + 1;
            facts.last = number;
            facts.bytes += FACT_OVERHEAD + body.len();
            facts.by_key.insert(key.into(), number);
            facts.in_order.insert(number, StoredFact { number, key: key.into(), body });
        }
        Ok(())
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<StoredFact>> {
        let facts = self.facts.lock();
        Ok(facts.by_key.get(key).map(|number| facts.in_order[number].clone()))
    }

    async fn after(&self, number: FactNumber) -> anyhow::Result<Vec<StoredFact>> {
        let facts = self.facts.lock();
        take_page(facts.in_order.range(number + 1..).map(|(_, fact)| Ok(fact.clone())))
    }

    fn of_kind(&self, kind: &'static str) -> Pages {
        let (facts, prefix) = (self.facts.lock(), format!("{kind}."));
        let found = facts.in_order.values().filter(|fact| fact.key.starts_with(&prefix));
        stream::iter([Ok(found.cloned().collect())]).boxed()
    }

    async fn end(&self) -> anyhow::Result<FactNumber> {
        Ok(self.facts.lock().in_order.last_key_value().map_or(0, |(number, _)| *number))
    }

    async fn remove(&self, keys: &[String], _: bool) -> anyhow::Result<()> {
        let Facts { by_key, in_order, bytes, .. } = &mut *self.facts.lock();
        for number in keys.iter().filter_map(|key| by_key.remove(key)) {
            *bytes -= in_order.remove(&number).map_or(0, |fact| FACT_OVERHEAD + fact.body.len());
        }
        Ok(())
    }
}
