//! The requests that change a tournament's entrants: enter, rename and withdraw.
//!
//! Names are unique in a tournament. A name is checked here, and the action says how many names the tournament
//! had by then. If another node has added a name since, the action is refused, and the check is repeated.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, TournamentId, Why};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::timeout;

use crate::base::text::comparable;
use crate::base::usage::Usage;
use crate::league::index::{MAX_NAMES, NameKind};
use crate::league::model::facts::{default_name_of, digest};
use crate::league::model::tournament::{Action, Member, Tournament};
use crate::league::{League, Viewer};
use crate::table::banned;

/// Roughly how many bytes each pre-placed mark of a starting position adds to a game's log and record.
const START_MARK_BYTES: usize = 200;
/// The retry policy for a name that has to be checked again, because another node added a name first.
const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::ZERO).with_max_times(100);
/// How long a request waits for the earlier entries of its tournament on this node.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// The name that a player asks to enter under.
pub(crate) struct WantedName {
    /// `None` asks for the player's public name.
    pub(crate) text: Option<String>,
    /// Whether to put a number after a name that is taken, instead of refusing the name.
    pub(crate) add_number: bool,
}

/// Makes this node add one name to a tournament at a time, so that its own requests never have to be repeated.
#[derive(Default)]
pub(in crate::league) struct NameLocks {
    hasher: RandomState,
    /// Tournaments share these locks, by the hash of their id.
    locks: [Mutex<()>; 32],
}

impl NameLocks {
    async fn lock(&self, id: TournamentId) -> Result<MutexGuard<'_, ()>, Refusal> {
        let lock = &self.locks[self.hasher.hash_one(id) as usize % self.locks.len()];
        timeout(LOCK_TIMEOUT, lock.lock()).await.map_err(|_| {
            let message = "too many others are entering the tournament just now; try again";
            Refusal::new(ErrorCode::Unavailable, message).because(Why::Overtaken)
        })
    }
}

fn name_conflict(why: Why, problem: impl std::fmt::Display) -> Refusal {
    Refusal::of_field(ErrorCode::Conflict, "name", problem).because(why)
}

fn name_taken_error() -> Refusal {
    name_conflict(Why::NameTaken, "is taken in this tournament; choose another")
}

/// Returns `name` followed by the lowest number from 2 that makes it free, shortened to fit in `max` characters.
fn numbered(name: &str, max: usize, taken: &HashSet<String>) -> String {
    let with_number = |number: usize| {
        let suffix = format!(" {number}");
        let start = String::from_iter(name.chars().take(max.saturating_sub(suffix.len())));
        (start.trim_end().to_owned() + &suffix).trim_start().to_owned()
    };
    let mut names = (2..).map(with_number);
    names.find(|name| !taken.contains(&comparable(name))).expect("only so many names are taken")
}

impl League {
    pub(crate) async fn enter_tournament(
        &self,
        id: TournamentId,
        player: PlayerId,
        name: WantedName,
        viewer: &Viewer,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let by_host = *viewer == Viewer::Host;
        self.change_names(id, || self.try_to_enter(id, &player, &name, by_host, usage)).await
    }

    /// Runs `attempt`, which adds a name to tournament `id`, again and again while other nodes add one first.
    async fn change_names<F: Future<Output = Result<(), Refusal>>>(
        &self,
        id: TournamentId,
        attempt: impl FnMut() -> F,
    ) -> Result<(), Refusal> {
        let _lock = self.name_locks.lock(id).await?;
        attempt.retry(RETRIES).when(|refusal| refusal.why == Some(Why::Overtaken)).await
    }

