//! Keeps one player's lists of rooms and tournaments up to date, for a connection that has subscribed.

use std::future::pending;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use inarow_protocol::http::{PlayerRoom, TournamentState, TournamentSummary};
use inarow_protocol::{PlayerId, Refusal, TournamentId};
use tokio::sync::watch;

use super::paging::NEWEST;
use super::tournaments::TOURNAMENTS_PER_PAGE;
use super::{League, Viewer};
use crate::base::usage::Usage;

/// How many of a player's newest rooms are listed, and how many of their newest tournaments are searched.
const MAX_ITEMS: usize = 100;

pub(crate) struct PlayerLists {
    pub(crate) rooms: Vec<PlayerRoom>,
    pub(crate) tournaments: Vec<TournamentSummary>,
    league: League,
    player: PlayerId,
    own_changes: watch::Receiver<()>,
    tournament_changes: Vec<watch::Receiver<()>>,
    are_rooms_stale: bool,
}

impl PlayerLists {
    pub(crate) fn new(league: League, player: PlayerId) -> Self {
        Self {
            rooms: Vec::new(),
            tournaments: Vec::new(),
            own_changes: league.index.subscribe_to_player(&player),
            tournament_changes: Vec::new(),
            are_rooms_stale: true,
            league,
            player,
        }
    }

    /// Reads whatever may have changed. The work counts against the download limit of `reader`.
    pub(crate) async fn refresh(&mut self, reader: &Usage) -> Result<(), Refusal> {
        self.are_rooms_stale |= self.own_changes.borrow_and_update().has_changed();
        if self.are_rooms_stale {
            let page = self.league.player_rooms(self.player.clone(), None, MAX_ITEMS, reader);
            self.rooms = page.await?.rooms;
            self.are_rooms_stale = false;
        }
        // Subscribe to each tournament before reading it, so that no change is missed.
        loop {
            let followed = self.unfinished_tournaments();
            let index = &self.league.index;
            self.tournament_changes =
                followed.iter().map(|id| index.subscribe_to_tournament(*id)).collect();
            self.read_tournaments().await?;
            if self.unfinished_tournaments().iter().all(|id| followed.contains(id)) {
                return Ok(());
            }
        }
    }

    fn unfinished_tournaments(&self) -> Vec<TournamentId> {
        self.tournaments.iter().filter(|it| is_unfinished(it)).map(|it| it.id).collect()
    }

    async fn read_tournaments(&mut self) -> Result<(), Refusal> {
        let page =
            self.league.tournaments_before(Viewer::Player(self.player.clone()), NEWEST, MAX_ITEMS);
        let newest_first = page.await?.tournaments.into_iter().enumerate();
        let shown =
            newest_first.filter(|(age, it)| *age < TOURNAMENTS_PER_PAGE || is_unfinished(it));
        self.tournaments = shown.map(|(_, tournament)| tournament).collect();
        Ok(())
    }

    /// Waits until either list may have changed since it was read.
    pub(crate) async fn changed(&mut self) {
        let tournaments = self.tournament_changes.iter_mut().map(watch::Receiver::changed);
        let mut tournaments: FuturesUnordered<_> = tournaments.collect();
        tokio::select! {
            Ok(()) = self.own_changes.changed() => self.are_rooms_stale = true,
            Some(Ok(())) = tournaments.next() => {}
            else => pending().await,
        }
    }
}

fn is_unfinished(tournament: &TournamentSummary) -> bool {
    tournament.state != TournamentState::Finished
}
