//! Checks the time charged for each turn against the faults that were injected during it.
//!
//! The checker reads only the log and the list of faults, and shares no code with the server's
//! clocks. Time is *excused* when no clock is charged for it.

use std::collections::{HashMap, HashSet};

use inarow_protocol::{Event, Phase, RetireReason, Seat, Status, TimeControl};
use serde_json::json;

use super::TICK;
use super::state::{Fault, SimState};
use crate::base::spans::Span;
use crate::table::stored::{NodeId, StoredEvent};

/// How long the players of a cluster's failed node are excused.
const NODE_FAILURE_EXCUSED_MS: u64 = 20_000;

/// How long a node takes to detect and read an entry whose notification it missed.
const CATCH_UP_MS: u64 = 3200;

/// The `--away-grace` of the runs in which seats are claimed.
const GRACE_MS: u64 = 4000;

/// Checks a room's clocks against the faults of one simulation.
pub(super) struct ClockChecker {
    pub(super) faults: Vec<(Fault, Span)>,
    processes: Vec<(NodeId, usize)>,
    /// How much a turn may be undercharged without any fault: for lag, and for the time that its
    /// first event and its move spend in transit.
    tolerance_ms: u64,
}

/// Counts of what was checked, to show that a run exercised the checks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CheckCounts {
    pub(super) turns: usize,
    /// Turns in which the server certainly could not take the move for some time.
    pub(super) excused: usize,
    pub(super) time_outs: usize,
    pub(super) claims: usize,
}

/// A player's connection according to the log: the node that they are at, or offline.
#[derive(Clone, Copy)]
enum Presence {
    At(Option<NodeId>),
    Offline { since: u64, excused_until: u64 },
}

/// The turn in progress. All times are in milliseconds.
struct Turn {
    seat: Seat,
    is_free: bool,
    began: u64,
    elapsed: u64,
    /// The least time that the server must excuse.
    min_excused: u64,
    /// The most time that the server may excuse.
    max_excused: u64,
}

fn overlap((start, end): (u64, u64), span: (u64, u64)) -> u64 {
    end.min(span.1).saturating_sub(start.max(span.0))
}

/// Returns how much of `period` lies within at least one of `spans`.
fn covered(period: (u64, u64), mut spans: Vec<(u64, u64)>) -> u64 {
    spans.sort_unstable();
    let (mut total, mut reached) = (0, 0);
    for (start, end) in spans {
        total += overlap(period, (start.max(reached), end));
        reached = reached.max(end);
    }
    total
}

impl ClockChecker {
    pub(super) fn new(state: &SimState, tolerance_ms: u64) -> Self {
        Self { faults: state.faults.clone(), processes: state.processes.clone(), tolerance_ms }
    }

    /// Returns how long a fault can go undetected, and how much extra time may be excused at each
    /// end of it.
    fn tolerances_ms(&self, fault: Fault) -> (u64, u64) {
        match fault {
            _ if !self.processes.is_empty() => (1600, 2000),
            Fault::Frozen(_) => (250, 600),
            Fault::Killed(_) => (0, 600),
            Fault::StoreUnresponsive => (1600, 600),
            _ => (600, 600),
        }
    }

    /// Returns when the server can start to detect a fault that begins at `start`. Detection needs
    /// `detection_ms` of running time, and a frozen server detects nothing.
    fn detectable_from(&self, start: u64, detection_ms: u64) -> u64 {
        let freezes = self.faults.iter().filter(|(fault, _)| matches!(fault, Fault::Frozen(_)));
        freezes.fold(start, |from, (_, span)| {
            let interrupts = span.start.0 != start && span.start.0 < from + detection_ms;
            if interrupts { from.max(span.end.0) } else { from }
        })
    }

    /// Returns the single node of a cluster that a fault affects, or `None` if it affects all
    /// nodes.
    fn only_affected_node(&self, (fault, span): &(Fault, Span)) -> Option<usize> {
        let hits_all = self.faults.iter().filter(|(_, other)| other == span).count() > 1;
        let (Fault::Frozen(node) | Fault::Killed(node) | Fault::CutOff(node)) = *fault else {
            return None;
        };
        (!self.processes.is_empty() && !hits_all).then_some(node)
    }

