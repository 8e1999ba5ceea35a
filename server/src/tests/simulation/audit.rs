//! Holds what each turn was charged against what really went wrong meanwhile.
//!
//! It reads the log and the world's list of faults, and shares no code with the server's clocks.

use std::collections::{HashMap, HashSet};

use inarow_protocol::{Event, Phase, RetireReason, Seat, Status, TimeControl};
use serde_json::json;

use super::TICK;
use super::world::{Fault, World};
use crate::base::spans::Span;
use crate::table::stored::{NodeId, StoredEvent};

/// How long the players of a cluster's failed node are excused.
const STRANDED_MS: u64 = 20_000;

/// How long a node takes to find an entry that it has missed, with the calls that read it.
const FINDING_MS: u64 = 3200;

/// The `--away-grace` of the runs in which seats are claimed.
const GRACE_MS: u64 = 4000;

/// What really happened in a run, as the [`World`] lists it.
pub(super) struct Truth {
    pub(super) faults: Vec<(Fault, Span)>,
    runs: Vec<(NodeId, usize)>,
    /// The most that a turn can be let off when nothing large is wrong: for lag, and for the time
    /// that its first event and its move spend on the way.
    noise_ms: u64,
}

/// How much there was to check.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) turns: usize,
    /// Turns in which the server certainly could not take the move for some time.
    pub(super) excused: usize,
    pub(super) time_outs: usize,
    pub(super) claims: usize,
}

/// Where the log says that a player is.
#[derive(Clone, Copy)]
enum Whereabouts {
    At(Option<NodeId>),
    Offline { since: u64, excused_until: u64 },
}

/// A turn so far. All times are in milliseconds.
struct Turn {
    seat: Seat,
    is_free: bool,
    began: u64,
    elapsed: u64,
    /// Time that must be excused, and time that may be.
    must: u64,
    may: u64,
}

fn overlap((start, end): (u64, u64), span: (u64, u64)) -> u64 {
    end.min(span.1).saturating_sub(start.max(span.0))
}

/// How much of `period` the spans cover between them.
fn covered(period: (u64, u64), mut spans: Vec<(u64, u64)>) -> u64 {
    spans.sort_unstable();
    let (mut total, mut reached) = (0, 0);
    for (start, end) in spans {
        total += overlap(period, (start.max(reached), end));
        reached = reached.max(end);
    }
    total
}

impl Truth {
    pub(super) fn of(world: &World, noise_ms: u64) -> Self {
        Self { faults: world.faults.clone(), runs: world.runs.clone(), noise_ms }
    }

    /// How long a fault can go unnoticed, and how far its excusing can reach beyond either end.
    fn precision_ms(&self, fault: Fault) -> (u64, u64) {
        match fault {
            _ if !self.runs.is_empty() => (1600, 2000),
            Fault::Frozen(_) => (250, 600),
            Fault::Killed(_) => (0, 600),
            Fault::StoreStuck => (1600, 600),
            _ => (600, 600),
        }
    }

    /// When a fault that begins at `start` can begin to be noticed, which takes `unnoticed` ms of
    /// running. A server that is frozen notices nothing.
    fn running_from(&self, start: u64, unnoticed: u64) -> u64 {
        let freezes = self.faults.iter().filter(|(fault, _)| matches!(fault, Fault::Frozen(_)));
        freezes.fold(start, |from, (_, span)| {
            let interrupts = span.start.0 != start && span.start.0 < from + unnoticed;
            if interrupts { from.max(span.end.0) } else { from }
        })
    }

    /// The one node of a cluster that a fault is about, or `None` if it stops everyone.
    fn lone_victim(&self, (fault, span): &(Fault, Span)) -> Option<usize> {
        let hits_all = self.faults.iter().filter(|(_, other)| other == span).count() > 1;
        let (Fault::Frozen(node) | Fault::Killed(node) | Fault::CutOff(node)) = *fault else {
            return None;
        };
        (!self.runs.is_empty() && !hits_all).then_some(node)
    }

    /// Whether every other node can tell when this fault began. One that starts after a death cannot,
    /// and nor can one that is in trouble itself.
    fn is_witnessed(&self, entry @ (fault, span): &(Fault, Span)) -> bool {
        let is_near = |other: &Span| other.start < span.end && span.start.0 < other.end.0 + 2000;
        let others = || self.faults.iter().filter(|other| *other != entry);
        !matches!(fault, Fault::Killed(_))
            && !others().any(|other| self.lone_victim(other).is_some() && is_near(&other.1))
    }

    /// The number of the node that `id` ran on, and when that run was killed, if it was.
    fn run(&self, id: NodeId) -> (usize, Option<u64>) {
        let index = self.runs.iter().position(|run| run.0 == id).unwrap();
        let node = self.runs[index].1;
        let earlier_runs = self.runs[..index].iter().filter(|run| run.1 == node).count();
        let mut deaths = self.faults.iter().filter(|(fault, _)| *fault == Fault::Killed(node));
        (node, deaths.nth(earlier_runs).map(|(_, span)| span.start.0))
    }

