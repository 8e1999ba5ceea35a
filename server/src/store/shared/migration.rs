//! The note that `inarow migrate` leaves in a cluster.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::SharedLog;

const KEY: &str = "migration";

#[derive(Serialize, Deserialize)]
pub(crate) struct Migration {
    /// Differs between files, and once a file has been used again.
    pub(crate) fingerprint: String,
    /// Until then the cluster holds only part of the file, and no node starts on it.
    pub(crate) is_finished: bool,
}

impl SharedLog {
    pub(crate) async fn migration(&self) -> Result<Option<Migration>> {
        let note = self.shared.persist(&self.shared.loads, || self.shared.broker.note(KEY)).await?;
        Ok(note.map(|note| serde_json::from_slice(&note.payload)).transpose()?)
    }

    pub(crate) async fn note_migration(&self, migration: &Migration) -> Result<()> {
        let (broker, payload) = (&self.shared.broker, serde_json::to_vec(migration)?);
        let replace = || async {
            let expected = broker.note(KEY).await?.map_or(0, |note| note.offset);
            broker.add_note(KEY, expected, payload.clone().into()).await?;
            Ok(())
        };
        self.shared.persist(&self.shared.loads, replace).await
    }
}
