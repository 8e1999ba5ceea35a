//! Lists the rooms in which a player has a challenge or an unfinished game, and whose turn it is in each.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::future::ready;

use futures::{StreamExt, stream};
use inarow_protocol::http::{PlayerRoom, PlayerRoomsPage, RecordedPlayer};
use inarow_protocol::{Phase, PlayerId, Refusal, RoomCode, Rules, Status};

use super::response;
use crate::base::usage::Usage;
use crate::league::League;
use crate::league::index::OpenChallenge;
use crate::league::model::facts::{Challenge, Participant};
use crate::league::paging::{into_page, page_start};
use crate::rooms::last_status::{LAST_EVENT_BYTES, last_event, status_at, turn_end};

pub(crate) const ROOMS_PER_PAGE: usize = 20;
const MAX_READS_AT_ONCE: usize = 4;

fn listed(room: RoomCode, rules: Rules, players: Vec<RecordedPlayer>) -> PlayerRoom {
    PlayerRoom { room, rules, players, status: None, turn_ends_at: None, invited: false }
}

impl League {
    /// Returns up to `count` of a player's rooms, newest first. An unknown player gets an empty list.
    pub(crate) async fn player_rooms(
        &self,
        player: PlayerId,
        after: Option<&str>,
        count: usize,
        reader: &Usage,
    ) -> Result<PlayerRoomsPage, Refusal> {
        let before = page_start("after", after)?;
        let read = self.index.client().read(move |tx| {
            let mut rows = Vec::new();
            for (number, game) in tx.open_games_of(&player, before, count + 1)? {
                let players = response::players_of(tx, &game)?;
                rows.push((number, (listed(game.room, game.rules, players), None)));
            }
            for (number, open) in tx.challenges_of(&player, before, count + 1)? {
                let Challenge { room, rules, aliases, .. } = open.challenge.clone();
                let participants = Vec::from_iter(aliases.into_iter().map(Participant::Alias));
                let players = response::seated(tx, &rules, &participants)?;
                rows.push((number, (listed(room, rules, players), Some(open))));
            }
            rows.sort_by_key(|(number, _)| Reverse(*number));
            Ok(into_page(rows, count))
        });
        let (mut found, next) = read.await?;
        // List each room once. A room briefly has two entries when its challenge has just been accepted, or when
        // a game has just ended or failed to start.
        let mut seen = HashSet::new();
        found.retain(|(listed, _)| seen.insert(listed.room));
        let complete = async |(listed, challenge)| match challenge {
            Some(open) => self.with_answers(listed, &open, reader).await,
            None => Some(self.with_status(listed, reader).await),
        };
        let rooms = stream::iter(found).map(complete).buffered(MAX_READS_AT_ONCE);
        Ok(PlayerRoomsPage { rooms: rooms.filter_map(ready).collect().await, next })
    }

    /// Shows who is left in a room's challenge. Returns `None` if the list's own player is not.
    async fn with_answers(
        &self,
        mut listed: PlayerRoom,
        open: &OpenChallenge,
        reader: &Usage,
    ) -> Option<PlayerRoom> {
        let seats = self.check_challenge(open, reader).await;
        listed.players.retain(|player| seats.waiting.contains(player.seat));
        listed.invited = seats.invited.contains(open.own_seat);
        listed.status = Some(Status::new(Phase::Waiting, None));
        (seats.is_open() && seats.waiting.contains(open.own_seat)).then_some(listed)
    }

    /// Fills in a room's status. A room that cannot be read is listed without one, so that it spoils no other.
    async fn with_status(&self, mut listed: PlayerRoom, reader: &Usage) -> PlayerRoom {
        let services = &self.services;
        reader.throttle_download(LAST_EVENT_BYTES).await;
        let Ok(last) = last_event(services, listed.room).await else { return listed };
        listed.status = status_at(services, listed.room, &last, reader).await.ok();
        listed.turn_ends_at = turn_end(services, &last).map(|at| services.time.date_of(at));
        listed
    }
}
