//! What the host can do about people and rooms: ban, close and erase.

use std::ops::ControlFlow;
use std::time::Duration;

use inarow_protocol::http::{Ban, BansPage};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, RoomCode, Why};

use super::facts::{Fact, digest, fresh_key};
use super::sweeper::aborted;
use super::{League, cut_page, not_found, position_in, unavailable};
use crate::rooms::registry::Failure;
use crate::rooms::{Mail, Open, Services, no_such_room, rerun};
use crate::settings::config::network;

const MAX_BANS: usize = 100_000;
const BANS_PAGE: usize = 100;
/// The most aliases in one fact, and the most of a player's games that are read at once.
const STEP: usize = 500;

/// The one way to write a ban, so that it is lifted however it is spelt.
fn canonical(ban: Ban) -> Result<Ban, Refusal> {
    let Ban::Address(text) = ban else { return Ok(ban) };
    let problem = "must be an address or a network, such as 192.0.2.0/24";
    let refuse =
        |_| Refusal::of_field(ErrorCode::BadRequest, "address", problem).because(Why::WrongValue);
    Ok(Ban::Address(network(&text).map_err(refuse)?.to_string()))
}

impl League {
    /// Stores a fact, and returns once it holds at this node.
    async fn decree(&self, kind: &str, fact: Fact) -> Result<(), Refusal> {
        self.books.write(&fresh_key(kind), &fact).await.map_err(unavailable)?;
        self.books.catch_up().await.map_err(unavailable)
    }

    pub(crate) async fn ban(&self, ban: Ban) -> Result<(), Refusal> {
        if self.books.bans.read().count() >= MAX_BANS {
            let message =
                format!("the server has {MAX_BANS} bans; lift some, or ban whole networks");
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::TooManyBans));
        }
        self.decree("ban", Fact::Banned { ban: canonical(ban)? }).await
    }

    pub(crate) async fn unban(&self, ban: Ban) -> Result<(), Refusal> {
        self.decree("ban", Fact::Unbanned { ban: canonical(ban)? }).await
    }

    pub(crate) async fn bans(&self, after: Option<&str>) -> Result<BansPage, Refusal> {
        let after = position_in("after", after)?.unwrap_or(0);
        self.books.catch_up().await.map_err(unavailable)?;
        let mut rows = self
            .books
            .ask(move |index| index.bans(after, BANS_PAGE + 1))
            .await
            .map_err(unavailable)?;
        let next = cut_page(&mut rows, BANS_PAGE);
        Ok(BansPage { bans: rows.into_iter().map(|(_, ban)| ban).collect(), next })
    }

    /// The log goes before the running game is recorded, so that no game goes on after its record.
    /// A repeat finishes whatever a failure has left.
    pub(crate) async fn close_room(&self, room: RoomCode) -> Result<(), Failure> {
        let Services { log, time, .. } = &*self.services;
        // A room whose log is damaged can be deleted too.
        if matches!(log.last_line(room).await, Ok(None)) && !self.registry.is_loaded(room) {
            self.look(room, true).await?;
            return Err(no_such_room().into());
        }
        // Its players go first, so that no game ends between this look and the deletion. A game that
        // has ended keeps its result, and a running one its moves, if they can be read.
        self.registry.expel(room);
        let _ = self.look(room, false).await;
        let table = rerun(room, &self.services, None, |_, _| ControlFlow::Continue(())).await.ok();
        let running = table.and_then(|table| {
            Some((table.open_game()?, table.outcome_as(aborted(), time.moment())))
        });
        log.delete(&[room]).await.map_err(unavailable)?;
        // This stands in for what follows, if that fails.
        self.look_in(room, Duration::from_secs(1));
        if let Some((id, outcome)) = running {
            let _ = self.books.record_now(id, outcome).await;
        }
        self.decree("closed", Fact::Closed { room }).await?;
        self.look(room, true).await
    }

    /// Resigns a player's games, and erases their aliases. That also takes them out of ratings and tournaments.
    pub(crate) async fn erase(&self, player: PlayerId) -> Result<(), Failure> {
        self.books.catch_up().await.map_err(unavailable)?;
        self.resign_all(&player).await?;
        let (digest, at) = (digest(&player), self.services.time.now());
        let aliases =
            self.books.ask(move |index| index.aliases(&player)).await.map_err(unavailable)?;
        if aliases.is_empty() {
            return Err(not_found("player").into());
        }
        for some in aliases.chunks(STEP) {
            self.decree(
                "erased",
                Fact::Erased { aliases: some.to_vec(), digest: digest.clone(), at },
            )
            .await?;
        }
        Ok(())
    }

    async fn resign_all(&self, player: &PlayerId) -> Result<(), Failure> {
        let mut before = None;
        loop {
            let asked = player.clone();
            let page = self
                .books
                .ask(move |index| index.playing(&asked, before, STEP))
                .await
                .map_err(unavailable)?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            before = Some(*last);
            for (_, open) in page {
                let mail = |done| Mail::Resign { player: player.clone(), done };
                match self.registry.ask(open.game.room, &Open::Existing, mail).await {
                    Err(Failure::Refused(refusal)) if refusal.code == ErrorCode::NoSuchRoom => {}
                    outcome => drop(outcome?),
                }
                // The record comes before the erasure, so that opponents are rated against a real rating.
                self.look(open.game.room, false).await?;
            }
        }
    }
}
