//! Indexes open challenges, and lists them for each player who is left in one.

use anyhow::Result;
use inarow_protocol::{PlayerId, RoomCode, Seat, Why};
use rusqlite::Row;

use super::{IndexTransaction, Rows, checked_json, read_json};
use crate::league::model::facts::Challenge;
use crate::store::ledger::FactNumber;
use crate::table::{ChallengeSeats, SENDER};

/// The most unanswered challenges from one player to one other, from one player to anyone, and from anyone to one
/// player.
const MAX_TO_ONE: usize = 5;
const MAX_SENT: usize = 100;
const MAX_RECEIVED: usize = 30;

/// A challenge as one of its players has it.
pub(crate) struct OpenChallenge {
    pub(crate) challenge: Challenge,
    pub(crate) seats: ChallengeSeats,
    /// The seat of the player whose challenges were asked for.
    pub(crate) own_seat: Seat,
}

/// One row of `challenge_seats`.
struct ChallengeSeat {
    player_key: String,
    seat: Seat,
    is_invited: bool,
}

fn to_sets(rows: &[ChallengeSeat]) -> ChallengeSeats {
    ChallengeSeats {
        waiting: rows.iter().map(|row| row.seat).collect(),
        invited: rows.iter().filter(|row| row.is_invited).map(|row| row.seat).collect(),
    }
}