    /// How much of `period` must be excused for a player with these whereabouts, and how much may be.
    /// `began` is the time of the event that the player must see before they can act.
    fn excusable(&self, period: (u64, u64), player: Whereabouts, began: u64) -> (u64, u64) {
        let (mut must, mut may, mut stranded, mut own_node) = (Vec::new(), Vec::new(), 0, None);
        match player {
            Whereabouts::At(None) => {}
            Whereabouts::At(Some(id)) => {
                let (node, death) = self.run(id);
                own_node = Some(node);
                stranded = death.map_or(0, |at| overlap(period, (at, u64::MAX)).min(STRANDED_MS));
            }
            Whereabouts::Offline { excused_until, .. } => may.push((0, excused_until)),
        }
        for entry @ (fault, span) in &self.faults {
            // A node acts a tick at a time, so a fault can end that much sooner for it.
            let (start, end) = (span.start.0, span.end.0 - 2 * TICK.as_millis() as u64);
            let ((unnoticed, reach), victim) = (self.precision_ms(*fault), self.lone_victim(entry));
            if victim.is_none() {
                must.push((self.running_from(start, unnoticed) + unnoticed, end));
            } else if victim == own_node && self.is_witnessed(entry) {
                must.push((start + unnoticed, end.min(start + STRANDED_MS)));
            }
            // Another node's fault gives nothing, unless it holds up the event that begins the turn,
            // but for the moment before that node next stores the uptime.
            let is_anothers =
                victim.is_some() && victim != own_node && !(start..end).contains(&began);
            // If the player's node was cut off when the turn began, they see it only once that node finds it.
            let is_unseen = own_node.is_some_and(|node| *fault == Fault::CutOff(node))
                && (span.start.0..span.end.0).contains(&began);
            let after = if is_unseen { FINDING_MS } else { reach };
            may.push((if is_anothers { end - 1000 } else { start - reach }, end + after));
        }
        (covered(period, must), covered(period, may) + stranded)
    }

    /// Fails with the log and the faults if the audit does.
    pub(super) fn assert_fair(&self, log: &[StoredEvent]) -> Tally {
        self.audit(log).unwrap_or_else(|problem| {
            log.iter()
                .for_each(|event| println!("{} {}", json!(event.public), json!(event.private)));
            panic!("{problem}, among {:?}", self.faults)
        })
    }

    /// Checks every turn of a room's log, in which each turn is one mark.
    pub(super) fn audit(&self, log: &[StoredEvent]) -> Result<Tally, String> {
        let Event::Created { rules, .. } = &log[0].public.event else { panic!("no `created`") };
        let (control, mut tally) = (rules.clock().unwrap(), Tally::default());
        let (mut whereabouts, mut turn) = (HashMap::new(), None::<Turn>);
        let (mut have_moved, mut marks, mut clocks) = (HashSet::new(), Vec::new(), Vec::new());
        let mut started = 0;
        for [previous, StoredEvent { public, private }] in log.array_windows() {
            let (event, at) = (&public.event, public.at.0);
            if let Some(turn) = &mut turn {
                let (must, may) =
                    self.excusable((previous.public.at.0, at), whereabouts[&turn.seat], turn.began);
                turn.elapsed += at - previous.public.at.0;
                (turn.must, turn.may) = (turn.must + must, turn.may + may);
            }
            // What the event adds to each clock: an increment, or less those that it takes back.
            let mut gains = HashMap::<Seat, i64>::new();
            match *event {
                Event::Seated { seat, .. } | Event::Presence { seat, online: true, .. } => {
                    whereabouts.insert(seat, Whereabouts::At(private.node));
                }
                Event::Unseated { seat, .. } | Event::Presence { seat, .. } => {
                    let excused_until = private.excused_until.map_or(0, |until| until.0);
                    let before =
                        whereabouts.insert(seat, Whereabouts::Offline { since: at, excused_until });
                    if excused_until > 0 && !self.was_stranded(before.unwrap(), at, excused_until) {
                        return Err(format!(
                            "at event {}, seat {seat} gained time for nothing",
                            public.seq
                        ));
                    }
                }
                Event::Started { .. } => {
                    (have_moved, marks, started) = (HashSet::new(), Vec::new(), at);
                    clocks = vec![control.initial_ms.into(); rules.players().into()];
                }
                Event::Moved { seat, .. } => {
                    let gain =
                        if turn.as_ref().unwrap().is_free { 0 } else { control.increment_ms };
                    gains.insert(seat, gain.into());
                    marks.push((seat, gain));
                    have_moved.insert(seat);
                }
                Event::Undone { count, .. } => {
                    for (seat, gain) in marks.split_off(marks.len() - count) {
                        *gains.entry(seat).or_default() -= i64::from(gain);
                    }
                }
                // The clock of a seat that is out stays as it stopped.
                Event::Retired { seat, reason, .. } => {
                    if reason == RetireReason::Abandoned {
                        self.check_claim(whereabouts[&seat], started, at)?;
                        tally.claims += 1;
                    }
                    marks.iter_mut().filter(|mark| mark.0 == seat).for_each(|mark| mark.1 = 0);
                }
                _ => {}
            }
            let Some(Status { phase, clocks_ms: Some(shown), .. }) = event.status() else {
                continue;
            };
            let mover = turn.as_ref().map(|turn| turn.seat);
            if matches!(event, Event::Retired { .. }) && phase.turn() == mover {
                continue;
            }
            for (seat, (&before, &after)) in rules.seats().zip(clocks.iter().zip(shown)) {
                let gain = gains.get(&seat).copied().unwrap_or(0);
                let change = Change { before, after, gain };
                let own_turn = turn.as_ref().filter(|turn| turn.seat == seat);
                let outcome = match own_turn {
                    Some(turn) => self.check_turn(turn, change, event, control),
                    None => change.check_charged(0, 0),
                };
                outcome
                    .map_err(|problem| format!("at event {}, seat {seat} {problem}", public.seq))?;
            }
            if let Some(turn) = turn.take() {
                tally.turns += 1;
                tally.excused += usize::from(turn.must > 0);
                tally.time_outs += usize::from(is_time_out(event));
            }
            clocks.clone_from(shown);
            if let Phase::Playing { turn: Some(seat), .. } = *phase {
                let is_free = control.first_turn_ms.is_some() && !have_moved.contains(&seat);
                turn = Some(Turn { seat, is_free, began: at, elapsed: 0, must: 0, may: 0 });
            }
        }
        Ok(tally)
    }

