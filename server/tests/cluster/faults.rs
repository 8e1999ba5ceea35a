//! Games continue while processes die, freeze and are partitioned, and every client sees the same
//! history.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::json;

use crate::harness::{Server, Signal, until};
use crate::support::{Nats, Player, Relay, game_across, nodes};

const ROOMS: usize = 6;

/// Waits until every game has advanced by six moves.
#[track_caller]
fn assert_games_continue(players: &[Player], after: &str) {
    let (before, start): (Vec<_>, _) =
        (players.iter().map(Player::moves).collect(), Instant::now());
    until(&format!("every game goes on after {after}"), || {
        players.iter().zip(&before).all(|(player, before)| player.moves() >= before + 6)
    });
    println!("every game was six moves on {:.2?} after {after}", start.elapsed());
}

#[test]
fn no_room_forks_and_no_event_is_lost() {
    let mut nats = Nats::cluster();
    let relay = Relay::to(nats.address(0));
    let flags = ["--limits", "off"];
    let [mut first, second] = nodes(&nats, &flags);
    let third = Server::launch(relay.url(), &flags);
    let addresses = [&first, &second, &third].map(|node| node.address().to_owned());
    let addresses = Arc::new(Mutex::new(addresses.to_vec()));

    let (mut rooms, mut players) = (Vec::new(), Vec::new());
    for n in 0..ROOMS {
        let seats = game_across([&first, &second], json!({"size": 1_000_000, "win_length": 5}));
        rooms.push(seats[0].room().to_owned());
        let start = |seat: usize| Player::start(&seats[seat], addresses.clone(), n + seat);
        players.extend([0, 1].map(start));
    }
    assert_games_continue(&players, "the start");

    relay.cut();
    assert_games_continue(&players, "a node was cut off");
    relay.restore();
    assert_games_continue(&players, "it was let back");

    second.signal(Signal::STOP);
    assert_games_continue(&players, "a node froze");
    second.signal(Signal::CONT);
    assert_games_continue(&players, "it woke");

    let leader = nats.inspect().leader(&rooms[0]);
    nats.signal(leader, Signal::STOP);
    assert_games_continue(&players, "a NATS leader froze");
    nats.signal(leader, Signal::CONT);
    assert_games_continue(&players, "it woke");

    let leader = nats.inspect().leader(&rooms[0]);
    nats.relays_of(leader).for_each(Relay::cut);
    assert_games_continue(&players, "a NATS leader was cut off");
    nats.relays_of(leader).for_each(Relay::restore);
    assert_games_continue(&players, "it was let back");

    first.signal(Signal::KILL);
    assert_games_continue(&players, "a node was killed");
    first.restart();
    addresses.lock()[0] = first.address().to_owned();

    let leader = nats.inspect().leader(&rooms[0]);
    nats.kill(leader);
    assert_games_continue(&players, "a NATS leader was killed");
    nats.restart(leader);
    assert_games_continue(&players, "it came back");

    let seen: Vec<_> = players.into_iter().map(Player::stop).collect();
    let inspector = nats.inspect();
    let nodes = [first, second, third];
    until("every node is ready", || nodes.iter().all(|node| node.get("/readyz").status() == 200));
    for (room, seen) in rooms.iter().zip(seen.chunks(2)) {
        let served = nodes.each_ref().map(|node| node.history(room));
        let log = inspector.log(room);
        assert!(seen.iter().all(|seen| log[1..].starts_with(seen)), "a player of {room} differs");
        for history in served {
            assert!(log.starts_with(&history), "a node's history of {room} differs");
            assert!(seen.iter().all(|seen| seen.len() < history.len()), "a node is behind");
        }
        let movers = log.iter().filter(|event| event["type"] == "moved");
        assert!(movers.zip([1, 2].iter().cycle()).all(|(moved, seat)| moved["seat"] == *seat));
    }
}
