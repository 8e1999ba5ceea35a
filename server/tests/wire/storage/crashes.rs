//! What is on disk when the server dies.

use std::thread;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::store::Store;
use super::{NO_LIMITS, endless, fill_row};
use crate::harness::{Server, Signal, mark, until};

#[test]
fn whatever_anyone_saw_survives_repeated_kills_under_load() {
    const ROOMS: usize = 6;
    const KILLS: usize = 10;

    let mut server = Server::with_sqlite(NO_LIMITS);
    let players = (0..ROOMS).flat_map(|_| endless::<2>(&server));
    let seats: Vec<_> =
        players.map(|p| (p.room().to_owned(), p.token().to_owned(), p.seat())).collect();
    let mut seen = vec![Vec::new(); seats.len()];

    for kill in 0..KILLS {
        let players: Vec<_> =
            seats.iter().map(|(room, token, _)| server.rejoin(room, token)).collect();
        thread::scope(|scope| {
            for ((player, seen), (.., seat)) in players.into_iter().zip(&mut seen).zip(&seats) {
                assert_eq!(player.seat(), *seat);
                let moves = (0..100_000).map(move |col| mark(2 * kill + seat, col));
                // Some rounds commit moves singly, and others in batches.
                scope.spawn(move || {
                    seen.extend(player.send_until_disconnected(1 << (kill % 5), moves))
                });
            }
            let enough = (200 * (kill + 1)) as f64;
            until("play is under way", || server.metric("inarow_moves_total") >= enough);
            server.signal(Signal::KILL);
        });
        server.restart();
    }

    for ((room, ..), seen) in seats.iter().zip(&seen) {
        assert!(seen.iter().any(|event| event["type"] == "moved"));
        assert_stored(&server, room, seen);
    }
}

#[track_caller]
fn assert_stored(server: &Server, room: &str, events: &[Value]) {
    let history = server.history(room);
    for event in events {
        let seq = event["seq"].as_u64().unwrap_or_else(|| panic!("{event} is no event"));
        assert_eq!(history.get(seq as usize - 1), Some(event));
    }
}

#[test]
fn only_hashes_of_tokens_are_kept_and_neither_is_shown() {
    const KEY: &str = "a-key-that-the-client-chose";

    let store = Store::new();
    let mut server = Server::with_file(&store.path(), &["--log", "inarow=trace"]);
    let creator = server.create(json!({}));
    let joined = server.connect().ask(json!({"type": "join", "room": creator.room(), "key": KEY}));
    assert_eq!(joined["token"], KEY);
    server.restart();

    let on_disk = store.files().into_values().collect::<Vec<_>>().concat();
    let on_disk = String::from_utf8_lossy(&on_disk);
    for (token, seat) in [(creator.token(), 1), (KEY, 2)] {
        assert_eq!(server.rejoin(creator.room(), token).seat(), seat);
        let hash = hex::encode(Sha256::digest(token));
        assert!(on_disk.contains(&hash) && !on_disk.contains(token));
        let (history, state) = (server.history(creator.room()), server.snapshot(creator.room()));
        let shown = json!([history, state, server.log()]).to_string();
        assert!(!shown.contains(&hash) && !shown.contains(token), "in {shown}");
    }
}

#[test]
fn a_clean_stop_leaves_everything_in_the_one_file() {
    let (store, copy) = (Store::new(), Store::new());
    let mut server = store.serve();
    let [mut player] = endless(&server);
    let room = player.room().to_owned();
    fill_row(&mut player, 0, 10);
    let history = server.history(&room);
    server.signal(Signal::TERM);
    player.expect_close(1012);
    assert!(server.wait().success());

    assert_eq!(
        Vec::from_iter(store.files().into_keys()),
        ["inarow.db", "inarow.db-index", "inarow.db-key", "inarow.db-lock"]
    );
    std::fs::copy(store.path(), copy.path()).unwrap();
    assert_stored(&copy.serve(), &room, &history);
}
