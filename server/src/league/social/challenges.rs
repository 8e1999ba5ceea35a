//! Sends and declines challenges.

use std::collections::HashSet;

use futures::future::try_join_all;
use inarow_protocol::{ErrorCode, PlayerId, Refusal, RoomCode, Rules, Seat, Why};

use crate::base::refusals::bad_field;
use crate::base::usage::Usage;
use crate::league::League;
use crate::league::index::NameKind;
use crate::league::model::facts::{Challenge, Fact};
use crate::league::paging::NEWEST;
use crate::rooms::registry::Failure;
use crate::rooms::{Command, Open};
use crate::settings::limits::Limits;
use crate::table::{Challenged, SENDER, SeatRequest, default_name};

/// Roughly how many bytes a challenge and its answers add to the ledger, for each of its players.
const BYTES_PER_PLAYER: usize = 1024;
/// How many of a sender's newest challenges are checked against their rooms before one more is refused.
const MAX_CHECKED: usize = 100;

fn check_list(sender: &PlayerId, players: &[PlayerId], rules: &Rules) -> Result<(), Refusal> {
    let mut seen = HashSet::new();
    if players.len() >= usize::from(rules.players()) {
        let problem = format_args!("has more players than the {} other seats", rules.players() - 1);
        Err(bad_field("invite", Why::OutOfRange, problem))
    } else if players.contains(sender) {
        Err(bad_field("invite", Why::Conflicting, "must not have the sender"))
    } else if let Some(player) = players.iter().find(|player| !seen.insert(*player)) {
        Err(bad_field("invite", Why::Conflicting, format_args!("has {player} twice")))
    } else {
        Ok(())
    }
}

fn refuse(why: Why) -> Refusal {
    let (code, problem) = match why {
        Why::NotMet => {
            (ErrorCode::NotAllowed, "has a player whom you have not met in a game or a tournament")
        }
        Why::Blocked => (ErrorCode::NotAllowed, "has a player who has blocked you"),
        _ => (ErrorCode::Limit, "would give you or that player too many unanswered challenges"),
    };
    Refusal::of_field(code, "invite", problem).because(why)
}

impl League {
    /// Checks a challenge, and stores it in the ledger. Returns the players to reserve seats for in `room`,
    /// which the caller must now create.
    pub(crate) async fn send_challenge(
        &self,
        room: RoomCode,
        rules: &Rules,
        from: &SeatRequest,
        players: Vec<PlayerId>,
        usage: &Usage,
    ) -> Result<Vec<Challenged>, Refusal> {
        let problem = "needs a player; say `hello` with a credential first";
        let anonymous = || Refusal::of_field(ErrorCode::Unauthorized, "invite", problem);
        let sender = from.player.as_ref().ok_or_else(anonymous)?;
        check_list(sender, &players, rules)?;
        if self.obstacle(sender, &players).await? == Some(Why::TooManyChallenges) {
            self.check_challenges_of(sender, usage).await?;
        }
        self.obstacle(sender, &players).await?.map_or(Ok(()), |why| Err(refuse(why)))?;
        self.services.capacity.allow_room()?;
        self.check_challenge_rates(sender, &players, usage)?;
        usage.count_write((1 + players.len()) * BYTES_PER_PLAYER);

        let at = self.services.time.now();
        let challenged = self.with_public_names(players.clone()).await?;
        let own_name = from.name.clone().unwrap_or_else(|| default_name(SENDER));
        let mut aliases = vec![self.registrar.alias(sender, own_name, NameKind::Own, at)];
        aliases.extend(challenged.iter().map(|Challenged { player, name }| {
            self.registrar.alias(player, name.clone(), NameKind::Assigned, at)
        }));
        let aliases = try_join_all(aliases).await?.into_iter().map(|alias| alias.key).collect();
        let challenge = Challenge { room, at, rules: rules.clone(), aliases };
        self.index.write(&format!("challenge.{room}"), &Fact::Challenged { challenge }).await?;
        // The index ignores a challenge if a block, an erasure or another challenge got into the ledger first.
        if !self.index.client().read(move |tx| tx.has_challenge(room)).await? {
            return Err(refuse(
                self.obstacle(sender, &players).await?.unwrap_or(Why::TooManyChallenges),
            ));
        }
        Ok(challenged)
    }

