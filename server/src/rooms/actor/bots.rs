//! Has the room's bots think, and posts their moves to its mailbox like anyone else's.
//!
//! What to think about is read from the table after each batch, so undos, rematches, pauses and
//! restarts need no handling of their own. A room's bots think one at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use inarow_protocol::{Seat, Seq};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::Room;
use crate::bot::{self, Position};
use crate::rooms::mail::Mail;
use crate::table::{BotMove, BotTurn};

/// A bot waits this long after a refusal that no change to the room explains.
const REST: Duration = Duration::from_millis(500);

pub(super) enum Bots {
    Idle,
    /// A move is on its way. Dropping the task calls its search off.
    Thinking {
        seat: Seat,
        seen: Seq,
        _task: AbortOnDropHandle<()>,
    },
    /// The last move was refused though the room had not changed, as when the store is failing.
    Rebuffed,
}

impl Room {
    /// Stops a search that is no longer wanted, and starts the one that is.
    pub(super) fn prompt_bots(&mut self) {
        let table = self.replica.table();
        if !table.has_bots() {
            self.bots = Bots::Idle;
            return;
        }
        if let Bots::Thinking { seat, seen, .. } = self.bots
            && table.awaits_bot(seat, seen)
        {
            return;
        }
        let rest = matches!(self.bots, Bots::Rebuffed).then_some(REST);
        self.bots = match table.bot_turn(&self.facts().at(self.services.time.now())) {
            Some(turn) => self.think(turn, rest),
            None => Bots::Idle,
        };
    }

    /// Takes note that a bot's move came to nothing, so that it thinks again.
    pub(super) fn bot_failed(&mut self, failed: BotMove) {
        if let Bots::Thinking { seat, seen, .. } = self.bots
            && (seat, seen) == (failed.seat, failed.seen)
        {
            let is_rebuffed = failed.play.is_some() && seen == self.replica.table().seq();
            self.bots = if is_rebuffed { Bots::Rebuffed } else { Bots::Idle };
        }
    }

    fn think(&self, turn: BotTurn, rest: Option<Duration>) -> Bots {
        let (BotTurn { seat, level, time }, seen) = (turn, self.replica.table().seq());
        let position = Position::of(self.replica.table().game(), seat, &mut rand::rng());
        let (services, mailbox) = (self.services.clone(), self.mailbox.clone());
        let owner = self.payer.as_ref().map_or(0, |payer| Arc::as_ptr(payer).addr());
        // Bots can play on with nobody's help, so they too wait for what their address has written.
        let debt = self.payer.as_ref().map(|payer| payer.write_debt());
        let task = async move {
            if let Some(pause) = rest.max(debt).filter(|pause| !pause.is_zero()) {
                tokio::time::sleep(pause).await;
            }
            let mut play = None;
            if let Some(position) = position {
                let any_play = position.any_play;
                let search = services.bots.run(owner, Instant::now() + time, move |should_stop| {
                    bot::choose(&position, level, rand::random(), should_stop)
                });
                play = Some(search.await.unwrap_or_else(|_| {
                    tracing::error!("a bot's search panicked, so it plays any legal move");
                    any_play
                }));
            }
            if let Some(mailbox) = mailbox.upgrade() {
                let _ = mailbox.send(Box::new(Mail::Bot(BotMove { seat, seen, play }))).await;
            }
        };
        let task = AbortOnDropHandle::new(tokio::spawn(task.in_current_span()));
        Bots::Thinking { seat, seen, _task: task }
    }
}
