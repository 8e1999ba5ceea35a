//! Every game is archived exactly once, with the result in its room's log, whatever fails and when.

use std::collections::HashMap;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use inarow_protocol::RoomCode;
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep};

use super::client::Client;
use super::state::{FailPoint, Fault};
use super::{Sim, room_of, seeds, simulate};
use crate::store::ledger::Ledger;

const KEY: &str = "the-hosts-key-0123456789-0123456789";
pub(super) const FLAGS: [&str; 3] = ["--api-key", KEY, "--room-idle=1s"];
/// How soon after a crash a game must be archived.
const ARCHIVE_DEADLINE: Duration = Duration::from_secs(60);

pub(super) fn guest(number: usize) -> Client {
    Client::with_credential(format!("g_{number:022}"))
}

impl Sim {
    pub(super) fn facts(&self, kind: &str) -> Vec<Value> {
        let (ledger, mut facts) = (self.state().ledger.clone(), Vec::new());
        let mut after = 0;
        loop {
            let page = ledger.after(after).now_or_never().unwrap().unwrap();
            let Some(last) = page.last() else { break };
            after = last.number;
            facts.extend(
                page.iter().map(|fact| serde_json::from_slice::<Value>(&fact.body).unwrap()),
            );
        }
        facts.retain(|fact| fact["type"] == kind);
        facts
    }

    /// Maps the id of each game in any room's log to its ending and move count, or to null if it
    /// has not ended.
    fn logged_games(&self) -> HashMap<Value, Value> {
        let (mut games, rooms) = (HashMap::new(), self.state().rooms());
        for room in rooms {
            let (mut id, mut marks) = (Value::Null, 0);
            for event in self.events(room) {
                marks = match event["type"].as_str().unwrap() {
                    "started" => 0,
                    "moved" => marks + 1,
                    "undone" => marks - event["count"].as_u64().unwrap(),
                    _ => marks,
                };
                if let Some(new) = event.get("game_id") {
                    id = new.clone();
                    assert_eq!(
                        games.insert(id.clone(), Value::Null),
                        None,
                        "two games have one id"
                    );
                }
                if matches!(event["status"]["state"].as_str(), Some("won" | "drawn")) {
                    let ending = json!([event["status"], event["at"], marks]);
                    assert_eq!(games.insert(id.clone(), ending), Some(Value::Null), "two endings");
                }
            }
        }
        games
    }

    /// With nobody connected, waits until the archive matches the logs. Returns the number of
    /// games.
    pub(super) async fn assert_all_archived(&self, playing_time: Duration) -> usize {
        let deadline = Instant::now() + playing_time + ARCHIVE_DEADLINE;
        loop {
            let (logged, records) = (self.logged_games(), self.facts("recorded"));
            let archived: HashMap<_, _> = records.iter().map(summary).collect();
            assert_eq!(archived.len(), records.len(), "a game has two records");
            for (id, ending) in &archived {
                assert_eq!(logged.get(id), Some(ending), "the record of {id} is not what happened");
            }
            if archived.len() == logged.len() {
                return logged.len();
            }
            assert!(Instant::now() < deadline, "{logged:?} has more than {archived:?}");
            sleep(Duration::from_millis(500)).await;
        }
    }

    /// Sends `request` to one node after another, until the client has joined a room.
    pub(super) async fn join_at_any_node(&self, client: &mut Client, request: &Value) {
        for attempt in 0..300 {
            let nodes = self.addresses();
            if let Some(node) = nodes.get(attempt % nodes.len().max(1))
                && client.enter(*node, request.clone()).await["type"] == "joined"
            {
                return;
            }
            sleep(Duration::from_millis(300)).await;
        }
        panic!("{request} leads nowhere");
    }

