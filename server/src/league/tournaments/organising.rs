//! The requests that change a tournament: create, enter, withdraw, start and end.
//!
//! An action is validated on a copy of the tournament, and then stored. The response is based on the
//! tournament's state after the write, because another node may have stored a conflicting action first.

use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::http::{PairingSystem, TournamentRequest, TournamentState};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, Rules, TournamentId, UndoRule, Why};
use tokio::time::timeout;

use crate::base::usage::Usage;
use crate::league::archive::DEFAULT_START_WITHIN_MS;
use crate::league::index::MAX_NAMES;
use crate::league::model::facts::{Fact, digest, random_key};
use crate::league::model::tournament::{
    Action, MAX_UNFINISHED, Member, Settings, System, Tournament, TournamentSpec,
};
use crate::league::refusals::bad_field;
use crate::league::{League, Viewer};
use crate::settings::limits::plain_text;
use crate::table::playable_rules;

/// The most characters in a tournament's name.
pub(crate) const MAX_TOURNAMENT_NAME: u32 = 64;
const MIN_START_WITHIN_MS: u32 = 10_000;
const DEFAULT_BREAK_MS: u32 = 10_000;
/// Roughly how many bytes each pre-placed mark of a starting position adds to a game's log and record.
const START_MARK_BYTES: usize = 200;
/// How long a request to start a tournament waits for round 1's rooms to open before responding anyway.
const FIRST_ROUND_TIMEOUT: Duration = Duration::from_secs(10);

fn check_tournament_rules(rules: &Rules) -> Result<(), Refusal> {
    let (field, why, problem) = if rules.players() != 2 {
        ("rules.players", Why::OutOfRange, "must be 2 in a tournament")
    } else if rules.sides() != 2 {
        ("rules.teams", Why::WrongValue, "must leave two sides in a tournament")
    } else if rules.clock().is_none() {
        ("rules.clock", Why::Missing, "is needed, so that every round ends")
    } else {
        return Ok(());
    };
    Err(Refusal::of_field(ErrorCode::BadRules, field, problem).because(why))
}

fn validate_settings(
    request: TournamentRequest,
    by_host: bool,
    max_marks: u32,
) -> Result<Settings, Refusal> {
    let name = plain_text("name", &request.name, MAX_TOURNAMENT_NAME)?
        .ok_or_else(|| bad_field("name", Why::Blank, "is empty"))?;
    let rules = playable_rules(request.rules.undo(UndoRule::Off), max_marks)?;
    check_tournament_rules(&rules)?;
    let start_within_ms = request.start_within_ms.unwrap_or(DEFAULT_START_WITHIN_MS);
    if start_within_ms < MIN_START_WITHIN_MS && !by_host {
        let problem = format!("must be {MIN_START_WITHIN_MS} or more");
        return Err(bad_field("start_within_ms", Why::OutOfRange, problem));
    }
    Ok(Settings {
        name,
        system: match request.system {
            PairingSystem::Swiss => System::Swiss,
            PairingSystem::RoundRobin => System::RoundRobin,
        },
        rules,
        rounds: request.rounds,
        games_per_pairing: request.games_per_pairing.unwrap_or(1),
        start_within_ms,
        break_ms: request.break_ms.unwrap_or(DEFAULT_BREAK_MS),
        public: request.public.unwrap_or(false),
    })
}

fn tournament_limit_error() -> Refusal {
    let message = format!("you organise {MAX_UNFINISHED} unfinished tournaments; end one first");
    Refusal::new(ErrorCode::Limit, message).because(Why::TooManyTournaments)
}

fn require_organiser_rights(tournament: &Tournament, viewer: &Viewer) -> Result<(), Refusal> {
    match viewer {
        Viewer::Host => Ok(()),
        Viewer::Player(player) if tournament.is_organised_by(&digest(player)) => Ok(()),
        _ => Err(Refusal::new(ErrorCode::NotAllowed, "only the organiser may do that")
            .because(Why::NotYours)),
    }
}

impl League {
    /// Returns an up-to-date copy of the tournament, to validate an action on.
    async fn latest_tournament(&self, id: TournamentId) -> Result<Tournament, Refusal> {
        Ok(Arc::unwrap_or_clone(self.index.client().tournament(id).await?.tournament))
    }