    /// Whether every other node can tell when this fault began. A node cannot if it started after a
    /// kill, or had a fault of its own at about the same time.
    fn is_seen_by_all_nodes(&self, entry @ (fault, span): &(Fault, Span)) -> bool {
        let is_near = |other: &Span| other.start < span.end && span.start.0 < other.end.0 + 2000;
        let others = || self.faults.iter().filter(|other| *other != entry);
        !matches!(fault, Fault::Killed(_))
            && !others().any(|other| self.only_affected_node(other).is_some() && is_near(&other.1))
    }

    /// Returns the index of the node that ran with `id`, and when that process was killed, if it
    /// was.
    fn node_and_kill_time(&self, id: NodeId) -> (usize, Option<u64>) {
        let index = self
            .processes
            .iter()
            .position(|node_and_kill_time| node_and_kill_time.0 == id)
            .unwrap();
        let node = self.processes[index].1;
        let earlier_processes = self.processes[..index]
            .iter()
            .filter(|node_and_kill_time| node_and_kill_time.1 == node)
            .count();
        let mut kills = self.faults.iter().filter(|(fault, _)| *fault == Fault::Killed(node));
        (node, kills.nth(earlier_processes).map(|(_, span)| span.start.0))
    }

    /// Returns how much of `period` must be excused for `player`, and how much may be. `began` is
    /// the time of the event that the player must see before they can act.
    fn excusable(&self, period: (u64, u64), player: Presence, began: u64) -> (u64, u64) {
        let (mut min_excused, mut max_excused, mut after_kill_ms, mut own_node) =
            (Vec::new(), Vec::new(), 0, None);
        match player {
            Presence::At(None) => {}
            Presence::At(Some(id)) => {
                let (node, killed_at) = self.node_and_kill_time(id);
                own_node = Some(node);
                after_kill_ms = killed_at
                    .map_or(0, |at| overlap(period, (at, u64::MAX)).min(NODE_FAILURE_EXCUSED_MS));
            }
            Presence::Offline { excused_until, .. } => max_excused.push((0, excused_until)),
        }
        for entry @ (fault, span) in &self.faults {
            // A node runs a tick at a time, so it can see a fault end slightly early.
            let (start, end) = (span.start.0, span.end.0 - 2 * TICK.as_millis() as u64);
            let ((detection_ms, margin_ms), affected_node) =
                (self.tolerances_ms(*fault), self.only_affected_node(entry));
            if affected_node.is_none() {
                min_excused.push((self.detectable_from(start, detection_ms) + detection_ms, end));
            } else if affected_node == own_node && self.is_seen_by_all_nodes(entry) {
                min_excused.push((start + detection_ms, end.min(start + NODE_FAILURE_EXCUSED_MS)));
            }
            // A fault on another node excuses only its last second, in which that node has not yet
            // stored the uptime. The exception is a fault that delays the event that begins the
            // turn.
            let is_on_other_node = affected_node.is_some()
                && affected_node != own_node
                && !(start..end).contains(&began);
            // If the player's node was cut off when the turn began, the player sees the turn only
            // once that node has caught up.
            let is_unseen = own_node.is_some_and(|node| *fault == Fault::CutOff(node))
                && (span.start.0..span.end.0).contains(&began);
            let after = if is_unseen { CATCH_UP_MS } else { margin_ms };
            max_excused
                .push((if is_on_other_node { end - 1000 } else { start - margin_ms }, end + after));
        }
        (covered(period, min_excused), covered(period, max_excused) + after_kill_ms)
    }

    /// Runs [`Self::check`]. On failure, prints the log and the faults, and panics.
    pub(super) fn assert_fair(&self, log: &[StoredEvent]) -> CheckCounts {
        self.check(log).unwrap_or_else(|problem| {
            log.iter()
                .for_each(|event| println!("{} {}", json!(event.public), json!(event.private)));
            panic!("{problem}, among {:?}", self.faults)
        })
    }

