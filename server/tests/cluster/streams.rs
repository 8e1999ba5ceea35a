//! Creating the streams, adding to them, and what they keep.

use std::time::{Duration, Instant};

use inarow_protocol::RoomCode;
use serde_json::{Value, json};

use crate::harness::{Server, assert_refused, mark, play, until};
use crate::support::{Nats, game_across, nodes};

#[test]
fn nodes_that_start_at_once_create_the_streams_between_them() {
    let nats = Nats::cluster();
    let nodes: [_; 5] = nodes(&nats, &[]);
    for [first, second] in nodes.array_windows() {
        play(&mut game_across([first, second], json!({})), &[(1, 0, 0), (2, 1, 1)]);
    }
    for shard in [1, 2] {
        let config = &nats.inspect().stream(shard)["config"];
        assert_eq!(json!([config["num_replicas"], config["storage"]]), json!([3, "file"]));
        assert_eq!(config["max_age"], 0);
    }
    assert!(!nodes[0].log().contains("one replica"));
}

#[test]
fn a_node_warns_of_streams_with_one_replica_whatever_its_own_flags() {
    let nats = Nats::cluster();
    drop(Server::launch(&nats.store(), &["--nats-shards", "1", "--nats-replicas", "1"]));
    let log = Server::launch(&nats.store(), &["--nats-shards", "2"]).log();
    assert!(log.contains("WARN INAROW_LOG_1, INAROW_LEDGER have one replica"), "{log}");
}

#[test]
fn a_shard_is_added_while_games_go_on() {
    let nats = Nats::cluster();
    let old = Server::launch(&nats.store(), &["--nats-shards", "1"]);
    let mut early = old.game::<2>(json!({}));
    let new = Server::launch(&nats.store(), &["--nats-shards", "2"]);

    let mut creators = std::iter::repeat_with(|| new.create(json!({}))).take(100);
    let creator =
        creators.find(|creator| creator.room().parse::<RoomCode>().unwrap().shard() == 2).unwrap();
    assert_eq!(old.join(creator.room()).seat(), 2);
    play(&mut early, &[(1, 0, 0), (2, 1, 1)]);
    assert_eq!(new.history(early[0].room()), old.history(early[0].room()));
}

#[test]
fn a_room_outlives_its_retention_while_it_is_played_and_then_closes_on_every_node() {
    let nats = Nats::single();
    let [first, second] = nodes(&nats, &["--retention", "3s", "--limits", "off"]);
    let mut players = game_across([&first, &second], json!({"size": 100_000}));
    let (route, began) = (format!("/v1/rooms/{}", players[0].room()), Instant::now());
    for col in (0..).step_by(2).take_while(|_| began.elapsed() < Duration::from_secs(5)) {
        play(&mut players, &[(1, 0, col), (2, 2, col)]);
    }
    players.into_iter().for_each(|player| player.expect_close(4002));
    assert_eq!([&first, &second].map(|node| node.get(&route).status()), [404; 2]);
    let inspector = nats.inspect();
    until("it is purged", || (1..=6).all(|n| inspector.stream(n)["state"]["messages"] == 0));
}

#[test]
fn an_earlier_releases_retention_is_kept_unless_it_was_the_default() {
    for (days, kept) in [(7, Value::Null), (3, json!("3days"))] {
        let nats = Nats::single();
        let max_age = (days * 24 * 60 + 10) * 60 * 1_000_000_000_u64;
        nats.inspect().create_stream(
            &json!({"name": "INAROW_LOG_1", "subjects": ["inarow.log.1.>"], "max_age": max_age}),
        );
        for _restart in 0..2 {
            let [_node] = nodes(&nats, &[]);
            let config = &nats.inspect().stream(1)["config"];
            assert_eq!(config["max_age"], 0);
            assert_eq!(config["metadata"]["inarow.retention"], kept);
        }
    }
}

