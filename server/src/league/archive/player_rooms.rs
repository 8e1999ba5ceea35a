//! Lists the rooms in which a player has an unfinished game, and whose turn it is in each.

use futures::{StreamExt, stream};
use inarow_protocol::http::{PlayerRoom, PlayerRoomsPage};
use inarow_protocol::{PlayerId, Refusal};

use super::response;
use crate::base::usage::Usage;
use crate::league::League;
use crate::league::model::facts::Game;
use crate::league::paging::{into_page, page_start};
use crate::rooms::last_status::{last_event, status_at, turn_end};

pub(crate) const ROOMS_PER_PAGE: usize = 20;
const MAX_READS_AT_ONCE: usize = 4;
/// Reading a room's last event counts as this many bytes against the reader's download limit.
const LAST_EVENT_BYTES: usize = 16 * 1024;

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
            let (mut games, next) = into_page(tx.open_games_of(&player, before, count + 1)?, count);
            // List each room once. A room briefly has two unrecorded games if the first has just ended or
            // failed to start.
            games.dedup_by_key(|game| game.room);
            let room = |game: Game| {
                let players = response::players_of(tx, &game)?;
                let Game { room, rules, .. } = game;
                anyhow::Ok(PlayerRoom {
                    room,
                    rules,
                    players,
                    status: None,
                    turn_ends_at: None,
                    invited: false,
                })
            };
            let rooms = games.into_iter().map(room).collect::<Result<_, _>>()?;
            Ok(PlayerRoomsPage { rooms, next })
        });
        let mut page = read.await?;
        let rooms = stream::iter(&mut page.rooms);
        rooms.for_each_concurrent(MAX_READS_AT_ONCE, |room| self.add_status(room, reader)).await;
        Ok(page)
    }

    /// Fills in a room's status. A room that cannot be read is listed without one, so that it spoils no other.
    async fn add_status(&self, listed: &mut PlayerRoom, reader: &Usage) {
        let services = &self.services;
        reader.throttle_download(LAST_EVENT_BYTES).await;
        let Ok(last) = last_event(services, listed.room).await else { return };
        listed.status = status_at(services, listed.room, &last, reader).await.ok();
        listed.turn_ends_at = turn_end(services, &last).map(|at| services.time.date_of(at));
    }
}