    /// Creates a tournament with `player` as its organiser. With `None`, the API key's holder organises it.
    pub(crate) async fn create_tournament(
        &self,
        request: TournamentRequest,
        player: Option<PlayerId>,
    ) -> Result<TournamentId, Refusal> {
        let settings =
            validate_settings(request, player.is_none(), self.services.limits.max_marks)?;
        self.services.capacity.allow_room()?;
        let mut organiser = None;
        if let Some(player) = player {
            let asked = digest(&player);
            let unfinished = self.index.client().read(move |tx| tx.organised_by(&asked)).await?;
            if unfinished.len() >= MAX_UNFINISHED {
                return Err(tournament_limit_error());
            }
            // Store the organiser with an empty name, because responses show only the organiser's id.
            let alias = self.registrar.alias(&player, String::new(), self.services.time.now());
            organiser = Some(Member { digest: digest(&player), alias: alias.await?.key });
        }
        let id = TournamentId::new(rand::random());
        let fact = Fact::Organised { spec: TournamentSpec { id, organiser, settings } };
        self.index.write(&format!("tournament.{id}"), &fact).await?;
        match self.latest_tournament(id).await {
            Err(refusal) if refusal.code == ErrorCode::NotFound => Err(tournament_limit_error()),
            outcome => outcome.map(|_| id),
        }
    }

    pub(crate) async fn enter_tournament(
        &self,
        id: TournamentId,
        player: PlayerId,
        name: Option<String>,
        viewer: &Viewer,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let tournament = self.latest_tournament(id).await?;
        let by_host = *viewer == Viewer::Host;
        self.services.capacity.allow_room()?;
        self.index.restrictions().refuse_erased("player", &player)?;
        // Validate the entry before storing the player's name, so that a refused request stores nothing.
        let nameless = Member { digest: digest(&player), alias: String::new() };
        if !tournament.clone().apply(&Action::Enter { member: nameless, by_host })? {
            return Ok(());
        }
        usage.count_write(START_MARK_BYTES * tournament.spec.settings.rules.start().len());
        let asked = player.clone();
        let latest = self.index.client().read_stale(move |tx| tx.name(&asked)).await?;
        let name = name.or(latest).unwrap_or_else(|| format!("Player {}", &digest(&player)[..4]));
        let alias = self.registrar.alias(&player, name, self.services.time.now()).await?;
        if !alias.is_exact {
            let problem =
                format!("is new, and a player may have only {MAX_NAMES}; use an earlier one");
            return Err(
                Refusal::of_field(ErrorCode::Conflict, "name", problem).because(Why::TooManyNames)
            );
        }
        let member = Member { digest: digest(&player), alias: alias.key };
        self.store_action(tournament, Action::Enter { member, by_host }).await
    }

    pub(crate) async fn withdraw_entrant(
        &self,
        id: TournamentId,
        player: &PlayerId,
        viewer: &Viewer,
    ) -> Result<(), Refusal> {
        let tournament = self.latest_tournament(id).await?;
        let is_removal = !matches!(viewer, Viewer::Player(own) if own == player);
        if is_removal {
            require_organiser_rights(&tournament, viewer)?;
        }
        self.store_action(tournament, Action::Withdraw { digest: digest(player), is_removal }).await
    }

    /// Starts the tournament, and waits for the first round's rooms to open.
    pub(crate) async fn start_tournament(
        &self,
        id: TournamentId,
        viewer: &Viewer,
    ) -> Result<(), Refusal> {
        let mut changes = self.index.subscribe_to_tournament(id);
        let tournament = self.latest_tournament(id).await?;
        require_organiser_rights(&tournament, viewer)?;
        self.store_action(tournament, Action::Start { at: self.services.time.now() }).await?;
        let is_unpaired = |it: Tournament| {
            it.state == TournamentState::Running && it.visible_rounds().next().is_none()
        };
        let first_round = async {
            while changes.changed().await.is_ok()
                && self.latest_tournament(id).await.is_ok_and(is_unpaired)
            {}
        };
        let _ = timeout(FIRST_ROUND_TIMEOUT, first_round).await;
        Ok(())
    }

    pub(crate) async fn end_tournament(
        &self,
        id: TournamentId,
        viewer: &Viewer,
    ) -> Result<(), Refusal> {
        let tournament = self.latest_tournament(id).await?;
        require_organiser_rights(&tournament, viewer)?;
        let is_takedown =
            *viewer == Viewer::Host && tournament.is_listed && tournament.spec.organiser.is_some();
        let action = if is_takedown { Action::TakeDown } else { Action::End };
        self.store_action(tournament, action).await
    }

    async fn store_action(
        &self,
        mut tournament: Tournament,
        action: Action,
    ) -> Result<(), Refusal> {
        if !tournament.apply(&action)? {
            return Ok(());
        }
        let id = tournament.spec.id;
        let fact = Fact::Tournament { id, action: action.clone() };
        self.index.write(&random_key("step"), &fact).await?;
        let mut after = self.latest_tournament(id).await?;
        // If a conflicting action was stored first, applying `action` again returns the reason for its refusal.
        if after.is_applied(&action) { Ok(()) } else { after.apply(&action).map(drop) }
    }
}
