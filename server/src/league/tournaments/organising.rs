//! The organiser's requests: create, change, start and end a tournament, and correct a result.
//!
//! An action is validated on a copy of the tournament, and then stored. The response is based on the
//! tournament's state after the write, because another node may have stored a conflicting action first.

use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::http::{
    Correction, PairingSystem, TournamentChange, TournamentRequest, TournamentState,
};
use inarow_protocol::{ErrorCode, GameId, Refusal, Rules, TournamentId, UndoRule, Why};
use tokio::time::timeout;

use crate::base::refusals::{bad_field, not_allowed};
use crate::league::archive::DEFAULT_START_WITHIN_MS;
use crate::league::index::NameKind;
use crate::league::model::facts::{Fact, digest, random_key};
use crate::league::model::tournament::{
    Action, Change, EDITION, MAX_UNFINISHED, Member, Settings, StartTime, System, Tournament,
    TournamentSpec, WIN,
};
use crate::league::{League, Viewer};
use crate::settings::limits::plain_text;
use crate::table::{Policy, playable_rules};

/// The most characters in a tournament's name.
pub(crate) const MAX_TOURNAMENT_NAME: u32 = 64;
const MIN_START_WITHIN_MS: u32 = 10_000;
const DEFAULT_BREAK_MS: u32 = 10_000;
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

fn validate_name(name: &str) -> Result<String, Refusal> {
    plain_text("name", name, MAX_TOURNAMENT_NAME)?
        .ok_or_else(|| bad_field("name", Why::Blank, "is empty"))
}

fn validate_settings(
    request: TournamentRequest,
    by_host: bool,
    policy: &Policy,
) -> Result<Settings, Refusal> {
    let name = validate_name(&request.name)?;
    let rules = playable_rules(request.rules.undo(UndoRule::Off), policy)?;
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
        starts_at: request.starts_at,
        follows: request.follows,
    })
}

fn tournament_limit_error() -> Refusal {
    let message = format!("you organise {MAX_UNFINISHED} unfinished tournaments; end one first");
    Refusal::new(ErrorCode::Limit, message).because(Why::TooManyTournaments)
}

/// Whether `viewer` is the tournament's organiser or the API key's holder.
pub(super) fn may_organise(tournament: &Tournament, viewer: &Viewer) -> bool {
    match viewer {
        Viewer::Host => true,
        Viewer::Player(player) => tournament.is_organised_by(&digest(player)),
        Viewer::Anyone => false,
    }
}

impl League {
    /// Returns an up-to-date copy of the tournament, to validate an action on.
    pub(super) async fn latest_tournament(&self, id: TournamentId) -> Result<Tournament, Refusal> {
        Ok(Arc::unwrap_or_clone(self.index.client().tournament(id).await?.tournament))
    }

    /// Returns an up-to-date copy of the tournament, if `viewer` may organise it.
    pub(crate) async fn tournament_for_organiser(
        &self,
        id: TournamentId,
        viewer: &Viewer,
    ) -> Result<Tournament, Refusal> {
        let tournament = self.latest_tournament(id).await?;
        if !may_organise(&tournament, viewer) {
            return Err(not_allowed(Why::NotYours, "only the organiser may do that"));
        }
        Ok(tournament)
    }

    /// Creates a tournament with `viewer`, a player or the API key's holder, as its organiser.
    pub(crate) async fn create_tournament(
        &self,
        request: TournamentRequest,
        viewer: &Viewer,
    ) -> Result<TournamentId, Refusal> {
        let settings = validate_settings(request, *viewer == Viewer::Host, &self.services.policy)?;
        self.services.capacity.allow_room()?;
        let series = match settings.follows {
            Some(earlier) => Some(self.series_to_continue(earlier, viewer).await?),
            None => None,
        };
        let mut organiser = None;
        if let Viewer::Player(player) = viewer {
            let asked = digest(player);
            let unfinished = self.index.client().read(move |tx| tx.organised_by(&asked)).await?;
            if unfinished.len() >= MAX_UNFINISHED {
                return Err(tournament_limit_error());
            }
            // Store the organiser with an empty name, because responses show only the organiser's id.
            let now = self.services.time.now();
            let alias = self.registrar.alias(player, String::new(), NameKind::Own, now);
            organiser = Some(Member { digest: digest(player), alias: alias.await?.key });
        }
        let id = TournamentId::new(rand::random());
        let spec = TournamentSpec { id, organiser, settings, series, edition: EDITION };
        self.index.write(&format!("tournament.{id}"), &Fact::Organised { spec }).await?;
        match self.latest_tournament(id).await {
            Err(refusal) if refusal.code == ErrorCode::NotFound => Err(tournament_limit_error()),
            outcome => outcome.map(|_| id),
        }
    }

    /// Changes the settings of a tournament from [`Self::tournament_for_organiser`], or pauses or resumes it.
    pub(crate) async fn change_tournament(
        &self,
        tournament: Tournament,
        request: TournamentChange,
    ) -> Result<(), Refusal> {
        let change = Change {
            name: request.name.as_deref().map(validate_name).transpose()?,
            start: request.starts_at.map(|at| StartTime { at }),
            break_ms: request.break_ms,
            rounds: request.rounds,
            paused: request.paused,
        };
        self.store_action(tournament, Action::Change(change)).await
    }

    /// Sets the points of a game of a tournament from [`Self::tournament_for_organiser`].
    pub(crate) async fn correct_result(
        &self,
        tournament: Tournament,
        game: GameId,
        request: Correction,
    ) -> Result<(), Refusal> {
        let points = request.points.map(|points| (points * f64::from(WIN)) as u32);
        self.store_action(tournament, Action::Correct { game, points }).await
    }

    /// Starts the tournament, and waits for the first round's rooms to open, unless the tournament is paused.
    pub(crate) async fn start_tournament(
        &self,
        id: TournamentId,
        viewer: &Viewer,
    ) -> Result<(), Refusal> {
        let mut changes = self.index.subscribe_to_tournament(id);
        let tournament = self.tournament_for_organiser(id, viewer).await?;
        self.store_action(
            tournament,
            Action::Start { at: self.services.time.now(), revision: None },
        )
        .await?;
        let is_unpaired = |it: Tournament| {
            it.state == TournamentState::Running
                && !it.is_paused
                && it.visible_rounds().next().is_none()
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
        let tournament = self.tournament_for_organiser(id, viewer).await?;
        let is_takedown =
            *viewer == Viewer::Host && tournament.is_listed && tournament.spec.organiser.is_some();
        let action = if is_takedown { Action::TakeDown } else { Action::End };
        self.store_action(tournament, action).await
    }

    pub(super) async fn store_action(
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
