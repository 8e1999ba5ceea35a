//! A room is the same room from every node.

use serde_json::json;

use crate::harness::{assert_all_receive, assert_refused, mark, play};
use crate::support::{Nats, game_across, nodes};

#[test]
fn moves_chat_and_offers_cross_nodes() {
    let nats = Nats::cluster();
    let [first, second, third] = nodes(&nats, &[]);
    let mut players = game_across([&first, &second], json!({}));
    let room = players[0].room().to_owned();
    let mut spectator = third.watch(&room);
    play(&mut players, &[(1, 0, 0)]);
    assert_eq!(spectator.next()["type"], "moved");

    let offer = |what| json!({"type": "offer", "what": what});
    for (seat, request, answer) in [
        (2, json!({"type": "chat", "text": "hello"}), "said"),
        (1, offer("undo"), "offered"),
        (2, offer("undo"), "undone"),
        (2, offer("draw"), "offered"),
        (1, json!({"type": "decline"}), "declined"),
        (1, json!({"type": "resign"}), "retired"),
        (1, offer("rematch"), "offered"),
        (2, offer("rematch"), "started"),
    ] {
        let event = players[seat - 1].ask(request);
        assert_eq!(event["type"], answer, "{event}");
        assert_all_receive([&mut players[2 - seat], &mut spectator], &event);
    }

    let log = nats.inspect().log(&room);
    for node in [&first, &second, &third] {
        assert_eq!(node.history(&room), log);
        assert_eq!(node.snapshot(&room), first.snapshot(&room));
    }
}

#[test]
fn a_token_takes_its_seat_to_another_node() {
    let nats = Nats::cluster();
    let [first, second, third] = nodes(&nats, &[]);
    let mut players = game_across([&first, &second], json!({}));
    let since = players[0].seq();
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);
    let [old, mut bo] = players;
    let join = |token| json!({"type": "join", "room": old.room(), "token": token, "since": since});

    let wrong = third.connect().ask(join("a-token-that-nobody-was-given"));
    assert_eq!(wrong["code"], "bad_token");
    let mut new = third.enter(join(old.token()));
    assert!(new.state().is_null());
    assert_eq!([new.next()["seat"].take(), new.next()["seat"].take()], [1, 2]);
    old.expect_close(4001);
    new.send(mark(2, 2));
    assert_eq!(bo.next_of("moved"), new.next_of("moved"));

    drop(new);
    assert_eq!(bo.next_of("presence")["online"], false);
}

#[test]
fn of_two_racing_moves_for_a_cell_one_counts() {
    let nats = Nats::cluster();
    let [first, second] = nodes(&nats, &[]);
    let rules = json!({"size": 1000, "win_length": 5, "turns": "free"});
    let mut players = game_across([&first, &second], rules);
    for round in 0..100 {
        players.iter_mut().for_each(|player| player.send(mark(2 * round, 0)));
        let [moved, same] = players.each_mut().map(|player| player.next());
        assert_eq!(moved, same);
        let loser = players.iter_mut().find(|player| moved["seat"] != player.seat()).unwrap();
        assert_refused(&loser.next(), "occupied", None);
    }
}

#[test]
fn a_bot_follows_its_opponent_from_node_to_node() {
    let nats = Nats::single();
    let [first, second] = nodes(&nats, &[]);
    let mut person = first.create(json!({"size": 1000, "win_length": 5}));
    let mut spectator = second.watch(person.room());
    person.ask(json!({"type": "add_bot", "level": "easy"}));
    for (node, row) in [(&second, 100), (&first, 300), (&second, 500)] {
        person = node.rejoin(person.room(), person.token());
        person.send(mark(row, row));
        for seat in [1, 2] {
            let moved = person.next_of("moved");
            assert_eq!(moved["seat"], seat);
            assert_eq!(spectator.next_of("moved"), moved);
        }
    }
}
