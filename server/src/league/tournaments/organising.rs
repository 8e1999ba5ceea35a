//! What people ask of a tournament: creating, entering, withdrawing, starting and ending.
//!
//! A step is tried on this node's copy, stored, and then looked for in the fold, which has the last word.

use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::http::{PairingSystem, TournamentRequest, TournamentState};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, TournamentId, UndoRule, Why};
use tokio::time::timeout;

use super::Tournaments;
use crate::base::usage::Usage;
use crate::league::archive::{Alias, DEFAULT_START_WITHIN_MS};
use crate::league::index::MAX_NAMES;
use crate::league::model::facts::{Fact, digest, fresh_key};
use crate::league::model::tournament::{
    Charter, MAX_UNFINISHED, Member, Settings, Step, System, Tournament,
};
use crate::league::viewer::Viewer;
use crate::settings::limits::plain_text;
use crate::table::playable_rules;

const MAX_NAME_CHARS: u32 = 64;
const LEAST_START_WITHIN_MS: u32 = 10_000;
const DEFAULT_BREAK_MS: u32 = 10_000;
/// About what one mark of a start position adds to each game's log and record.
const START_MARK_BYTES: usize = 200;
/// How long a start waits for its first round before it answers anyway.
const FIRST_ROUND_PATIENCE: Duration = Duration::from_secs(10);

