//! A player who drops, misses a move, and resumes with `token` and `since`.

use anyhow::{Context, Result};
use inarow_protocol::{Seat, Seq};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::table::{Game, Table, all_expect, position};
use crate::client::{Client, Entry, Role, join};
use crate::message::Expected;

/// On average, one move in this many is missed by someone.
const MOVES_PER_DROP: u32 = 4;

pub(super) struct Absence {
    pub(super) seat: Seat,
    since: Seq,
}

impl Absence {
    /// Now and then, cuts off a player other than `mover` and waits until the rest have been told.
    pub(super) async fn maybe_begin(
        table: &mut Table,
        mover: Seat,
        rng: &mut impl Rng,
    ) -> Result<Option<Self>> {
        let other = table.rules().seats().filter(|&seat| seat != mover).choose(rng);
        let Some(seat) = other.filter(|_| rng.random_ratio(1, MOVES_PER_DROP)) else {
            return Ok(None);
        };
        let player = table.clients.remove(position(seat));
        let since = player.seen().expect("the player is in a room");
        player.cut()?;
        all_expect(&mut table.clients, &Expected::Presence { seat, online: false }).await?;
        Ok(Some(Self { seat, since }))
    }

    /// Comes back through any of the servers, and must be sent exactly what was missed.
    pub(super) async fn end(
        self,
        table: &mut Table,
        game: &Game,
        missed: &Expected<'_>,
        rng: &mut impl Rng,
    ) -> Result<()> {
        let Self { seat, since } = self;
        let server = rng.random_range(0..table.stage.plan.urls.len());
        let connect = Client::connect(table.stage.clone(), table.index, Role::Player(seat), server);
        let mut player = connect.await.context("resuming")?;
        let entry = Entry::Resume(Some(game.tokens[position(seat)].clone()), since);
        player.ask(join(game.code, entry), &Expected::Resumed(Some(seat), since)).await?;
        player.expect(&Expected::Presence { seat, online: false }).await?;
        player.expect(missed).await?;
        table.clients.insert(position(seat), player);
        all_expect(&mut table.clients, &Expected::Presence { seat, online: true }).await?;

        let counts = &mut table.tally().counts;
        counts.resumes += 1;
        counts.deliveries += 1;
        Ok(())
    }
}