    /// Makes an HTTP request with the API key. Retries with the same idempotency key until the
    /// status is below 500.
    pub(super) async fn as_host(&self, route: &str, body: &Value) -> (u16, Value) {
        let body = body.to_string();
        let head = format!(
            "Authorization: Bearer {KEY}\r\nIdempotency-Key: 1\r\nContent-Length: {}",
            body.len()
        );
        let request = format!("{route} HTTP/1.0\r\n{head}\r\n\r\n{body}");
        for _ in 0..200 {
            let call = async {
                let node = self.addresses().into_iter().choose(&mut self.state().rng)?;
                let mut stream = TcpStream::connect(node).await.ok()?;
                let mut answer = String::new();
                stream.write_all(request.as_bytes()).await.ok()?;
                stream.read_to_string(&mut answer).await.ok()?;
                let (head, body) = answer.split_once("\r\n\r\n")?;
                let status = head.split(' ').nth(1)?.parse().ok().filter(|status| *status < 500)?;
                Some((status, serde_json::from_str(body).unwrap_or_default()))
            };
            match call.await {
                Some(answer) => return answer,
                None => sleep(Duration::from_millis(500)).await,
            }
        }
        panic!("{route} is never answered");
    }
}

/// Returns a record's id, and its ending in the form that [`Sim::logged_games`] uses.
fn summary(record: &Value) -> (Value, Value) {
    let outcome = &record["outcome"];
    (
        record["game"]["id"].clone(),
        json!([outcome["status"], outcome["ended_at"], outcome["move_count"]]),
    )
}