#[test]
fn a_full_stream_refuses_moves_and_keeps_the_earlier_ones() {
    let nats = Nats::cluster();
    let ([node], inspector) = (nodes(&nats, &["--nats-shards", "1"]), nats.inspect());
    let mut players = node.game::<2>(json!({}));
    let room = players[0].room().to_owned();
    let used = inspector.stream(1)["state"]["bytes"].as_i64().unwrap();

    inspector.set_max_bytes(&room, used + 1);
    assert_refused(&players[0].ask(mark(0, 0)), "unavailable", None);
    inspector.set_max_bytes(&room, -1);
    play(&mut players, &[(1, 1, 1)]);
    assert_eq!(inspector.log(&room).len(), 5);
}

#[test]
fn codes_of_a_shard_that_does_not_exist_share_their_calls_to_nats() {
    let nats = Nats::single();
    let [node] = nodes(&nats, &[]);
    let mut clients = [(); 20].map(|()| node.connect());
    let began = Instant::now();
    let calls = nats.inspect().count_messages("$JS.API.STREAM.NAMES", || {
        for client in &mut clients {
            client.send(json!({"type": "join", "room": RoomCode::new(31, rand::random())}));
        }
        clients.iter_mut().for_each(|client| assert_refused(&client.next(), "no_such_room", None));
    });
    assert!(calls as u128 <= 2 + began.elapsed().as_millis() / 600, "{calls} calls");
}

#[test]
fn a_server_out_of_storage_refuses_and_is_not_ready() {
    let nats = Nats::single_with("jetstream { store_dir: small, max_file_store: 100KB }");
    let [node] = nodes(&nats, &["--limits", "off"]);
    let mut player = node.create(json!({}));
    let chat = json!({"type": "chat", "text": "x".repeat(500)});
    let refusal =
        (0..1000).map(|_| player.ask(chat.clone())).find(|answer| answer["type"] != "said");
    assert_refused(&refusal.unwrap(), "unavailable", None);
    until("it is not ready", || node.get("/readyz").status() == 503);
    assert_eq!(node.metric("inarow_unknown_outcomes_total"), 0.0);
}

#[test]
fn an_account_that_is_low_on_space_takes_moves_but_no_new_room() {
    let nats = Nats::single_with(
        "accounts { games { jetstream { max_file: 200KB }, users: [{ user: inarow }] } }
         no_auth_user: inarow",
    );
    let [node] = nodes(&nats, &["--limits", "off", "--max-store", "1GiB"]);
    let mut players = node.game::<2>(json!({}));
    let mut talker = node.create(json!({}));
    let inspector = nats.inspect();
    let shard = talker.room().parse::<RoomCode>().unwrap().shard();
    while inspector.stream(shard)["state"]["bytes"].as_u64() < Some(170_000) {
        assert_eq!(talker.ask(json!({"type": "chat", "text": "x".repeat(500)}))["type"], "said");
    }
    until("space is low", || node.metric("inarow_store_space_low") == 1.0);
    assert_eq!(node.connect().ask(json!({"type": "create"}))["why"], "store_full");
    play(&mut players, &[(1, 0, 0)]);
}

#[test]
fn a_server_that_cannot_carry_an_entry_is_refused_at_start() {
    let nats = Nats::single_with("max_payload: 64KB");
    assert!(
        Server::startup_error(&["--store", &nats.store()]).contains("max_payload is 65536 bytes")
    );
}

#[test]
fn an_entry_that_is_never_republished_is_found() {
    let nats = Nats::single();
    nats.inspect().create_stream(
        &json!({"name": "INAROW_LOG_1", "subjects": ["inarow.log.1.>"], "allow_direct": true}),
    );
    let [first, second] = nodes(&nats, &["--nats-shards", "1"]);
    play(&mut game_across([&first, &second], json!({})), &[(1, 0, 0), (2, 1, 1)]);
    assert!(first.metric("inarow_audited_entries_total") > 0.0);
}
