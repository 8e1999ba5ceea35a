//! Every game reaches the archive exactly once, as its room's log has it, whatever fails and when.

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
use super::world::{Fault, Trap};
use super::{Sim, seeds, simulate};
use crate::store::ledger::Ledger;

const KEY: &str = "the-hosts-key-0123456789-0123456789";
pub(super) const FLAGS: [&str; 3] = ["--api-key", KEY, "--room-idle=1s"];
/// The promise after a crash.
const WITHIN: Duration = Duration::from_secs(60);

fn guest(number: usize) -> Client {
    Client::greeting_as(format!("g_{number:022}"))
}

impl Sim {
    pub(super) fn facts(&self, kind: &str) -> Vec<Value> {
        let (ledger, mut facts) = (self.world().ledger.clone(), Vec::new());
        let mut after = 0;
        loop {
            let some = ledger.after(after).now_or_never().unwrap().unwrap();
            let Some(last) = some.last() else { break };
            after = last.number;
            facts.extend(
                some.iter().map(|fact| serde_json::from_slice::<Value>(&fact.body).unwrap()),
            );
        }
        facts.retain(|fact| fact["type"] == kind);
        facts
    }

    /// Each game that any log has, with its ending and its number of marks once it has ended.
    fn logged_games(&self) -> HashMap<Value, Value> {
        let (mut games, rooms) = (HashMap::new(), self.world().rooms());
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

    /// With nobody connected, waits for the archive to equal the logs. Gives the number of games.
    pub(super) async fn assert_all_archived(&self, playing_time: Duration) -> usize {
        let deadline = Instant::now() + playing_time + WITHIN;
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

    /// Makes `request` at one node after another, until it leads into a room.
    pub(super) async fn enter_somewhere(&self, client: &mut Client, request: &Value) {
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

    /// Asks as a site would: with one idempotency key, again and again until it is answered for good.
    pub(super) async fn as_host(&self, route: &str, body: &Value) -> (u16, Value) {
        let body = body.to_string();
        let head = format!(
            "Authorization: Bearer {KEY}\r\nIdempotency-Key: 1\r\nContent-Length: {}",
            body.len()
        );
        let request = format!("{route} HTTP/1.0\r\n{head}\r\n\r\n{body}");
        for _ in 0..200 {
            let call = async {
                let node = self.addresses().into_iter().choose(&mut self.world().rng)?;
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

/// A record's id, and its ending as [`Sim::logged_games`] gives one.
fn summary(record: &Value) -> (Value, Value) {
    let outcome = &record["outcome"];
    (
        record["game"]["id"].clone(),
        json!([outcome["status"], outcome["ended_at"], outcome["move_count"]]),
    )
}

/// Runs `story` once for each way that each of `steps` can go wrong, on one server and on three. It must
/// leave this many games in the archive.
pub(super) fn with_every_trap(steps: &[&'static str], games: usize, story: impl AsyncFn(&Sim)) {
    for (nodes, &step) in
        [1, 3].into_iter().flat_map(|nodes| steps.iter().map(move |step| (nodes, step)))
    {
        for (is_after, kills) in [(false, false), (false, true), (true, false), (true, true)] {
            let trap = Trap { step, is_after, kills };
            println!("{trap:?}");
            simulate(0, nodes, &FLAGS, async |sim| {
                sim.world().trap = Some(trap);
                story(&sim).await;
                assert_eq!(sim.assert_all_archived(Duration::from_secs(5)).await, games);
                assert!(sim.world().trap.is_none(), "the trap was never sprung");
            });
        }
    }
}

#[test]
fn a_game_that_everyone_leaves_is_archived_through_a_fault_at_any_step() {
    with_every_trap(&["alias", "game", "start", "end", "record"], 1, async |sim| {
        let mut players = [guest(1), guest(2)];
        let rules = json!({"clock": {"initial_ms": 5000}, "wait_for_all": false});
        let create = json!({"type": "create", "rules": rules});
        sim.enter_somewhere(&mut players[0], &create).await;
        let join = json!({"type": "join", "room": players[0].joined["room"]});
        sim.enter_somewhere(&mut players[1], &join).await;
        sim.until("the game has started", || !sim.logged_games().is_empty()).await;
    });
}

#[test]
fn a_hosted_game_that_nobody_comes_to_is_archived_through_a_fault_at_any_step() {
    with_every_trap(&["hosted", "other", "alias", "game", "end", "record"], 1, async |sim| {
        let seats = json!([{"player": "ann"}, {"player": "bo"}]);
        let body = json!({"seats": seats, "start_within_ms": 5000});
        let (status, hosted) = sim.as_host("POST /v1/rooms", &body).await;
        assert_eq!(sim.as_host("POST /v1/rooms", &body).await, (status, hosted.clone()));
        let room: RoomCode = hosted["room"].as_str().unwrap().parse().unwrap();
        assert_eq!(sim.world().rooms(), [room]);
        let deadline = Instant::now() + WITHIN;
        sim.until("the game has started", || !sim.logged_games().is_empty()).await;
        assert!(Instant::now() < deadline);
    });
}

/// One of a pair, who plays, resigns, reopens and starts again at random until `end`.
async fn play_about(sim: &Sim, mut client: Client, end: Instant) {
    let join = json!({"type": "join", "room": client.joined["room"]});
    while Instant::now() < end {
        let (dice, node, pause) = {
            let (nodes, mut world) = (sim.addresses(), sim.world());
            (
                world.rng.random_range(0..16),
                nodes.choose(&mut world.rng).copied(),
                world.millis(20..400),
            )
        };
        let request = match dice {
            0..9 => json!({"type": "move", "row": dice / 3, "col": dice % 3}),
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

pub(super) async fn cause_faults(sim: &Sim, end: Instant) {
    while Instant::now() < end {
        let pause = {
            let world = &mut *sim.world();
            let node = world.rng.random_range(0..world.nodes.len());
            let faults = [
                Fault::DiskFull,
                Fault::StoreStuck,
                Fault::Frozen(node),
                Fault::Killed(node),
                Fault::CutOff(node),
            ];
            let kinds = if world.nodes.len() == 1 { 4 } else { 5 };
            let (fault, time) = (faults[world.rng.random_range(0..kinds)], world.millis(100..6000));
            world.cause(fault, time);
            time + world.millis(500..5000)
        };
        sleep(pause).await;
    }
}

#[test]
fn rematches_and_reopened_games_are_each_archived_once_through_a_storm() {
    let mut total = 0;
    for (seed, nodes) in seeds(0..3).flat_map(|seed| [(seed, 1), (seed, 3)]) {
        total += simulate(seed, nodes, &FLAGS, async |sim| {
            let mut players = Vec::new();
            for pair in 0..3 {
                let [mut ann, mut bo] = [guest(2 * pair), guest(2 * pair + 1)];
                let rules = json!({"undo": "free", "clock": {"initial_ms": 8000}});
                sim.enter_somewhere(&mut ann, &json!({"type": "create", "rules": rules})).await;
                sim.enter_somewhere(&mut bo, &json!({"type": "join", "room": ann.joined["room"]}))
                    .await;
                players.extend([ann, bo]);
            }
            let end = Instant::now() + Duration::from_secs(40);
            sim.world().fault_rate = 0.03;
            let playing = join_all(players.into_iter().map(|player| play_about(&sim, player, end)));
            tokio::join!(playing, cause_faults(&sim, end));
            sim.assert_all_archived(Duration::from_secs(8)).await
        });
    }
    println!("{total} games");
    assert!(total > 30, "only {total} games were played");
}
