//! `POST /v1/review`: runs the solver on a game, on the bots' threads.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use inarow_engine::Game;
use inarow_protocol::http::{self, ReviewRequest, ReviewedPosition};
use inarow_protocol::{Cell, ErrorCode, Refusal, Rules, Status, Why};
use inarow_solver::{Judgement, Review, ReviewError, Unsupported, Verdict};

use super::answer::Answer;
use super::extract::{Call, NoQuery, Public, Text};
use crate::base::refusals::bad_field;
use crate::bot::{Purpose, TimeUsed};
use crate::table::refuse_move;

/// The most rows or columns: as many as there are letters for a column's name.
const MAX_REVIEWED_EDGE: u32 = 26;
/// How soon each slice of a review is due. The pool shortens slices so that every review gets one in this time.
const SLICE_DUE: Duration = Duration::from_secs(1);

pub(super) async fn review(Public(call): Public, _: NoQuery, Text(body): Text) -> Answer {
    let ReviewRequest { rules, moves, from, time_ms } = ReviewRequest::parse(&body)?;
    let rules = Rules::new(rules.map(|spec| *spec).unwrap_or_default()).map_err(Refusal::from)?;
    check(&rules, &moves)?;
    let _permits = call.app.gate.admit_review(&call.address)?;
    let time = Duration::from_millis(time_ms.unwrap_or(ReviewRequest::MAX_TIME_MS).into());
    let (deadline, may_think) = (Instant::now() + time, !time.is_zero());

    let first = on_bot_thread(&call, deadline, move |time_used| {
        let review = Review::new(&rules, &moves, from.unwrap_or(0) as usize).map_err(refuse)?;
        Ok::<_, Refusal>(match may_think {
            true => think(Box::new(review), deadline, time_used),
            false => Break(answer(review)),
        })
    });
    let mut progress = first.await??;
    loop {
        progress = match progress {
            Continue(review) => {
                let slice = move |time_used: TimeUsed<'_>| think(review, deadline, time_used);
                on_bot_thread(&call, deadline, slice).await?
            }
            Break(answer) => return call.json(answer).await,
        }
    }
}

/// Runs `work` in the caller's share of the bots' threads. It is dropped if the caller disconnects.
async fn on_bot_thread<T: Send + 'static>(
    call: &Call,
    deadline: Instant,
    work: impl FnOnce(TimeUsed<'_>) -> T + Send + 'static,
) -> Result<T, Refusal> {
    let due = deadline.min(Instant::now() + SLICE_DUE);
    let job = call.app.services.bots.run(Purpose::Review, call.address.usage.key(), due, work);
    job.await.map_err(|_| {
        tracing::error!("the solver panicked in a review");
        Refusal::new(ErrorCode::Unavailable, "the solver had an internal fault")
    })
}

/// Thinks for one slice. A small board is solved to the end, even if that passes the deadline.
fn think(
    mut review: Box<Review>,
    deadline: Instant,
    time_used: TimeUsed<'_>,
) -> ControlFlow<http::Review, Box<Review>> {
    let can_prove_more = review.think(&mut || time_used() >= 1.0);
    match can_prove_more && (review.is_exact() || Instant::now() < deadline) {
        true => Continue(review),
        false => Break(answer(*review)),
    }
}

fn answer(mut review: Review) -> http::Review {
    let positions = review.judgements().into_iter().map(reviewed_position).collect();
    http::Review { positions, status: status_of(review.game()) }
}

/// Checks what the route asks beyond the solver's own limits.
fn check(rules: &Rules, moves: &[Cell]) -> Result<(), Refusal> {
    for (field, edge) in [("rules.rows", rules.rows()), ("rules.cols", rules.cols())] {
        if edge > MAX_REVIEWED_EDGE {
            let problem = format_args!("must be at most {MAX_REVIEWED_EDGE} for a review");
            return Err(bad_field(field, Why::OutOfRange, problem));
        }
    }
    match moves.starts_with(rules.start()) {
        true => Ok(()),
        false => Err(bad_field("moves", Why::Conflicting, "must begin with `rules.start`")),
    }
}

fn refuse(error: ReviewError) -> Refusal {
    match error {
        ReviewError::Rules(unsupported) => {
            let (field, why) = match unsupported {
                Unsupported::Sides => ("rules.players", Why::WrongValue),
                Unsupported::FreeTurns => ("rules.turns", Why::NeedsStrictTurns),
                Unsupported::Size => ("rules", Why::OutOfRange),
            };
            bad_field(field, why, format_args!("cannot be reviewed: {unsupported}"))
        }
        ReviewError::Move(index, error) => {
            let Refusal { code, why, ban, .. } = refuse_move(error);
            let why = why.unwrap_or(match code {
                ErrorCode::OutOfBounds => Why::OutOfRange,
                ErrorCode::GameOver => Why::NoGame,
                _ => Why::WrongValue,
            });
            let field = format!("moves[{index}]");
            let mut refusal = bad_field(&field, why, format_args!("is illegal: {error}"));
            refusal.ban = ban;
            refusal
        }
    }
}

fn reviewed_position(Judgement { verdict, best }: Judgement) -> ReviewedPosition {
    let (winner, line) = match verdict {
        Verdict::Win { side, line } => (Some(side.0), line),
        Verdict::Draw => (Some(0), Vec::new()),
        Verdict::Unknown => (None, Vec::new()),
    };
    ReviewedPosition { winner, best, line }
}

fn status_of(game: &Game) -> Status {
    let mut status = Status::new(game.phase(), None);
    status.black = (game.rules().renju() && game.phase().is_playing()).then(|| game.black());
    status.forbidden = game.forbidden();
    status
}
