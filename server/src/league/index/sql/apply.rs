//! Applies each kind of ledger entry (fact) to the index.

use anyhow::Result;

use super::IndexTransaction;
use super::alias_batch::AliasBatch;
use super::game_batch::GameBatch;
use super::rating_batch::RatingBatch;
use super::tournaments::{CacheLookup, TournamentBatch};
use crate::league::model::facts::{Ban, Fact, Record, Registration, game_of_record, round_of};
use crate::league::model::tournament::{Action, Tournament};
use crate::store::ledger::StoredFact;

/// A batch that holds this many rows in memory takes no further page.
const MAX_ROWS_HELD: usize = 250_000;

/// Ledger entries in order, each with its parsed form. The parsed form is `None` if the entry is damaged.
pub(crate) type Page = Vec<(StoredFact, Option<Fact>)>;

/// Applies ledger entries within one transaction. The rows that nearly every game changes are held in memory
/// until [`Self::save`], which writes each once. How entries are split into batches never changes the result.
pub(crate) struct Batch<'a> {
    tx: &'a IndexTransaction<'a>,
    aliases: AliasBatch<'a>,
    games: GameBatch<'a>,
    ratings: RatingBatch<'a>,
    tournaments: TournamentBatch<'a>,
}

impl<'a> Batch<'a> {
    /// `cached` looks up a tournament in the cache, which avoids reading its rows.
    pub(crate) fn new(tx: &'a IndexTransaction<'a>, cached: CacheLookup<'a>) -> Self {
        Self {
            tx,
            aliases: AliasBatch::new(tx),
            games: GameBatch::new(tx),
            ratings: RatingBatch::new(tx),
            tournaments: TournamentBatch::new(tx, cached),
        }
    }

    pub(crate) fn apply(&mut self, page: &[(StoredFact, Option<Fact>)]) -> Result<()> {
        for (stored, fact) in page {
            match fact {
                Some(fact) => self.apply_fact(stored, fact)?,
                None => self.apply_damaged(stored)?,
            }
        }
        page.last().map_or(Ok(()), |(last, _)| self.tx.advance_to(last))
    }

    pub(crate) fn is_full(&self) -> bool {
        self.aliases.rows_held() + self.games.rows_held() + self.ratings.rows_held()
            >= MAX_ROWS_HELD
    }

    /// Writes the rows that are held in memory, and returns the tournaments that the entries affected.
    pub(crate) fn save(mut self) -> Result<Vec<Tournament>> {
        self.aliases.save()?;
        self.games.save()?;
        self.ratings.save()?;
        self.tournaments.clean_up_erased_players()?;
        self.tournaments.save()
    }

    fn apply_fact(&mut self, stored: &StoredFact, fact: &Fact) -> Result<()> {
        let Self { tx, aliases, games, ratings, tournaments } = self;
        match fact {
            Fact::Alias { player, name, at, is_assigned } => {
                tx.add_alias(stored, player, name, *at, *is_assigned)
            }
            Fact::Named { alias } => aliases.make_public(stored.number, alias),
            Fact::Blocked { digest, alias } => tx.add_block(stored.number, digest, alias),
            Fact::Unblocked { digest, other } => tx.remove_block(digest, other),
            Fact::Challenged { challenge } => {
                // Do this even for a challenge that is ignored, so that a later erasure cannot change the sender's name.
                if let Some(sender) = challenge.aliases.first() {
                    aliases.mark_used(stored.number, sender, false)?;
                }
                tx.add_challenge(stored.number, challenge)
            }
            Fact::Answered { room, seats } => tx.update_challenge(*room, *seats),
            Fact::Registered(Registration { game }) => {
                games.register(stored.number, game, aliases)?;
                tournaments.change(game.tournament, None, |it| it.mark_room_open(game.id))
            }
            Fact::Recorded(Record { game, outcome, nonce }) => {
                games.record(stored.number, game, outcome, nonce, aliases)?;
                if game.rules.rated() {
                    ratings.rate(game, outcome)?;
                }
                tournaments.change(game.tournament, None, |it| it.record_result(game.id, outcome))
            }
            Fact::Ending { id } => games.note_ending(*id),
            Fact::Delivered { id } => tx.mark_delivered(*id),
            Fact::Void { id } => games.void(*id, aliases),
            Fact::Erased { aliases: removed, digest, .. } => {
                aliases.forget(&tx.player_key(digest)?)?;
                tx.erase(stored, digest, fact.erased_until(), removed)?;
                tournaments.clean_up_erased_players()
            }
            Fact::Purged { alias, erasure, records } => games.purge(alias, *erasure, records),
            Fact::Scrubbed { erasures } => tx.mark_scrubbed(erasures),
            Fact::Organised { spec } => tournaments.organise(stored.number, spec),
            Fact::Tournament { id, action: action @ Action::Rename { member, .. } } => {
                let mut is_renamed = false;
                tournaments
                    .change(Some(*id), None, |it| is_renamed = it.apply(action) == Ok(true))?;
                if is_renamed { tx.add_rename(stored.number, *id, member) } else { Ok(()) }
            }
            Fact::Tournament { id, action } => {
                let member = match action {
                    Action::Enter { member, names_seen, .. } => {
                        let is_from_0_2_0 = names_seen.is_none();
                        aliases.mark_used(stored.number, &member.alias, is_from_0_2_0)?;
                        Some(member.digest.as_str())
                    }
                    Action::Withdraw { digest, .. } => Some(digest.as_str()),
                    _ => None,
                };
                // Ignore a refusal here. The request's handler detects it by rereading the tournament.
                tournaments.change(Some(*id), member, |it| drop(it.apply(action)))
            }
            Fact::Banned { ban: Ban::Player(player) } => {
                let Ok(player) = player.parse() else { return Ok(()) };
                tx.remove_from_challenges(&tx.player_key_of(&player)?)?;
                tournaments.remove_banned_player(&player)
            }
            Fact::Subscribed { digest, at, subscription } => {
                tx.add_subscription(stored, digest, &subscription.endpoint, *at)
            }
            Fact::Unsubscribed { keys } => tx.end_subscriptions(keys),
            Fact::Hosted { .. }
            | Fact::Vapid { .. }
            | Fact::Closed { .. }
            | Fact::Banned { .. }
            | Fact::Unbanned { .. } => Ok(()),
        }
    }

    /// Skips the game or round whose ledger entry is damaged. The entry cannot be written again, because its
    /// key is in use, so a tournament would otherwise wait for the entry forever.
    fn apply_damaged(&mut self, stored: &StoredFact) -> Result<()> {
        let Self { games, tournaments, .. } = self;
        if let Some(id) = game_of_record(&stored.key) {
            let tournament = match games.open_game(id)? {
                Some(game) => game.tournament,
                None => tournaments.waiting_for(id)?,
            };
            games.skip_damaged_record(stored.number, id)?;
            return tournaments.change(tournament, None, |it| it.skip_damaged_result(id));
        }
        let Some((id, index, revision)) = round_of(&stored.key) else { return Ok(()) };
        tournaments.change(Some(id), None, |it| it.skip_damaged_round(index, revision))
    }
}
