//! Decides a batch of commands, without sending or storing anything.
//!
//! Each command must see what the ones before it did, before any of that is stored. So decisions
//! are applied to a draft of the table, which is thrown away if the append fails. Most batches are one
//! move, which no other command has to see, so they need no draft.

use std::ops::Range;

use inarow_protocol::{
    ErrorCode, Event, PlayerId, Refusal, Request, RetireReason, Seat, Seq, Timestamp, Why,
};

use super::bots::BotMove;
use super::seats::index;
use super::stored::StoredEvent;
use super::{Beginning, Context, Draft, Entrance};
use crate::base::rate::Bucket;

/// A batch ends once its events take this much.
const MAX_BATCH_BYTES: usize = 128 * 1024;
/// Games with fewer marks go on however short memory is: no preset's board holds this many.
const LARGE_GAME_MARKS: usize = 1000;

/// What is asked of a table. A seat of `None` is a spectator's.
#[derive(Clone, Copy)]
pub(crate) enum Command<'a> {
    /// `since` is the last event that the client has, if it has any.
    Enter {
        entrance: &'a Entrance,
        since: Option<Seq>,
        asked_at: Timestamp,
    },
    Act(Option<Seat>, &'a Request),
    Bot(BotMove),
    /// Puts this player out of a running game, if they are in one.
    Resign(&'a PlayerId),
    Leave(Option<Seat>),
    Disconnect(Option<Seat>),
    /// Changes nothing, but keeps its order among the others.
    Pass,
}

/// What to store, and what to tell everyone once it is stored. `M` is the mail that a command came in.
pub(crate) struct Plan<M> {
    pub(crate) lines: Vec<u8>,
    /// In order. Each piece of mail is in exactly one.
    pub(crate) steps: Vec<Step<M>>,
    pub(crate) allowances: Vec<Allowance>,
    /// The games that must be registered with the archive before the lines are stored.
    pub(crate) beginnings: Vec<Beginning>,
    /// Whether its one event is a move that is not in the draft. Anything that this makes due needs
    /// another plan.
    pub(crate) is_lone_move: bool,
}

#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Step<M> {
    /// Broadcasts an event, whose public part is `json` within the plan's lines. If it `answers`
    /// mail, the sender's copy carries the request's id.
    Publish {
        event: StoredEvent,
        json: Range<usize>,
        answers: Option<M>,
    },
    /// Does what the mail asks; a join gets this seat.
    Grant(M, Option<Seat>),
    Refuse(M, Refusal),
}

impl<M> Step<M> {
    pub(crate) fn into_mail(self) -> Option<M> {
        match self {
            Self::Publish { answers, .. } => answers,
            Self::Grant(mail, _) | Self::Refuse(mail, _) => Some(mail),
        }
    }
}

/// What one seat has used of its rates. It stays with the seat, so reconnecting gains nothing.
#[derive(Clone, Default)]
pub(crate) struct Allowance {
    chat: Bucket,
    offers: Bucket,
}

/// What a command that is not refused comes to.
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
enum Verdict {
    Event(StoredEvent),
    Enters(Option<Seat>),
    Leaves(Seat),
    Nothing,
}

pub(crate) struct Planner<'a, M> {
    draft: Draft<'a>,
    /// Its `connected` is kept as it will be once the steps so far are taken.
    context: Context<'a>,
    /// False after an append has failed: what needs the store is then refused, and the rest goes on.
    can_store: bool,
    has_given_seat: bool,
    plan: Plan<M>,
}

impl<'a, M> Planner<'a, M> {
    /// Begins a plan with whatever is due.
    pub(crate) fn new(
        draft: Draft<'a>,
        context: Context<'a>,
        allowances: Vec<Allowance>,
        can_store: bool,
    ) -> Self {
        // Most batches are one move.
        let steps = Vec::with_capacity(1);
        let plan = Plan {
            lines: Vec::new(),
            steps,
            allowances,
            beginnings: Vec::new(),
            is_lone_move: false,
        };
        let mut planner = Self { draft, context, can_store, has_given_seat: false, plan };
        planner.announce_due();
        planner
    }

    /// Whether later mail must wait for the next plan. After a seat is given it must, because the
    /// room learns which connection holds that seat only when it carries the plan out.
    pub(crate) fn is_full(&self) -> bool {
        self.has_given_seat || self.plan.lines.len() >= MAX_BATCH_BYTES
    }

    /// Decides the command that `read` finds in `mail`, and then whatever that makes due. Nothing may
    /// be added after the mail that `is_last`.
    pub(crate) fn add(&mut self, mail: M, is_last: bool, read: impl FnOnce(&M) -> Command<'_>) {
        match self.decide(read(&mail)) {
            Err(refusal) => self.plan.steps.push(Step::Refuse(mail, refusal)),
            Ok(Verdict::Event(event)) if is_last && self.needs_no_draft(&event) => {
                self.plan.is_lone_move = true;
                return self.write(event, Some(mail));
            }
            Ok(Verdict::Event(event)) => self.publish(event, Some(mail)),
            Ok(Verdict::Nothing) => self.plan.steps.push(Step::Grant(mail, None)),
            Ok(Verdict::Enters(seat)) => {
                seat.into_iter().for_each(|seat| self.context.connected.insert(seat));
                self.has_given_seat |= seat.is_some();
                self.plan.steps.push(Step::Grant(mail, seat));
            }
            // The leaver goes first, and so does not get the events of their own leaving.
            Ok(Verdict::Leaves(seat)) => {
                self.plan.steps.push(Step::Grant(mail, None));
                while let Some(event) = self.draft.leave(seat, &self.context) {
                    self.publish(self.draft.stamp(event, &self.context), None);
                }
                self.context.connected.remove(seat);
            }
        }
        self.announce_due();
    }

