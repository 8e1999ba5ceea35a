//! Stands in for the room actors: it holds each node's connections and downtime, and a log.

use std::time::Duration;

use inarow_protocol::{
    Event, GameId, Phase, PlayerId, Refusal, Request, Rules, Seat, Status, Timestamp, Token, Why,
};
use serde_json::{Value, json};

use crate::base::rate::Rate;
use crate::base::spans::{Span, Spans};
use crate::base::time::earlier;
use crate::table::stored::{self, NodeId, StoredEvent};
use crate::table::{
    Action, Context, Delays, Draft, Effect, Environment, JoinKind, Planner, Policy, SeatRequest,
    SeatSet, Setup, Table,
};

pub(super) const GRACE_MS: u64 = 60_000;

pub(super) struct Rig {
    /// The table of the node that acted last.
    pub(super) table: Table,
    pub(super) policy: Policy,
    pub(super) now: Timestamp,
    /// How long each node has not heard from the others.
    pub(super) silence: Duration,
    pub(super) is_memory_tight: bool,
    /// How long an append takes.
    pub(super) append_ms: u64,
    round_trip: Duration,
    service_downtime: Spans,
    nodes: Vec<Node>,
    /// The node that acts.
    here: usize,
    log: Vec<u8>,
    /// The status as a client has it that applies every event.
    pub(super) client_status: Status,
    tokens: Vec<(Seat, Token)>,
}

struct Node {
    id: Option<NodeId>,
    /// It gets this node's decisions directly, and those of others by reading their lines.
    table: Table,
    connected: SeatSet,
    delays: Delays,
    downtime: Spans,
}

/// What one action came to: the seat that it gave, and the events that it caused.
type Outcome = Result<(Option<Seat>, Vec<Value>), Refusal>;

impl Environment for Rig {
    /// The date steps all the time, so every test shows that no decision depends on it.
    fn date_of(&self, time: Timestamp) -> Timestamp {
        Timestamp(time.0 % 7 * 1_000_000)
    }

    fn round_trip(&self, _: Seat) -> Duration {
        self.round_trip
    }

    /// A node that is not among ours was there before a restart.
    fn silence(&self, id: NodeId) -> Duration {
        self.node_called(id).map_or(Duration::MAX, |_| self.silence)
    }

    fn missing_since(&self, id: NodeId) -> Option<Timestamp> {
        let is_missing = self.nodes[self.here].id != Some(id) && !self.silence(id).is_zero();
        is_missing.then(|| earlier(self.now, self.silence(id)))
    }

    fn node_downtime(&self, id: NodeId, period: &Span) -> Spans {
        self.node_called(id).map_or(&self.service_downtime, |node| &node.downtime).within(period)
    }

    fn service_downtime(&self, period: &Span) -> Spans {
        self.service_downtime.within(period)
    }

    fn archive_downtime(&self) -> Span {
        Span::default()
    }

    fn is_memory_tight(&self) -> bool {
        self.is_memory_tight
    }

    fn is_banned(&self, _: &PlayerId) -> bool {
        false
    }

    fn new_game_id(&self) -> GameId {
        GameId::new(rand::random())
    }
}

impl Rig {
    /// A room that nobody has joined, on one server or on a cluster of `nodes`.
    pub(super) fn empty(rules: Rules, matching: bool, nodes: usize) -> Self {
        let table = Table::new(Setup { rules, public: true, matching, hosting: None });
        let mut rig = Self {
            nodes: start_nodes(nodes, &table),
            table,
            policy: Policy {
                away_grace: Duration::from_millis(GRACE_MS),
                max_lag: Duration::from_millis(500),
                max_marks: 1000,
                max_events: u64::MAX,
                chat_rate: Rate::UNLIMITED,
                offer_rate: Rate::UNLIMITED,
            },
            now: Timestamp(1_000_000),
            silence: Duration::ZERO,
            is_memory_tight: false,
            append_ms: 0,
            round_trip: Duration::ZERO,
            service_downtime: Spans::default(),
            here: 0,
            log: Vec::new(),
            client_status: Status::new(Phase::Waiting, None),
            tokens: Vec::new(),
        };
        rig.wait(0);
        rig
    }

    /// A room on one server, with `people` seated.
    pub(super) fn seated(rules: Value, people: u8) -> Self {
        let mut rig = Self::empty(Self::rules(rules), false, 1);
        (0..people).for_each(|_| assert!(rig.join().is_ok()));
        rig
    }

    /// A game on one server that has started.
    pub(super) fn playing(rules: Value) -> Self {
        let players = rules["players"].as_u64().unwrap_or(2);
        Self::seated(rules, players as u8)
    }

    pub(super) fn rules(spec: Value) -> Rules {
        Rules::new(serde_json::from_value(spec).unwrap()).unwrap()
    }