    async fn try_to_enter(
        &self,
        id: TournamentId,
        player: &PlayerId,
        wanted: &WantedName,
        by_host: bool,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let tournament = self.latest_tournament(id).await?;
        self.services.capacity.allow_room()?;
        self.index.restrictions().refuse_erased("player", player)?;
        if self.index.restrictions().bans_player(player) {
            return Err(banned());
        }
        // Validate the entry before storing the player's name, so that a refused request stores nothing.
        let member = Member { digest: digest(player), alias: String::new() };
        let has_choice = tournament.may_choose_name(&member.digest);
        if !tournament.clone().apply(&Action::Enter { member, by_host, names_seen: None })? {
            return Ok(());
        }
        let asked = player.clone();
        let public = self.index.client().read_stale(move |tx| tx.name(&asked)).await?;
        let name = wanted.text.clone().or(public).unwrap_or_else(|| default_name_of(player));
        let taken = self.names_of_others(&tournament, player).await?;
        let member = if !has_choice || !taken.contains(&comparable(&name)) {
            self.store_name(player, name, NameKind::Own).await?
        } else if wanted.add_number || wanted.text.is_none() {
            let name = numbered(&name, self.services.limits.max_name as usize, &taken);
            // Organisers can use up a player's assigned names, which must not keep the player out.
            match self.store_name(player, name.clone(), NameKind::Assigned).await {
                Err(it) if it.why == Some(Why::TooManyNames) => {
                    self.store_name(player, name, NameKind::Own).await?
                }
                stored => stored?,
            }
        } else {
            return Err(name_taken_error());
        };
        usage.count_write(START_MARK_BYTES * tournament.spec.settings.rules.start().len());
        let names_seen = Some(tournament.name_changes);
        self.store_action(tournament, Action::Enter { member, by_host, names_seen }).await?;
        // A ban that was stored just before the entry found no entrant to remove.
        if self.index.restrictions().bans_player(player) {
            self.withdraw_entrant(id, player, &Viewer::Host).await?;
            return Err(banned());
        }
        Ok(())
    }

    /// Gives an entrant a new name, for the organiser of tournament `id`.
    pub(crate) async fn rename_entrant(
        &self,
        id: TournamentId,
        player: &PlayerId,
        name: String,
    ) -> Result<(), Refusal> {
        self.change_names(id, || self.try_to_rename(id, player, &name)).await
    }

    async fn try_to_rename(
        &self,
        id: TournamentId,
        player: &PlayerId,
        name: &str,
    ) -> Result<(), Refusal> {
        let tournament = self.latest_tournament(id).await?;
        let names_seen = tournament.name_changes;
        // Validate the rename before storing the name, so that a refused request stores nothing.
        let member = Member { digest: digest(player), alias: String::new() };
        tournament.clone().apply(&Action::Rename { member, names_seen })?;
        if self.names_of_others(&tournament, player).await?.contains(&comparable(name)) {
            return Err(name_taken_error());
        }
        let member = match tournament.new_name_of(&digest(player)) {
            Some(_) => self.store_name(player, name.into(), NameKind::Assigned).await?,
            // The first rename ignores the limit, so that nobody keeps a rude name by using up their names.
            None => {
                let now = self.services.time.now();
                let alias = self.registrar.add_alias(player, name.into(), NameKind::Assigned, now);
                Member { digest: digest(player), alias: alias.await?.key }
            }
        };
        self.store_action(tournament, Action::Rename { member, names_seen }).await
    }

    /// Returns the comparable forms of the names that `player` cannot have in a tournament.
    async fn names_of_others(
        &self,
        tournament: &Tournament,
        player: &PlayerId,
    ) -> Result<HashSet<String>, Refusal> {
        let aliases = Vec::from_iter(tournament.names_of_others(&digest(player)).cloned());
        let people = self.index.client().read_stale(|tx| tx.people(aliases)).await?;
        Ok(people.values().map(|(_, name)| comparable(name)).collect())
    }

    async fn store_name(
        &self,
        player: &PlayerId,
        name: String,
        kind: NameKind,
    ) -> Result<Member, Refusal> {
        let alias = self.registrar.alias(player, name, kind, self.services.time.now()).await?;
        if !alias.is_exact {
            let problem =
                format!("is new, and a player may have only {MAX_NAMES}; use an earlier one");
            return Err(name_conflict(Why::TooManyNames, problem));
        }
        Ok(Member { digest: digest(player), alias: alias.key })
    }

    pub(crate) async fn withdraw_entrant(
        &self,
        id: TournamentId,
        player: &PlayerId,
        viewer: &Viewer,
    ) -> Result<(), Refusal> {
        let is_removal = !matches!(viewer, Viewer::Player(own) if own == player);
        let tournament = match is_removal {
            true => self.tournament_for_organiser(id, viewer).await?,
            false => self.latest_tournament(id).await?,
        };
        self.store_action(tournament, Action::Withdraw { digest: digest(player), is_removal }).await
    }
}
