//! A player who drops, misses a move, and resumes with `token` and `since`.

use anyhow::{Context, Result};
use inarow_protocol::Seat;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::group::{Game, Group, all_expect, seat_index};
use crate::client::{Client, Membership, Seen};
use crate::message::{Expected, Role};

/// On average, one move in this many is missed by someone.
const MOVES_PER_DROP: u32 = 4;

/// A player who is disconnected for one move.
pub(super) struct Absence {
    pub(super) seat: Seat,
    seen: Seen,
}

impl Absence {
    /// At random, disconnects a player other than `mover`, and waits until the rest have been told.
    pub(super) async fn maybe_begin(
        group: &mut Group,
        mover: Seat,
        rng: &mut impl Rng,
    ) -> Result<Option<Self>> {
        let other = group.rules().seats().filter(|&seat| seat != mover).choose(rng);
        let Some(seat) = other.filter(|_| rng.random_ratio(1, MOVES_PER_DROP)) else {
            return Ok(None);
        };
        let player = group.clients.remove(seat_index(seat));
        let seen = player.seen.expect("the player is in a room");
        player.reset()?;
        all_expect(&mut group.clients, &Expected::Presence { seat, online: false }).await?;
        Ok(Some(Self { seat, seen }))
    }

    /// Resumes through a random server, and checks that exactly the missed events arrive.
    pub(super) async fn end(
        self,
        group: &mut Group,
        game: &Game,
        missed: &Expected<'_>,
        rng: &mut impl Rng,
    ) -> Result<()> {
        let Self { seat, seen } = self;
        let server = rng.random_range(0..group.shared.plan.urls.len());
        let connect =
            Client::connect(group.shared.clone(), group.index, Role::Player(seat), server);
        let mut player = connect.await.context("resuming")?;
        let token = Some(game.tokens[seat_index(seat)].clone());
        let request = Membership { room: game.code, token }.resume_request(seen);
        player.ask(request, &Expected::Resumed(Some(seat), seen.seq)).await?;
        player.expect(&Expected::Presence { seat, online: false }).await?;
        player.expect(missed).await?;
        group.clients.insert(seat_index(seat), player);
        all_expect(&mut group.clients, &Expected::Presence { seat, online: true }).await?;

        let counts = &mut group.tally().counts;
        counts.resumes += 1;
        counts.deliveries += 1;
        Ok(())
    }
}