    /// Makes `node` the one that acts.
    pub(super) fn at(&mut self, node: usize) -> &mut Self {
        self.here = node;
        self
    }

    fn node_called(&self, id: NodeId) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == Some(id))
    }

    pub(super) fn context(&self) -> Context<'_> {
        let Node { id, connected, ref delays, .. } = self.nodes[self.here];
        Context {
            now: self.now,
            this_node: id,
            connected,
            policy: &self.policy,
            delays,
            environment: self,
        }
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.nodes.iter().map(|node| &node.table)
    }

    pub(super) fn is_connected(&self, seat: Seat) -> bool {
        self.nodes[self.here].connected.contains(seat)
    }

    /// Plans one action, and stores and publishes its events.
    fn run(&mut self, action: Action<'_>) -> Outcome {
        if !self.is_memory_tight {
            self.nodes[self.here].delays.note_enough_memory(self.now);
        }
        let (mut table, mut copy) = (self.nodes[self.here].table.clone(), None);
        let mut planner =
            Planner::new(Draft::of(&table, &mut copy), self.context(), Vec::new(), true);
        planner.add(action, true, |action| Ok(*action));
        let plan = planner.finish();

        let (mut outcome, mut events) = (Ok(None), Vec::new());
        for effect in plan.effects {
            match effect {
                Effect::Broadcast { json, event, .. } => {
                    table.apply(&event).unwrap();
                    self.apply_as_client(&event.public.event);
                    events.push(without_number_and_time(&plan.lines[json]))
                }
                Effect::Accept(_, seat) => outcome = Ok(seat),
                Effect::Refuse(_, refusal) => outcome = Err(refusal),
            }
        }
        assert!(copy.is_none_or(|copy| *copy == table));
        let has_more = plan.is_single_move && table.has_anything_due(&self.context());
        self.store(table, &plan.lines);
        if has_more {
            events.extend(self.wait(0));
        }
        if outcome.as_ref().is_err_and(|refusal| refusal.why == Some(Why::GameTooLarge)) {
            self.nodes[self.here].delays.note_refusal(&self.table, self.now);
        }
        outcome.map(|seat| (seat, events))
    }

    fn apply_as_client(&mut self, event: &Event) {
        let status = &mut self.client_status;
        match (event.status(), event.clocks()) {
            (Some(new), _) => *status = new.clone(),
            (_, Some(clocks)) => status.set_clocks(clocks.clone()),
            _ => {}
        }
        if let Event::Seated { .. } | Event::Unseated { reserved: false, .. } = event {
            status.is_final = status.phase.is_over();
        }
    }

    fn store(&mut self, draft: Table, lines: &[u8]) {
        self.log.extend(lines);
        self.pass(if lines.is_empty() { 0 } else { self.append_ms });
        self.nodes[self.here].table = draft.clone();
        self.table = draft;
        for (index, node) in self.nodes.iter_mut().enumerate() {
            for line in stored::lines(lines).filter(|_| index != self.here) {
                let heard = StoredEvent::read(line).unwrap();
                node.table.apply(&heard).unwrap();
                match heard.public.event {
                    Event::Presence { seat, online: true, .. } | Event::Seated { seat, .. } => {
                        node.connected.remove(seat);
                    }
                    Event::Unseated { seat, reserved: false, .. } => node.connected.remove(seat),
                    _ => {}
                }
            }
            node.delays.note_announced(&node.table, node.id, self.now);
        }
    }

    fn enter(&mut self, kind: &JoinKind) -> Result<Seat, Refusal> {
        let seat = self.run(Action::Join { kind, since: None, asked_at: self.now })?.0.unwrap();
        self.nodes[self.here].connected.insert(seat);
        Ok(seat)
    }

    pub(super) fn join_as(&mut self, name: Option<&str>) -> Result<Seat, Refusal> {
        let token = Token(self.table.seq.to_string());
        let name = name.map(String::from);
        let request =
            SeatRequest { token: token.clone(), name, player: None, lacks_required_jwt: false };
        let seat = self.enter(&JoinKind::Sit(request))?;
        self.tokens.retain(|(held, _)| *held != seat);
        self.tokens.push((seat, token));
        Ok(seat)
    }

    pub(super) fn join(&mut self) -> Result<Seat, Refusal> {
        self.join_as(None)
    }

    /// Says whether the last person to take `seat` still held it.
    pub(super) fn come_back(&mut self, seat: u8) -> bool {
        let token = self.tokens.iter().find(|(held, _)| held.0 == seat).cloned();
        token.is_some_and(|(_, token)| self.enter(&JoinKind::Return(token)).is_ok())
    }

    pub(super) fn disconnect(&mut self, seat: u8) -> Vec<Value> {
        self.let_go(seat, Action::Disconnect)
    }

    pub(super) fn leave(&mut self, seat: u8) -> Vec<Value> {
        self.let_go(seat, Action::Leave)
    }

    fn let_go(&mut self, seat: u8, how: fn(Option<Seat>) -> Action<'static>) -> Vec<Value> {
        let events = self.run(how(Some(Seat(seat)))).unwrap().1;
        self.nodes[self.here].connected.remove(Seat(seat));
        events
    }

    /// Lets time pass with nobody looking at the room.
    pub(super) fn pass(&mut self, ms: u64) {
        self.now = self.now + Duration::from_millis(ms);
    }

    /// Lets time pass, and gives what is then due.
    pub(super) fn wait(&mut self, ms: u64) -> Vec<Value> {
        self.pass(ms);
        self.run(Action::Request(None, &Request::Ping)).unwrap().1
    }

    /// Lets time pass in which the node that acts is down.
    pub(super) fn go_down(&mut self, ms: u64) {
        let span = self.now..self.now + Duration::from_millis(ms);
        self.now = span.end;
        match self.nodes[self.here].id {
            Some(_) => self.nodes[self.here].downtime.add(span),
            None => self.service_downtime.add(span),
        }
    }

    pub(super) fn forget_downtime(&mut self) {
        self.service_downtime = Spans::default();
    }

    /// Stops every node, starts new ones after `ms`, and has one load the room.
    pub(super) fn restart_after(&mut self, ms: u64) -> Vec<Value> {
        self.service_downtime.add(self.now..self.now + Duration::from_millis(ms));
        self.nodes = start_nodes(self.nodes.len(), &self.replayed());
        self.wait(ms)
    }

    pub(super) fn set_round_trip(&mut self, ms: u64) {
        self.round_trip = Duration::from_millis(ms);
    }

    pub(super) fn replayed(&self) -> Table {
        let mut events = stored::lines(&self.log).map(|line| StoredEvent::read(line).unwrap());
        let mut table = Table::open(&events.next().unwrap()).unwrap();
        events.for_each(|event| table.apply(&event).unwrap());
        table
    }

    /// The events that a request causes.
    pub(super) fn try_text(&mut self, seat: u8, request: &str) -> Result<Vec<Value>, Refusal> {
        let request = Request::parse(request).body?;
        Ok(self.run(Action::Request(Some(Seat(seat)), &request))?.1)
    }

    /// The events that a request causes after it has waited `ms` in the mailbox.
    pub(super) fn ask_after_waiting(
        &mut self,
        seat: u8,
        request: Value,
        ms: u64,
    ) -> Result<Vec<Value>, Refusal> {
        let (received, parsed) = (self.now, Request::parse(&request.to_string()).body?);
        self.pass(ms);
        let node = &mut self.nodes[self.here];
        node.delays.note_waiting(&node.table, (Seat(seat), &parsed), received, self.now);
        self.try_text(seat, &request.to_string())
    }

    #[track_caller]
    pub(super) fn ask(&mut self, seat: u8, request: Value) -> Vec<Value> {
        self.try_text(seat, &request.to_string()).unwrap()
    }

    #[track_caller]
    pub(super) fn refused(&mut self, seat: u8, request: Value) -> Refusal {
        self.try_text(seat, &request.to_string()).unwrap_err()
    }

    /// Plays `(seat, row, col)` moves, and gives the last one's status.
    #[track_caller]
    pub(super) fn play(&mut self, moves: &[(u8, u32, u32)]) -> Value {
        let mut status = Value::Null;
        for (seat, row, col) in moves {
            let request = json!({"type": "move", "row": row, "col": col});
            status = self.ask(*seat, request)[0]["status"].take();
        }
        status
    }

    pub(super) fn state(&self) -> Value {
        json!(self.table.state(usize::MAX, &self.context()))
    }

    pub(super) fn deadline(&self) -> Option<Timestamp> {
        self.table.deadline(&self.context())
    }

    pub(super) fn last_event(&self) -> Value {
        without_number_and_time(stored::public_part(stored::lines(&self.log).last().unwrap()))
    }
}

fn start_nodes(count: usize, table: &Table) -> Vec<Node> {
    let node = |_| Node {
        id: (count > 1).then(NodeId::random),
        table: table.clone(),
        connected: SeatSet::default(),
        delays: Delays::on_loading(table, &Spans::default()),
        downtime: Spans::default(),
    };
    (0..count).map(node).collect()
}

fn without_number_and_time(event: &[u8]) -> Value {
    let mut fields: serde_json::Map<_, _> = serde_json::from_slice(event).unwrap();
    fields.retain(|name, _| name != "seq" && name != "at");
    fields.into()
}