    /// Why `sender` may not challenge `players`, if there is a reason.
    async fn obstacle(
        &self,
        sender: &PlayerId,
        players: &[PlayerId],
    ) -> Result<Option<Why>, Refusal> {
        let (sender, players) = (sender.clone(), players.to_vec());
        let read = self.index.client().read(move |tx| {
            for player in &players {
                if !tx.have_met(&sender, player)? {
                    return Ok(Some(Why::NotMet));
                }
            }
            tx.obstacle_to_challenge(&sender, &players)
        });
        read.await
    }

    /// Takes those of a player's challenges that have ended out of the ledger, if their rooms have not yet.
    async fn check_challenges_of(&self, player: &PlayerId, usage: &Usage) -> Result<(), Refusal> {
        let asked = player.clone();
        let read =
            self.index.client().read_stale(move |tx| tx.challenges_of(&asked, NEWEST, MAX_CHECKED));
        for (_, open) in read.await? {
            self.check_challenge(&open, usage).await;
        }
        Ok(())
    }

    fn check_challenge_rates(
        &self,
        sender: &PlayerId,
        players: &[PlayerId],
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let (to_one, now) = (usage.rate(Limits::challenges_to_one()), self.services.time.now());
        for player in players {
            let what = (Why::TooManyChallenges, "challenges to that player");
            self.player_rates.take((sender, player), to_one, now, what)?;
            // Guests cost nothing to make, so their address has the same limit.
            self.player_rates.take((usage.key(), player), to_one, now, what)?;
        }
        self.player_rates.take(
            sender,
            usage.rate(Limits::challenges()),
            now,
            (Why::TooManyChallenges, "challenges"),
        )
    }

    async fn with_public_names(&self, players: Vec<PlayerId>) -> Result<Vec<Challenged>, Refusal> {
        let read = self.index.client().read_stale(move |tx| {
            let with_name = |(player, seat)| {
                let typed = tx.public_name(&player)?.filter(|it| it.is_typed);
                Ok(Challenged {
                    player,
                    name: typed.map_or_else(|| default_name(Seat(seat)), |it| it.name),
                })
            };
            players.into_iter().zip(SENDER.0 + 1..).map(with_name).collect()
        });
        read.await
    }

    /// Declines the challenge to `player` in `room`. Succeeds too if there is none, unless the player has a seat.
    pub(crate) async fn decline_challenge(
        &self,
        player: PlayerId,
        room: RoomCode,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let asked = player.clone();
        let mut is_waiting = false;
        if let Some(open) =
            self.index.client().read(move |tx| tx.challenge_in(room, &asked)).await?
        {
            self.decline_in_room(&player, room).await?;
            let mut seats = self.check_challenge(&open, usage).await;
            // The invitation is still there only if the room's log could not be read to its end.
            if seats.invited.contains(open.own_seat) {
                seats.remove(open.own_seat);
                self.registrar.write_challenge_seats(room, seats).await?;
            }
            is_waiting = seats.is_open() && seats.waiting.contains(open.own_seat);
        }
        let is_playing = self.index.client().read(move |tx| {
            let games = tx.open_games_in(room)?;
            let people = tx.people(games.iter().flat_map(|game| game.aliases()))?;
            Ok(people.values().any(|(id, _)| *id == player))
        });
        if is_waiting || is_playing.await? {
            let message = "the player has taken a seat in that room; send `leave` there instead";
            return Err(Refusal::new(ErrorCode::Conflict, message));
        }
        Ok(())
    }

    /// Frees the seat that `room` reserves for `player`. A missing or unreadable room counts as having none.
    pub(super) async fn decline_in_room(
        &self,
        player: &PlayerId,
        room: RoomCode,
    ) -> Result<(), Refusal> {
        let mail = |respond| Command::DeclineChallenge { player: player.clone(), respond };
        match self.registry.ask(room, &Open::Existing, mail).await {
            Err(Failure::Refused(it))
                if it.code != ErrorCode::NoSuchRoom && it.why != Some(Why::RoomUnreadable) =>
            {
                Err(it)
            }
            _ => Ok(()),
        }
    }
}
