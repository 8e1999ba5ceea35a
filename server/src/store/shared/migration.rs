//! Records in the cluster which file `inarow migrate` is copying, and whether it has finished.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::SharedLog;

const KEY: &str = "migration";

#[derive(Serialize, Deserialize)]
pub(crate) struct Migration {
    /// Identifies the file. It changes if a server runs on the file again.
    pub(crate) fingerprint: String,
    /// Until the copy is finished, nodes refuse to start on this cluster.
    pub(crate) is_finished: bool,
}

impl SharedLog {
    pub(crate) async fn migration(&self) -> Result<Option<Migration>> {
        let note = self.shared.retry(|| self.shared.broker.note(KEY)).await?;
        Ok(note.map(|note| serde_json::from_slice(&note.payload)).transpose()?)
    }

    pub(crate) async fn save_migration(&self, migration: &Migration) -> Result<()> {
        let (broker, payload) = (&self.shared.broker, serde_json::to_vec(migration)?);
        let replace = || async {
            let expected = broker.note(KEY).await?.map_or(0, |note| note.offset);
            broker.add_note(KEY, expected, payload.clone().into()).await?;
            Ok(())
        };
        self.shared.retry(replace).await
    }
}