fn settings(
    request: TournamentRequest,
    is_hosts: bool,
    max_marks: u32,
) -> Result<Settings, Refusal> {
    let refuse =
        |code, field, why, problem: &str| Err(Refusal::of_field(code, field, problem).because(why));
    let Some(name) = plain_text("name", &request.name, MAX_NAME_CHARS)? else {
        return refuse(ErrorCode::BadRequest, "name", Why::Blank, "is empty");
    };
    let rules = playable_rules(request.rules.undo(UndoRule::Off), max_marks)?;
    let start_within_ms = request.start_within_ms.unwrap_or(DEFAULT_START_WITHIN_MS);
    if rules.players() != 2 {
        refuse(ErrorCode::BadRules, "rules.players", Why::OutOfRange, "must be 2 in a tournament")
    } else if rules.sides() != 2 {
        refuse(
            ErrorCode::BadRules,
            "rules.teams",
            Why::WrongValue,
            "must leave two sides in a tournament",
        )
    } else if rules.clock().is_none() {
        refuse(
            ErrorCode::BadRules,
            "rules.clock",
            Why::Missing,
            "is needed, so that every round ends",
        )
    } else if start_within_ms < LEAST_START_WITHIN_MS && !is_hosts {
        let problem = format!("must be {LEAST_START_WITHIN_MS} or more");
        refuse(ErrorCode::BadRequest, "start_within_ms", Why::OutOfRange, &problem)
    } else {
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
}

fn too_many() -> Refusal {
    let message = format!("you organise {MAX_UNFINISHED} unfinished tournaments; end one first");
    Refusal::new(ErrorCode::Limit, message).because(Why::TooManyTournaments)
}

fn check_organiser(tournament: &Tournament, viewer: &Viewer) -> Result<(), Refusal> {
    match viewer {
        Viewer::Host => Ok(()),
        Viewer::Player(player) if tournament.is_organised_by(&digest(player)) => Ok(()),
        _ => Err(Refusal::new(ErrorCode::NotAllowed, "only the organiser may do that")
            .because(Why::NotYours)),
    }
}

impl Tournaments {
    /// A copy of the tournament to try a step on, with all that any node has stored of it.
    async fn latest(&self, id: TournamentId) -> Result<Tournament, Refusal> {
        Ok(Arc::unwrap_or_clone(self.index.public().tournament(id).await?.tournament))
    }

    async fn alias(&self, player: &PlayerId, name: String) -> Result<Alias, Refusal> {
        self.registrar.alias(player.clone(), name, self.services.time.now()).await
    }

    /// Creates a tournament, for a player or else for the host.
    pub(crate) async fn organise(
        &self,
        request: TournamentRequest,
        player: Option<PlayerId>,
    ) -> Result<TournamentId, Refusal> {
        let settings = settings(request, player.is_none(), self.services.limits.max_marks)?;
        self.services.capacity.allow_room()?;
        let mut organiser = None;
        if let Some(player) = player {
            let asked = digest(&player);
            if !self.index.public().read(move |tables| tables.may_organise(&asked)).await? {
                return Err(too_many());
            }
            // An organiser is shown by id alone.
            let (Alias::Exact(alias) | Alias::Latest(alias)) =
                self.alias(&player, String::new()).await?;
            organiser = Some(Member { digest: digest(&player), alias });
        }
        let id = TournamentId::new(rand::random());
        let fact = Fact::Organised { charter: Charter { id, organiser, settings } };
        self.index.write(&format!("tournament.{id}"), &fact).await?;
        match self.latest(id).await {
            Err(refusal) if refusal.code == ErrorCode::NotFound => Err(too_many()),
            outcome => outcome.map(|_| id),
        }
    }

    pub(crate) async fn enter(
        &self,
        id: TournamentId,
        player: PlayerId,
        name: Option<String>,
        (viewer, usage): (&Viewer, &Usage),
    ) -> Result<(), Refusal> {
        let (tournament, by_host) = (self.latest(id).await?, *viewer == Viewer::Host);
        self.services.capacity.allow_room()?;
        self.index.restrictions().refuse_erased("player", &player)?;
        // A refused entry stores no name.
        let nameless = Member { digest: digest(&player), alias: String::new() };
        if !tournament.clone().take(&Step::Enter { member: nameless, by_host })? {
            return Ok(());
        }
        usage.charge_write(START_MARK_BYTES * tournament.settings().rules.start().len());
        let asked = player.clone();
        let latest = self.index.public().peek(move |tables| tables.name(&asked)).await?;
        let name = name.or(latest).unwrap_or_else(|| format!("Player {}", &digest(&player)[..4]));
        let Alias::Exact(alias) = self.alias(&player, name).await? else {
            let problem =
                format!("is new, and a player may have only {MAX_NAMES}; use an earlier one");
            return Err(
                Refusal::of_field(ErrorCode::Conflict, "name", problem).because(Why::TooManyNames)
            );
        };
        let member = Member { digest: digest(&player), alias };
        self.take(id, tournament, Step::Enter { member, by_host }).await
    }

    pub(crate) async fn withdraw(
        &self,
        id: TournamentId,
        player: &PlayerId,
        viewer: &Viewer,
    ) -> Result<(), Refusal> {
        let tournament = self.latest(id).await?;
        let is_removal = !matches!(viewer, Viewer::Player(own) if own == player);
        if is_removal {
            check_organiser(&tournament, viewer)?;
        }
        self.take(id, tournament, Step::Withdraw { digest: digest(player), is_removal }).await
    }

    /// Returns once the first round is shown, unless its rooms cannot be opened just now.
    pub(crate) async fn start(&self, id: TournamentId, viewer: &Viewer) -> Result<(), Refusal> {
        let (mut changes, tournament) = (self.index.subscribe_to(id), self.latest(id).await?);
        check_organiser(&tournament, viewer)?;
        self.take(id, tournament, Step::Start { at: self.services.time.now() }).await?;
        let is_unpaired = |it: Tournament| {
            it.state() == TournamentState::Running && it.shown_rounds().next().is_none()
        };
        let first_round = async {
            while changes.changed().await.is_ok() && self.latest(id).await.is_ok_and(is_unpaired) {}
        };
        let _ = timeout(FIRST_ROUND_PATIENCE, first_round).await;
        Ok(())
    }

    pub(crate) async fn end(&self, id: TournamentId, viewer: &Viewer) -> Result<(), Refusal> {
        let tournament = self.latest(id).await?;
        check_organiser(&tournament, viewer)?;
        let step = if *viewer == Viewer::Host { tournament.hosts_ending() } else { Step::End };
        self.take(id, tournament, step).await
    }

    async fn take(
        &self,
        id: TournamentId,
        mut tournament: Tournament,
        step: Step,
    ) -> Result<(), Refusal> {
        if !tournament.take(&step)? {
            return Ok(());
        }
        let fact = Fact::Tournament { id, step: step.clone() };
        self.index.write(&fresh_key("step"), &fact).await?;
        let mut after = self.latest(id).await?;
        // Another step may have come first, and trying again gives the reason for the refusal.
        if after.has_taken(&step) { Ok(()) } else { after.take(&step).map(drop) }
    }
}