impl IndexTransaction<'_> {
    /// Indexes a challenge, unless a block or another challenge has come since its sender's node checked it.
    pub(super) fn add_challenge(&self, number: FactNumber, challenge: &Challenge) -> Result<()> {
        let mut rows = Vec::new();
        for (seat, alias) in challenge.rules.seats().zip(&challenge.aliases) {
            let row = |player_key| ChallengeSeat { player_key, seat, is_invited: seat != SENDER };
            rows.extend(self.player_key_of_alias(alias)?.map(row));
        }
        let keys = Vec::from_iter(rows.iter().map(|row| row.player_key.clone()));
        if !to_sets(&rows).is_open() || self.obstacle_by_key(&keys[0], &keys[1..])?.is_some() {
            return Ok(());
        }
        let row = (number, challenge.room.to_bits(), checked_json(challenge)?);
        self.execute("REPLACE INTO challenges VALUES (?, ?, ?)", row)?;
        self.save_seats(number, &rows)
    }

    /// Keeps only `seats` in the room's challenge.
    pub(super) fn update_challenge(&self, room: RoomCode, seats: ChallengeSeats) -> Result<()> {
        let Some(number) = self.challenge_number(room)? else { return Ok(()) };
        let mut rows = self.seats_of(number)?;
        rows.retain_mut(|row| {
            row.is_invited &= seats.invited.contains(row.seat);
            seats.waiting.contains(row.seat)
        });
        self.save_seats(number, &rows)
    }

    /// Takes an erased or banned player out of every challenge, which ends those that the player sent.
    pub(super) fn remove_from_challenges(&self, player_key: &str) -> Result<()> {
        let sql = "SELECT fact FROM challenge_seats WHERE player_key = ?";
        self.remove_player(self.select_values(sql, [player_key])?, player_key)
    }

    /// Takes a player out of the unanswered challenges from one sender.
    pub(super) fn remove_invitations(&self, sender_key: &str, player_key: &str) -> Result<()> {
        let sql = "SELECT fact FROM invitations WHERE sender_key = ? AND player_key = ?";
        self.remove_player(self.select_values(sql, [sender_key, player_key])?, player_key)
    }

    fn remove_player(&self, challenges: Vec<FactNumber>, player_key: &str) -> Result<()> {
        challenges.into_iter().try_for_each(|number| {
            let mut rows = self.seats_of(number)?;
            rows.retain(|row| row.player_key != player_key);
            self.save_seats(number, &rows)
        })
    }

    /// Replaces a challenge's rows, so that each of its players' lists is refreshed. Deletes one that has ended.
    fn save_seats(&self, number: FactNumber, rows: &[ChallengeSeat]) -> Result<()> {
        self.execute("DELETE FROM challenge_seats WHERE fact = ?", [number])?;
        if !to_sets(rows).is_open() {
            return self.execute("DELETE FROM challenges WHERE fact = ?", [number]);
        }
        rows.iter().try_for_each(|ChallengeSeat { player_key, seat, is_invited }| {
            let row = (player_key, number, seat.0, is_invited);
            self.execute("REPLACE INTO challenge_seats VALUES (?, ?, ?, ?)", row)
        })
    }

    fn seats_of(&self, number: FactNumber) -> Result<Vec<ChallengeSeat>> {
        let sql = "SELECT player_key, seat, invited FROM challenge_seats WHERE fact = ?";
        self.select(sql, [number], |row| {
            Ok(ChallengeSeat {
                player_key: row.get(0)?,
                seat: Seat(row.get(1)?),
                is_invited: row.get(2)?,
            })
        })
    }

    fn challenge_number(&self, room: RoomCode) -> Result<Option<FactNumber>> {
        Ok(self
            .select_values("SELECT fact FROM challenges WHERE room = ?", [room.to_bits()])?
            .pop())
    }

    pub(crate) fn has_challenge(&self, room: RoomCode) -> Result<bool> {
        Ok(self.challenge_number(room)?.is_some())
    }

    /// Why `sender` may not challenge `others`, if a block or a limit is in the way.
    pub(crate) fn obstacle_to_challenge(
        &self,
        sender: &PlayerId,
        others: &[PlayerId],
    ) -> Result<Option<Why>> {
        let others: Result<Vec<_>> = others.iter().map(|other| self.player_key_of(other)).collect();
        self.obstacle_by_key(&self.player_key_of(sender)?, &others?)
    }

    fn obstacle_by_key(&self, sender: &str, others: &[String]) -> Result<Option<Why>> {
        for other in others {
            if self.blocks_by_key(other, sender)? {
                return Ok(Some(Why::Blocked));
            }
        }
        for other in others {
            let sql = "SELECT count(*) FROM challenge_seats WHERE player_key = ? AND invited";
            if self.select_values(sql, [other])?.pop() >= Some(MAX_RECEIVED) {
                return Ok(Some(Why::TooManyChallenges));
            }
        }
        let sql = "SELECT player_key FROM invitations WHERE sender_key = ?";
        let invited: Vec<String> = self.select_values(sql, [sender])?;
        let has_too_many = invited.len() + others.len() > MAX_SENT
            || others
                .iter()
                .any(|other| invited.iter().filter(|it| *it == other).count() >= MAX_TO_ONE);
        Ok(has_too_many.then_some(Why::TooManyChallenges))
    }

    /// Reads a row whose columns are a challenge's number, the challenge, and a player's seat in it.
    fn read_challenge(&self, row: &Row<'_>) -> Result<OpenChallenge> {
        let seats = to_sets(&self.seats_of(row.get(0)?)?);
        Ok(OpenChallenge { challenge: read_json(row, 1)?, seats, own_seat: Seat(row.get(2)?) })
    }

    /// Lists the challenges that a player has sent or received, and is still in, newest first.
    pub(crate) fn challenges_of(
        &self,
        player: &PlayerId,
        before: FactNumber,
        count: usize,
    ) -> Rows<OpenChallenge> {
        const SQL: &str =
            "SELECT fact, challenge, seat FROM challenge_seats JOIN challenges USING (fact)
            WHERE player_key = ? AND challenge_seats.fact < ?
            ORDER BY challenge_seats.fact DESC LIMIT ?";
        let params = (self.player_key_of(player)?, before, count);
        self.select_rows(SQL, params, |row| self.read_challenge(row))
    }

    /// Returns the room's challenge, if `player` is still in it.
    pub(crate) fn challenge_in(
        &self,
        room: RoomCode,
        player: &PlayerId,
    ) -> Result<Option<OpenChallenge>> {
        const SQL: &str =
            "SELECT fact, challenge, seat FROM challenges JOIN challenge_seats USING (fact)
            WHERE room = ? AND player_key = ?";
        let params = (room.to_bits(), self.player_key_of(player)?);
        Ok(self.select(SQL, params, |row| self.read_challenge(row))?.pop())
    }

    /// Lists the rooms of the challenges from `sender` that `player` has not answered.
    pub(crate) fn rooms_of_invitations(
        &self,
        sender: &PlayerId,
        player: &PlayerId,
    ) -> Result<Vec<RoomCode>> {
        const SQL: &str = "SELECT challenge FROM invitations JOIN challenges USING (fact)
            WHERE sender_key = ? AND player_key = ?";
        let keys = [self.player_key_of(sender)?, self.player_key_of(player)?];
        let found = self.select_json(SQL, keys)?;
        Ok(found.iter().map(|challenge: &Challenge| challenge.room).collect())
    }
}
