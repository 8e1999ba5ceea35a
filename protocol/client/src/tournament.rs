//! Follows a tournament, downloading only the parts that have changed.

use inarow_protocol::TournamentId;
use inarow_protocol::http::{Tournament, TournamentParts};

use crate::client::Client;
use crate::error::{Error, Result};

/// Follows one tournament. [`Client::follow_tournament`] returns one.
pub struct TournamentFollower {
    client: Client,
    id: TournamentId,
    parts: Option<TournamentParts>,
}

impl Client {
    /// Returns a follower of a tournament. Nothing is fetched yet.
    pub fn follow_tournament(&self, id: TournamentId) -> TournamentFollower {
        TournamentFollower { client: self.clone(), id, parts: None }
    }
}

impl TournamentFollower {
    /// Returns the whole tournament: the first time at once, and then when it has changed. Changes that
    /// came since the last call are returned as one. Cancelling the call loses nothing.
    pub async fn next(&mut self) -> Result<Tournament> {
        loop {
            let (after, have) = match &self.parts {
                Some(parts) => (parts.summary.version, parts.have.as_str()),
                None => (0, TournamentParts::HAVE_NONE),
            };
            let route = format!("tournaments/{}?after={after}&wait=30s&have={have}", self.id);
            let mut parts: TournamentParts = self.client.get(&route).await?;
            if parts.summary.version == after && parts.have == have {
                continue;
            }
            if let Some(earlier) = self.parts.take() {
                parts.fill_from(earlier);
            }
            let whole = parts
                .join()
                .ok_or_else(|| Error::Protocol("the tournament lacks a part".into()))?;
            self.parts = Some(parts);
            return Ok(whole);
        }
    }
}