    /// Whether a player who went offline at `at` had a failed node, and is excused no longer than allowed.
    fn was_stranded(&self, before: Whereabouts, at: u64, excused_until: u64) -> bool {
        let Whereabouts::At(Some(id)) = before else { return false };
        let (node, death) = self.run(id);
        let has_failed = |(fault, span): &(Fault, Span)| {
            [Fault::Frozen(node), Fault::CutOff(node)].contains(fault)
                && (span.start.0..span.end.0 + 2000).contains(&at)
        };
        excused_until <= at + STRANDED_MS
            && (death.is_some_and(|death| death <= at) || self.faults.iter().any(has_failed))
    }

    fn check_claim(&self, absent: Whereabouts, started: u64, at: u64) -> Result<(), String> {
        let Whereabouts::Offline { since, .. } = absent else {
            return Err("an online seat was claimed".into());
        };
        let since = since.max(started);
        let away = at - since - self.excusable((since, at), absent, 0).0;
        if away < GRACE_MS {
            return Err(format!("a seat was charged too much: claimed at {at} after {away} ms"));
        }
        Ok(())
    }

    fn check_turn(
        &self,
        turn: &Turn,
        change: Change,
        ending: &Event,
        control: TimeControl,
    ) -> Result<(), String> {
        let most = turn.elapsed - turn.must;
        let least = turn.elapsed.saturating_sub(turn.may + self.noise_ms);
        let first_limit = control.first_turn_ms.filter(|_| turn.is_free);
        let limits = first_limit.into_iter().chain(control.turn_ms).map(u64::from);
        let allowed = limits.chain((!turn.is_free).then_some(change.before)).min().unwrap();
        if is_time_out(ending) && most < allowed {
            return Err(format!("was charged too much: out after {most} of {allowed} ms"));
        }
        if matches!(ending, Event::Moved { .. }) && least > allowed {
            return Err(format!("gained time: moved after {least} of {allowed} ms"));
        }
        match turn.is_free {
            true => change.check_charged(0, 0),
            false => change.check_charged(least.min(allowed), most),
        }
    }
}

fn is_time_out(event: &Event) -> bool {
    matches!(event, Event::Retired { reason: RetireReason::Timeout, .. })
}

/// One seat's clock across the end of a turn.
#[derive(Clone, Copy)]
struct Change {
    before: u64,
    after: u64,
    gain: i64,
}

impl Change {
    fn after_charging(self, charge: u64) -> u64 {
        let left = self.before.saturating_sub(charge);
        left.saturating_add_signed(self.gain).max(left.min(1000))
    }

    fn check_charged(self, least: u64, most: u64) -> Result<(), String> {
        let (lowest, highest, after) =
            (self.after_charging(most), self.after_charging(least), self.after);
        if after < lowest {
            return Err(format!("was charged too much: it has {after} ms, and is owed {lowest}"));
        }
        if after > highest {
            return Err(format!("gained time: it has {after} ms, and may have {highest}"));
        }
        Ok(())
    }
}