    /// Checks every turn in a room's log. Each turn must be one mark.
    pub(super) fn check(&self, log: &[StoredEvent]) -> Result<CheckCounts, String> {
        let Event::Created { rules, .. } = &log[0].public.event else { panic!("no `created`") };
        let (control, mut counts) = (rules.clock().unwrap(), CheckCounts::default());
        let (mut presence, mut turn) = (HashMap::new(), None::<Turn>);
        let (mut have_moved, mut marks, mut clocks) = (HashSet::new(), Vec::new(), Vec::new());
        let mut started = 0;
        for [previous, StoredEvent { public, private }] in log.array_windows() {
            let (event, at) = (&public.event, public.at.0);
            if let Some(turn) = &mut turn {
                let (min_excused, max_excused) =
                    self.excusable((previous.public.at.0, at), presence[&turn.seat], turn.began);
                turn.elapsed += at - previous.public.at.0;
                (turn.min_excused, turn.max_excused) =
                    (turn.min_excused + min_excused, turn.max_excused + max_excused);
            }
            // What the event adds to each clock: an increment, or minus the increments that an undo
            // removes.
            let mut gains = HashMap::<Seat, i64>::new();
            match *event {
                Event::Seated { seat, .. } | Event::Presence { seat, online: true, .. } => {
                    presence.insert(seat, Presence::At(private.node));
                }
                Event::Unseated { seat, .. } | Event::Presence { seat, .. } => {
                    let excused_until = private.excused_until.map_or(0, |until| until.0);
                    let before =
                        presence.insert(seat, Presence::Offline { since: at, excused_until });
                    if excused_until > 0
                        && !self.is_excuse_valid(before.unwrap(), at, excused_until)
                    {
                        return Err(format!(
                            "at event {}, seat {seat} gained time for nothing",
                            public.seq
                        ));
                    }
                }
                Event::Started { .. } => {
                    (have_moved, marks, started) = (HashSet::new(), Vec::new(), at);
                    clocks = vec![control.initial_ms.unwrap().into(); rules.players().into()];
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
                // A retired seat's clock never changes again, even on an undo.
                Event::Retired { seat, reason, .. } => {
                    if reason == RetireReason::Abandoned {
                        self.check_claim(presence[&seat], started, at)?;
                        counts.claims += 1;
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
                let change = ClockChange { before, after, gain };
                let own_turn = turn.as_ref().filter(|turn| turn.seat == seat);
                let outcome = match own_turn {
                    Some(turn) => self.check_turn(turn, change, event, control),
                    None => change.check_charged(0, 0),
                };
                outcome
                    .map_err(|problem| format!("at event {}, seat {seat} {problem}", public.seq))?;
            }
            if let Some(turn) = turn.take() {
                counts.turns += 1;
                counts.excused += usize::from(turn.min_excused > 0);
                counts.time_outs += usize::from(is_time_out(event));
            }
            clocks.clone_from(shown);
            if let Phase::Playing { turn: Some(seat), .. } = *phase {
                let is_free = control.first_turn_ms.is_some() && !have_moved.contains(&seat);
                turn = Some(Turn {
                    seat,
                    is_free,
                    began: at,
                    elapsed: 0,
                    min_excused: 0,
                    max_excused: 0,
                });
            }
        }
        Ok(counts)
    }

    /// Whether the node of a player who went offline at `at` had really failed, and `excused_until`
    /// is within the limit.
    fn is_excuse_valid(&self, before: Presence, at: u64, excused_until: u64) -> bool {
        let Presence::At(Some(id)) = before else { return false };
        let (node, killed_at) = self.node_and_kill_time(id);
        let has_failed = |(fault, span): &(Fault, Span)| {
            [Fault::Frozen(node), Fault::CutOff(node)].contains(fault)
                && (span.start.0..span.end.0 + 2000).contains(&at)
        };
        excused_until <= at + NODE_FAILURE_EXCUSED_MS
            && (killed_at.is_some_and(|killed_at| killed_at <= at)
                || self.faults.iter().any(has_failed))
    }

    fn check_claim(&self, absent: Presence, started: u64, at: u64) -> Result<(), String> {
        let Presence::Offline { since, .. } = absent else {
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
        change: ClockChange,
        ending: &Event,
        control: TimeControl,
    ) -> Result<(), String> {
        let most = turn.elapsed - turn.min_excused;
        let least = turn.elapsed.saturating_sub(turn.max_excused + self.tolerance_ms);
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

/// One seat's clock before and after a turn, and the increment that it gained.
#[derive(Clone, Copy)]
struct ClockChange {
    before: u64,
    after: u64,
    gain: i64,
}

impl ClockChange {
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
