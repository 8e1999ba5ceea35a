//! Keeps the ledger's challenges in step with their rooms.
//!
//! A challenge is in the ledger before its room exists, and the room then reports each answer. No transaction
//! spans the two stores, so a challenge is checked against its room's log whenever it is listed.

use futures::future::try_join_all;
use inarow_protocol::{Refusal, RoomCode};

use crate::base::usage::Usage;
use crate::league::League;
use crate::league::index::OpenChallenge;
use crate::rooms::challenge::seats_in_log;
use crate::rooms::last_status::LAST_EVENT_BYTES;
use crate::store::MAX_APPEND_DELAY;
use crate::table::ChallengeSeats;

impl League {
    /// Returns who is left in a challenge, and corrects the ledger if the room's log is ahead of it.
    pub(crate) async fn check_challenge(
        &self,
        open: &OpenChallenge,
        reader: &Usage,
    ) -> ChallengeSeats {
        let (room, sent_at) = (open.challenge.room, open.challenge.at);
        reader.throttle_download(LAST_EVENT_BYTES).await;
        let seats = match seats_in_log(&self.services, room, reader).await {
            Ok(Some(seats)) => seats.intersection(open.seats),
            // A room's first write can arrive late. The room then reports, which refreshes its players' lists.
            Ok(None) if self.services.time.now() < sent_at + MAX_APPEND_DELAY => {
                return ChallengeSeats::default();
            }
            Ok(None) => ChallengeSeats::default(),
            Err(_) => open.seats,
        };
        if seats != open.seats {
            // If this write fails, the next check repeats it.
            let _ = self.registrar.write_challenge_seats(room, seats).await;
        }
        seats
    }

    /// Ends any challenges in these rooms.
    pub(crate) async fn end_challenges(&self, rooms: &[RoomCode]) -> Result<(), Refusal> {
        let asked = rooms.to_vec();
        let read = self.index.internal().read(move |tx| {
            let with_challenge =
                |room| tx.has_challenge(room).map(|has| has.then_some(room)).transpose();
            asked.into_iter().filter_map(with_challenge).collect::<Result<Vec<_>, _>>()
        });
        let end = |room| self.registrar.write_challenge_seats(room, ChallengeSeats::default());
        try_join_all(read.await?.into_iter().map(end)).await.map(drop)
    }
}
