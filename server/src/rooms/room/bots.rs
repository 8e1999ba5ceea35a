//! Runs the searches of a room's bots, and sends their moves to its mailbox like anyone else's.
//!
//! The room asks the table after each batch which bot is to move. So undos, rematches, pauses and
//! restarts need no handling of their own. A room's bots think one at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use inarow_protocol::{Seat, Seq};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use crate::base::usage::Usage;
use crate::bot::{self, Position};
use crate::rooms::mail::{Command, WeakMailbox};
use crate::rooms::services::Services;
use crate::table::{BotMove, BotTurn, Table};

/// How long a bot waits after a refusal that no change to the room explains.
const RETRY_DELAY: Duration = Duration::from_millis(500);

pub(super) enum Bots {
    Idle,
    /// A bot is choosing its move for the table as of event `seen`. Dropping the task cancels the search.
    Thinking {
        seat: Seat,
        seen: Seq,
        _task: AbortOnDropHandle<()>,
    },
    /// The last move was refused though the room had not changed, as when the store is failing.
    Refused,
}

impl Bots {
    /// Cancels a search that is no longer wanted, and starts one for `turn`. It is charged to `payer`.
    pub(super) fn update(
        &mut self,
        turn: Option<BotTurn>,
        table: &Table,
        payer: Option<&Arc<Usage>>,
        services: &Arc<Services>,
        mailbox: &WeakMailbox,
    ) {
        if matches!(*self, Self::Thinking { seat, seen, .. } if table.awaits_bot(seat, seen)) {
            return;
        }
        let Some(BotTurn { seat, level, time }) = turn else { return *self = Self::Idle };
        // Bots can play on with nobody's help, so they too are held to their address's rate of writes.
        let debt = payer.map(|payer| payer.write_delay());
        let delay = matches!(self, Self::Refused).then_some(RETRY_DELAY).max(debt);
        let owner = payer.map_or(0, |payer| Arc::as_ptr(payer).addr());
        let position = Position::of(table.game(), seat, &mut rand::rng());
        let (seen, services, mailbox) = (table.seq(), services.clone(), mailbox.clone());
        let task = async move {
            if let Some(delay) = delay.filter(|delay| !delay.is_zero()) {
                tokio::time::sleep(delay).await;
            }
            let mut play = None;
            if let Some(position) = position {
                let fallback_play = position.fallback_play;
                let search = services.bots.run(owner, Instant::now() + time, move |should_stop| {
                    bot::choose(&position, level, rand::random(), should_stop)
                });
                play = Some(search.await.unwrap_or_else(|_| {
                    tracing::error!("a bot's search panicked, so it plays any legal move");
                    fallback_play
                }));
            }
            if let Some(mailbox) = mailbox.upgrade() {
                let _ = mailbox.send(Command::BotMove(BotMove { seat, seen, play }).into()).await;
            }
        };
        let task = AbortOnDropHandle::new(tokio::spawn(task.in_current_span()));
        *self = Self::Thinking { seat, seen, _task: task };
    }

    /// Notes that a bot's move was refused while the last event was `seq`, so that the bot thinks again.
    pub(super) fn note_refused(&mut self, refused: BotMove, seq: Seq) {
        if let Self::Thinking { seat, seen, .. } = *self
            && (seat, seen) == (refused.seat, refused.seen)
        {
            *self = if refused.play.is_some() && seen == seq { Self::Refused } else { Self::Idle };
        }
    }
}