/// Runs `scenario` once for each way that each of `write_kinds` can fail, on one server and on
/// three nodes.
fn run_with_every_fail_point(write_kinds: &[&'static str], scenario: impl AsyncFn(&Sim)) {
    for (nodes, &write_kind) in [1, 3]
        .into_iter()
        .flat_map(|nodes| write_kinds.iter().map(move |write_kind| (nodes, write_kind)))
    {
        for (is_after, kills) in [(false, false), (false, true), (true, false), (true, true)] {
            let fail_point = FailPoint { write_kind, is_after, kills };
            println!("{fail_point:?}");
            simulate(0, nodes, &FLAGS, async |sim| {
                sim.state().fail_point = Some(fail_point);
                scenario(&sim).await;
                assert!(sim.state().fail_point.is_none(), "the fail point was never reached");
            });
        }
    }
}

/// Like [`run_with_every_fail_point`], and asserts that each run archives `games` games as their
/// logs have them.
pub(super) fn with_every_fail_point(
    write_kinds: &[&'static str],
    games: usize,
    scenario: impl AsyncFn(&Sim),
) {
    run_with_every_fail_point(write_kinds, async |sim| {
        scenario(sim).await;
        assert_eq!(sim.assert_all_archived(Duration::from_secs(5)).await, games);
    });
}

#[test]
fn a_game_that_everyone_leaves_is_archived_through_a_fault_at_any_step() {
    with_every_fail_point(&["alias", "game", "start", "end", "record"], 1, async |sim| {
        let mut players = [guest(1), guest(2)];
        let rules = json!({"clock": {"initial_ms": 5000}, "wait_for_all": false});
        let create = json!({"type": "create", "rules": rules});
        sim.join_at_any_node(&mut players[0], &create).await;
        let join = json!({"type": "join", "room": players[0].joined["room"]});
        sim.join_at_any_node(&mut players[1], &join).await;
        sim.until("the game has started", || !sim.logged_games().is_empty()).await;
    });
}

#[test]
fn a_slow_game_that_is_resigned_is_archived_through_a_fault_at_any_step() {
    with_every_fail_point(&["ending", "end", "record"], 1, async |sim| {
        let mut players = [guest(1), guest(2)];
        let create = json!({"type": "create", "rules": {"clock": {"turn_ms": 3_600_000}}});
        sim.join_at_any_node(&mut players[0], &create).await;
        let join = json!({"type": "join", "room": players[0].joined["room"]});
        sim.join_at_any_node(&mut players[1], &join).await;
        while sim.logged_games().values().all(Value::is_null) {
            players[1].disconnect();
            sim.join_at_any_node(&mut players[1], &join).await;
            players[1].send(json!({"type": "resign"})).await;
            players[1].idle(Duration::from_secs(1)).await;
        }
    });
}

#[test]
fn a_hosted_game_that_nobody_comes_to_is_archived_through_a_fault_at_any_step() {
    with_every_fail_point(&["hosted", "other", "alias", "game", "end", "record"], 1, async |sim| {
        let seats = json!([{"player": "ann"}, {"player": "bo"}]);
        let body = json!({"seats": seats, "start_within_ms": 5000});
        let (status, hosted) = sim.as_host("POST /v1/rooms", &body).await;
        assert_eq!(sim.as_host("POST /v1/rooms", &body).await, (status, hosted.clone()));
        let room: RoomCode = hosted["room"].as_str().unwrap().parse().unwrap();
        assert_eq!(sim.state().rooms(), [room]);
        let deadline = Instant::now() + ARCHIVE_DEADLINE;
        sim.until("the game has started", || !sim.logged_games().is_empty()).await;
        assert!(Instant::now() < deadline);
    });
}

/// Starts a game between two guests, makes one move, and closes the room as the host.
async fn close_room_after_a_move(sim: &Sim) {
    let [mut ann, mut bo] = [guest(1), guest(2)];
    sim.join_at_any_node(&mut ann, &json!({"type": "create"})).await;
    sim.join_at_any_node(&mut bo, &json!({"type": "join", "room": ann.joined["room"]})).await;
    assert_eq!(ann.ask(json!({"type": "move", "row": 1, "col": 2})).await["type"], "moved");
    let route = format!("/v1/rooms/{}", room_of(&ann));
    sim.as_host(&format!("DELETE {route}"), &Value::Null).await;
    assert_eq!(sim.as_host(&format!("GET {route}"), &Value::Null).await.0, 404);
}

#[test]
fn a_closed_rooms_game_keeps_its_moves_through_a_fault_at_any_step() {
    run_with_every_fail_point(&["record", "end"], async |sim| {
        close_room_after_a_move(sim).await;
        sim.until("the game is recorded", || !sim.facts("recorded").is_empty()).await;
        let outcome = &sim.facts("recorded")[0]["outcome"];
        assert_eq!(outcome["status"]["reason"], "aborted");
        assert_eq!(outcome["moves"], json!([[1, 1, 2]]));
    });
}

#[test]
fn matchmaking_moves_on_from_a_room_that_was_closed_but_not_deleted() {
    simulate(0, 3, &FLAGS, async |sim| {
        let ([mut ann, mut bo], request) = ([guest(1), guest(2)], json!({"type": "match"}));
        sim.join_at_any_node(&mut ann, &request).await;
        let room = room_of(&ann);
        sim.state().fail_point =
            Some(FailPoint { write_kind: "other", is_after: true, kills: true });
        let route = format!("DELETE /v1/rooms/{room}");
        tokio::select! {
            _ = sim.as_host(&route, &Value::Null) => panic!("the node should have been killed"),
            () = sim.until("a node is killed", || sim.state().fail_point.is_none()) => {}
        }
        assert!(sim.events(room).iter().any(|event| event["type"] == "closed"));
        sim.join_at_any_node(&mut bo, &request).await;
        assert_ne!(room_of(&bo), room);
    });
}

/// Marks and resigns, and accepts every rematch, until the connection closes. Returns how many of
/// its marks were accepted.
async fn play_short_games(mut client: Client) -> usize {
    let mut accepted = 0;
    while client.is_connected() {
        for _ in 0..3 {
            let answer = client.ask(client.unique_move(&Value::Null)).await;
            accepted += usize::from(answer["type"] == "moved");
        }
        client.ask(json!({"type": "resign"})).await;
        client.ask(json!({"type": "offer", "what": "rematch"})).await;
    }
    accepted
}

#[test]
fn a_room_that_is_closed_during_a_run_of_rematches_loses_no_move() {
    for (seed, nodes) in seeds(0..12).flat_map(|seed| [(seed, 1), (seed, 3)]) {
        simulate(seed, nodes, &FLAGS, async |sim| {
            let [mut ann, mut bo] = [guest(1), guest(2)];
            let rules = json!({"size": 100_000, "turns": "free"});
            sim.join_at_any_node(&mut ann, &json!({"type": "create", "rules": rules})).await;
            let room = room_of(&ann);
            sim.join_at_any_node(&mut bo, &json!({"type": "join", "room": room})).await;
            let close = async {
                let delay = sim.state().random_millis(100..600);
                sleep(delay).await;
                sim.as_host(&format!("DELETE /v1/rooms/{room}"), &Value::Null).await
            };
            let (by_ann, by_bo, _) =
                tokio::join!(play_short_games(ann), play_short_games(bo), close);

            let records = || sim.facts("recorded");
            sim.until("every game is recorded", || records().len() >= sim.logged_games().len())
                .await;
            let marks = |it: &Value| it["outcome"]["moves"].as_array().map_or(0, Vec::len);
            assert!(records().iter().map(marks).sum::<usize>() >= by_ann + by_bo);
        });
    }
}

/// Randomly moves, resigns, and offers undos and rematches until `end`.
async fn play_randomly(sim: &Sim, mut client: Client, end: Instant) {
    let join = json!({"type": "join", "room": client.joined["room"]});
    while Instant::now() < end {
        let (choice, node, pause) = {
            let (nodes, mut state) = (sim.addresses(), sim.state());
            (
                state.rng.random_range(0..16),
                nodes.choose(&mut state.rng).copied(),
                state.random_millis(20..400),
            )
        };
        let request = match choice {
            0..9 => json!({"type": "move", "row": choice / 3, "col": choice % 3}),
            9 => json!({"type": "resign"}),
            10 | 11 => json!({"type": "offer", "what": "undo"}),
            _ => json!({"type": "offer", "what": "rematch"}),
        };
        match node {
            _ if client.is_connected() => drop(client.ask(request).await),
            Some(node) => drop(client.enter(node, join.clone()).await),
            None => {}
        }
        client.idle(pause).await;
    }
}

pub(super) async fn inject_faults(sim: &Sim, end: Instant) {
    while Instant::now() < end {
        let pause = {
            let state = &mut *sim.state();
            let node = state.rng.random_range(0..state.nodes.len());
            let faults = [
                Fault::DiskFull,
                Fault::StoreUnresponsive,
                Fault::Frozen(node),
                Fault::Killed(node),
                Fault::CutOff(node),
            ];
            let kinds = if state.nodes.len() == 1 { 4 } else { 5 };
            let (fault, time) =
                (faults[state.rng.random_range(0..kinds)], state.random_millis(100..6000));
            state.inject(fault, time);
            time + state.random_millis(500..5000)
        };
        sleep(pause).await;
    }
}

#[test]
fn rematches_and_reopened_games_are_each_archived_once_through_random_faults() {
    let mut total = 0;
    for (seed, nodes) in seeds(0..3).flat_map(|seed| [(seed, 1), (seed, 3)]) {
        total += simulate(seed, nodes, &FLAGS, async |sim| {
            let mut players = Vec::new();
            for pair in 0..3 {
                let [mut ann, mut bo] = [guest(2 * pair), guest(2 * pair + 1)];
                let rules = json!({"undo": "free", "clock": {"initial_ms": 8000}});
                sim.join_at_any_node(&mut ann, &json!({"type": "create", "rules": rules})).await;
                sim.join_at_any_node(&mut bo, &json!({"type": "join", "room": ann.joined["room"]}))
                    .await;
                players.extend([ann, bo]);
            }
            let end = Instant::now() + Duration::from_secs(40);
            sim.state().fault_rate = 0.03;
            let playing =
                join_all(players.into_iter().map(|player| play_randomly(&sim, player, end)));
            tokio::join!(playing, inject_faults(&sim, end));
            sim.assert_all_archived(Duration::from_secs(8)).await
        });
    }
    println!("{total} games");
    assert!(total > 30, "only {total} games were played");
}
