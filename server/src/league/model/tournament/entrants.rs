//! Who is in a tournament: entering, withdrawing, and being renamed, removed or erased.

use inarow_protocol::http::TournamentState;
use inarow_protocol::{ErrorCode, Refusal, Why};
use serde::{Deserialize, Serialize};

use super::{Action, Member, Tournament, conflict_error};
use crate::league::refusals::not_found;

const MAX_SWISS_ENTRANTS: usize = 256;
const MAX_ROUND_ROBIN_ENTRANTS: usize = 64;
/// How many players an organiser may rename, and how many removals before the start are remembered.
const MAX_MODERATED: usize = 512;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entrant {
    pub(super) member: Member,
    pub(super) status: Status,
    /// How many consecutive games the entrant has missed, counting back from their latest game.
    pub(super) absences: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Status {
    Active,
    Withdrawn,
    /// Removed by the organiser, or banned.
    Removed,
    /// Withdrawn automatically, for missing games.
    Absent,
    /// The player's data was erased. If the player enters again, they become a new entrant.
    Erased {
        /// Whether the entrant played until the tournament finished, and was erased only afterwards.
        had_finished: bool,
    },
}

impl Entrant {
    pub(super) fn new(member: &Member) -> Self {
        Self { member: member.clone(), status: Status::Active, absences: 0 }
    }

    pub(super) fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    /// Takes back the entrant's latest missed game, and their withdrawal if that game caused it.
    pub(super) fn excuse_absence(&mut self) {
        self.absences = 0;
        if self.status == Status::Absent {
            self.status = Status::Active;
        }
    }

    /// Whether the entrant went out of the tournament before it finished.
    pub(super) fn has_left(&self) -> bool {
        !matches!(self.status, Status::Active | Status::Erased { had_finished: true })
    }
}

impl Tournament {
    /// Whether the player whose id hash is `digest` organises the tournament, has entered it, or has a name in it.
    pub(crate) fn involves(&self, digest: &str) -> bool {
        self.is_organised_by(digest)
            || self.find_entrant(digest).is_some()
            || self.new_names.contains_key(digest)
    }

    fn find_entrant(&self, digest: &str) -> Option<usize> {
        let is_erased = |entrant: &Entrant| matches!(entrant.status, Status::Erased { .. });
        self.entrants.iter().position(|it| it.member.digest == digest && !is_erased(it))
    }

    /// Yields the indexes of the entrants who are still playing.
    pub(super) fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&index| self.entrants[index].is_active())
    }

    pub(super) fn is_playing(&self, digest: &str) -> bool {
        self.find_entrant(digest).is_some_and(|index| self.entrants[index].is_active())
    }

    /// Whether entering as `member` would change nothing.
    pub(super) fn has_entered(&self, member: &Member) -> bool {
        let has_name = || self.entrants.iter().any(|it| it.member == *member);
        self.is_playing(&member.digest) && (has_name() || !self.may_choose_name(&member.digest))
    }

    /// Whether entering sets the player's name. The name is fixed by the start, or by the organiser's renaming.
    pub(crate) fn may_choose_name(&self, digest: &str) -> bool {
        let has_started = self.state != TournamentState::Open;
        !(self.new_names.contains_key(digest) || has_started && self.find_entrant(digest).is_some())
    }

    /// The ledger key of the name that the organiser has given a player, if any.
    pub(crate) fn new_name_of(&self, digest: &str) -> Option<&str> {
        self.new_names.get(digest).map(String::as_str)
    }

    /// Yields the ledger keys of the names that the player whose id hash is `digest` cannot have.
    pub(crate) fn names_of_others(&self, digest: &str) -> impl Iterator<Item = &String> {
        let members = self.entrants.iter().map(|it| (&it.member.digest, &it.member.alias));
        let chosen = members.filter(|(digest, _)| !self.new_names.contains_key(*digest));
        chosen.chain(&self.new_names).filter(move |(other, _)| *other != digest).map(|it| it.1)
    }

    /// Whether a player who has never entered could enter now.
    pub(super) fn accepts_entries(&self) -> bool {
        let newcomer = Member { digest: String::new(), alias: String::new() };
        self.check_unfinished().is_ok() && self.with_entrant(&newcomer, false).is_ok()
    }

    pub(super) fn enter(
        &mut self,
        member: &Member,
        by_host: bool,
        names_seen: Option<u32>,
    ) -> Result<bool, Refusal> {
        self.check_unfinished()?;
        if self.has_entered(member) {
            return Ok(false);
        }
        let mut after = self.with_entrant(member, by_host)?;
        after.count_name_change(names_seen)?;
        *self = after;
        Ok(true)
    }

    /// Returns a copy of this unfinished tournament with `member` playing in it, if they may enter.
    fn with_entrant(&self, member: &Member, by_host: bool) -> Result<Self, Refusal> {
        let is_open = self.state == TournamentState::Open;
        if !is_open && !self.is_swiss() {
            let message = "nobody can enter a round robin that has started";
            return conflict_error(Why::TournamentStarted, message);
        }
        let known = self.find_entrant(&member.digest);
        let was_removed = self.removed_before_start.contains(&member.digest)
            || known.is_some_and(|index| self.entrants[index].status == Status::Removed);
        if was_removed && !by_host {
            return conflict_error(
                Why::Removed,
                "this player has been removed from the tournament",
            );
        }
        let capacity = if self.is_swiss() { MAX_SWISS_ENTRANTS } else { MAX_ROUND_ROBIN_ENTRANTS };
        let mut after = self.clone();
        match known {
            Some(index) if is_open => after.entrants[index] = Entrant::new(member),
            Some(index) => after.entrants[index] = Entrant::new(&self.entrants[index].member),
            None if self.entrants.len() >= capacity => {
                let message = format!("the tournament has its {capacity} entrants");
                return conflict_error(Why::TournamentFull, message);
            }
            None => after.entrants.push(Entrant::new(member)),
        }
        if !is_open && !self.is_legacy() && !after.has_another_pairing() {
            return conflict_error(
                Why::TournamentStarted,
                "no round is left in which this player could be paired",
            );
        }
        after.removed_before_start.retain(|digest| *digest != member.digest);
        Ok(after)
    }

    pub(super) fn rename(&mut self, member: &Member, names_seen: u32) -> Result<bool, Refusal> {
        self.find_entrant(&member.digest).ok_or_else(|| not_found("entrant"))?;
        match self.new_name_of(&member.digest) {
            Some(alias) if alias == member.alias => return Ok(false),
            None if self.new_names.len() >= MAX_MODERATED => {
                let message =
                    format!("{MAX_MODERATED} players of this tournament have been renamed");
                return conflict_error(Why::TooManyNames, message);
            }
            _ => self.count_name_change(Some(names_seen))?,
        }
        self.new_names.insert(member.digest.clone(), member.alias.clone());
        Ok(true)
    }

    /// Counts an entry or a rename. Refuses if another one has come since its name was found to be free.
    fn count_name_change(&mut self, names_seen: Option<u32>) -> Result<(), Refusal> {
        let names_seen = names_seen.unwrap_or(self.name_changes);
        if names_seen < self.name_changes {
            let message = "others are entering the tournament just now; try again";
            return Err(Refusal::new(ErrorCode::Unavailable, message).because(Why::Overtaken));
        }
        self.name_changes = names_seen + 1;
        Ok(())
    }

    /// Takes an entrant out of the later rounds. A removal also forfeits the entrant's current game.
    pub(super) fn withdraw(&mut self, digest: &str, is_removal: bool) -> Result<bool, Refusal> {
        self.check_unfinished()?;
        let index = self.find_entrant(digest).ok_or_else(|| not_found("entrant"))?;
        let entrant = &self.entrants[index];
        if entrant.status == Status::Removed || !(is_removal || entrant.is_active()) {
            return Ok(false);
        }
        self.set_status(index, if is_removal { Status::Removed } else { Status::Withdrawn });
        if is_removal && !self.is_legacy() {
            if self.state == TournamentState::Open {
                if self.removed_before_start.len() == MAX_MODERATED {
                    self.removed_before_start.pop_front();
                }
                self.removed_before_start.push_back(digest.into());
            }
            self.forfeit_games_of_removed();
            self.revision += 1;
        }
        Ok(true)
    }

    /// Marks an entrant as out of the tournament. Before the start, deletes the entrant instead.
    fn set_status(&mut self, index: usize, status: Status) {
        match self.state {
            TournamentState::Open => drop(self.entrants.remove(index)),
            _ => self.entrants[index].status = status,
        }
    }

    /// Removes a player whom the host has banned, if they are an entrant.
    pub(crate) fn ban_player(&mut self, digest: &str) {
        if !self.is_legacy() {
            let _ = self.apply(&Action::Withdraw { digest: digest.into(), is_removal: true });
        }
    }

    /// Withdraws a player whose data was erased. Erasing the organiser also ends an unstarted tournament.
    pub(crate) fn erase_player(&mut self, digest: &str) {
        if let Some(index) = self.find_entrant(digest) {
            let had_finished = self.state == TournamentState::Finished && self.is_playing(digest);
            self.set_status(index, Status::Erased { had_finished });
        }
        self.new_names.remove(digest);
        if self.is_organised_by(digest) {
            self.spec.organiser = None;
            self.is_listed = false;
            // Nobody is left to resume a paused tournament.
            self.is_paused = false;
            if self.state == TournamentState::Open {
                self.state = TournamentState::Finished;
            }
        }
        self.note_change();
    }
}
