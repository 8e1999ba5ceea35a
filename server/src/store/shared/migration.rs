//! Stores how far `inarow migrate` has got with copying a file into the cluster.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{SharedLog, Topic};

const MIGRATION_STATUS_TOPIC: Topic = Topic::Note("migration");

/// Which file `inarow migrate` is copying into the cluster, and whether it has finished.
#[derive(Serialize, Deserialize)]
pub(crate) struct Migration {
    /// A hash of the SQLite file's state. The hash changes if a server uses the file again.
    pub(crate) fingerprint: String,
    /// Until the copy is finished, nodes refuse to start on this cluster.
    pub(crate) is_finished: bool,
}

impl SharedLog {
    pub(crate) async fn migration(&self) -> Result<Option<Migration>> {
        let note = self.shared.retry(|| self.shared.broker.last(MIGRATION_STATUS_TOPIC)).await?;
        Ok(note.map(|note| serde_json::from_slice(&note.payload)).transpose()?)
    }

    pub(crate) async fn save_migration(&self, migration: &Migration) -> Result<()> {
        let (broker, payload) = (&self.shared.broker, serde_json::to_vec(migration)?);
        let replace = || async {
            let expected = broker.last(MIGRATION_STATUS_TOPIC).await?.map_or(0, |note| note.offset);
            broker.append(MIGRATION_STATUS_TOPIC, expected, payload.clone().into()).await?;
            Ok(())
        };
        self.shared.retry(replace).await
    }
}