    /// How many bytes the plan would store as it stands.
    pub(crate) fn bytes(&self) -> usize {
        self.plan.lines.len()
    }

    pub(crate) fn finish(self) -> Plan<M> {
        self.plan
    }

    fn decide(&mut self, command: Command<'_>) -> Result<Verdict, Refusal> {
        match command {
            Command::Act(Some(seat), request) => self.act(seat, request),
            Command::Act(None, _) => {
                Err(Refusal::new(ErrorCode::NotAPlayer, "a spectator can only watch and leave"))
            }
            Command::Bot(choice) => match choice.request() {
                Some(request) if self.draft.awaits_bot(choice.seat, choice.seen) => {
                    self.act(choice.seat, &request)
                }
                _ => Err(Refusal::new(ErrorCode::Stale, "the bot must think again")),
            },
            Command::Enter { since: Some(since), .. } if since > self.draft.seq() => {
                Err(Refusal::new(ErrorCode::Stale, "the client is ahead of this node"))
            }
            Command::Enter { entrance, asked_at, .. } => {
                self.enter(entrance, asked_at).map(Verdict::Enters)
            }
            Command::Resign(player) => self.resign(player),
            Command::Leave(Some(seat)) => self.check_store().map(|()| Verdict::Leaves(seat)),
            Command::Disconnect(Some(seat)) => {
                self.context.connected.remove(seat);
                Ok(Verdict::Nothing)
            }
            Command::Leave(None) | Command::Disconnect(None) | Command::Pass => {
                Ok(Verdict::Nothing)
            }
        }
    }

    fn act(&mut self, seat: Seat, request: &Request) -> Result<Verdict, Refusal> {
        let event = self.draft.decide(seat, request, &self.context)?;
        self.check_space()?;
        let Context { now, policy, .. } = self.context;
        match request {
            Request::Move { .. } => self.check_memory()?,
            Request::Chat { .. } => {
                let what = (Why::TooMuchChat, "lines of chat");
                self.allowance(seat).chat.take(policy.chat_rate, now, what)?;
            }
            Request::Offer { .. } => {
                let what = (Why::TooManyOffers, "offers");
                self.allowance(seat).offers.take(policy.offer_rate, now, what)?;
            }
            _ => {}
        }
        Ok(Verdict::Event(self.draft.stamp(event, &self.context)))
    }

    fn enter(&mut self, entrance: &Entrance, asked_at: Timestamp) -> Result<Option<Seat>, Refusal> {
        let (seat, event) = self.draft.admit(entrance, &self.context)?;
        seat.map_or(Ok(()), |seat| self.draft.check_not_overtaken(seat, asked_at, &self.context))?;
        if let Some(event) = event {
            self.check_space()?;
            self.publish(event, None);
        }
        Ok(seat)
    }

    fn resign(&mut self, player: &PlayerId) -> Result<Verdict, Refusal> {
        let resigning = |seat| self.draft.retire(seat, RetireReason::Resigned, &self.context).ok();
        if let Some(event) = self.draft.seats.seat_of(player).and_then(resigning) {
            self.check_store()?;
            self.publish(self.draft.stamp(event, &self.context), None);
        }
        Ok(Verdict::Nothing)
    }

    fn announce_due(&mut self) {
        while self.can_store
            && let Some(event) = self.draft.due(&self.context)
        {
            self.publish(event, None);
        }
    }

    fn check_store(&self) -> Result<(), Refusal> {
        if self.can_store {
            return Ok(());
        }
        let message = "the server cannot store anything just now; nothing has changed";
        Err(Refusal::new(ErrorCode::Unavailable, message).because(Why::StoreFailing))
    }

    fn check_space(&self) -> Result<(), Refusal> {
        self.draft.check_history(&self.context)?;
        self.check_store()
    }

    /// Large games stop growing first, so that they cannot keep ordinary ones out.
    fn check_memory(&self) -> Result<(), Refusal> {
        if self.draft.game.mark_count() >= LARGE_GAME_MARKS
            && self.context.surroundings.is_memory_tight()
        {
            let message = "the server has no memory for a game this large just now";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::GameTooLarge));
        }
        Ok(())
    }

    fn allowance(&mut self, seat: Seat) -> &mut Allowance {
        let allowances = &mut self.plan.allowances;
        allowances.resize_with(allowances.len().max(seat.0.into()), Allowance::default);
        &mut allowances[index(seat)]
    }

    fn needs_no_draft(&self, event: &StoredEvent) -> bool {
        matches!(event.public.event, Event::Moved { .. })
            && !self.draft.has_copy()
            && !self.draft.needs_explaining()
    }

    fn publish(&mut self, mut event: StoredEvent, answers: Option<M>) {
        self.draft.apply(&event);
        self.draft.explain(&mut event.public);
        if event.public.game_id.is_some() {
            self.plan.beginnings.push(self.draft.beginning());
        }
        self.write(event, answers);
    }

    fn write(&mut self, event: StoredEvent, answers: Option<M>) {
        const TYPICAL_LINE: usize = 160;
        self.plan.lines.reserve(TYPICAL_LINE);
        let json = event.write(&mut self.plan.lines);
        self.plan.steps.push(Step::Publish { event, json, answers });
    }
}
