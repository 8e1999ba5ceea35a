//! Many clients competing for the same cell or seat at the same time.

use std::sync::Barrier;
use std::thread;

use serde_json::{Value, json};

use crate::harness::{Client, Server, assert_all_receive, assert_refused};

/// Runs `act` for every client, on threads that start together.
fn at_once<T: Send>(clients: &mut [Client], act: impl Fn(&mut Client) -> T + Sync) -> Vec<T> {
    let barrier = Barrier::new(clients.len());
    let racer = |client| {
        barrier.wait();
        act(client)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = clients.iter_mut().map(|c| scope.spawn(|| racer(c))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn ten_players_racing_for_the_same_cells_take_each_once_and_see_one_order() {
    // The cells lie in a block too small to hold a line, so the game cannot end.
    let cells: Vec<_> = (0..100).map(|at| (at / 10, at % 10)).collect();
    let race = |player: &mut Client| {
        for (id, (row, col)) in cells.iter().enumerate() {
            player.send(json!({"type": "move", "id": id, "row": row, "col": col}));
        }
        let (mut answered, mut marks) = (0, Vec::new());
        while answered < cells.len() || marks.len() < cells.len() {
            let message = player.next();
            let is_answer = message["type"] == "error" || message["seat"] == player.seat();
            assert_eq!(message["id"], json!(is_answer.then_some(answered)), "{message}");
            answered += usize::from(is_answer);
            match message["type"] == "moved" {
                true => marks.push(json!([message["seat"], message["row"], message["col"]])),
                false => assert_refused(&message, "occupied", None),
            }
        }
        player.expect_nothing();
        Value::from(marks)
    };
    for server in [Server::start(), Server::with_sqlite(&[])] {
        let mut players = server.game::<10>(json!({"size": 11, "win_length": 11, "turns": "free"}));
        let views = at_once(&mut players, race);

        let stored = &server.snapshot(players[0].room())["state"]["moves"];
        assert_eq!(views, vec![stored.clone(); 10]);
        let marks: Vec<(u8, u32, u32)> = serde_json::from_value(stored.clone()).unwrap();
        let mut taken: Vec<_> = marks.into_iter().map(|(_, row, col)| (row, col)).collect();
        taken.sort_unstable();
        assert_eq!(taken, cells);
    }
}

#[test]
fn of_fifty_clients_racing_for_two_seats_two_get_in_and_one_game_starts() {
    for server in [Server::start(), Server::with_sqlite(&[])] {
        let mut creator = server.create(json!({"players": 3}));
        let mut clients: Vec<_> = (0..50).map(|_| server.connect()).collect();
        let join = json!({"type": "join", "room": creator.room()});
        let answers = at_once(&mut clients, |client| client.ask(join.clone()));

        let mut winners = Vec::new();
        for (mut client, answer) in clients.into_iter().zip(answers) {
            if answer["type"] == "joined" {
                winners.push(client);
            } else {
                assert_refused(&answer, "room_full", None);
                client.expect_nothing();
            }
        }
        winners.sort_by_key(Client::seat);
        assert_eq!(winners.iter().map(Client::seat).collect::<Vec<_>>(), [2, 3]);

        assert_eq!(
            creator.next(),
            json!({"type": "seated", "seq": 3, "seat": 2, "name": "Player 2"})
        );
        let seated = json!({"type": "seated", "seq": 4, "seat": 3, "name": "Player 3"});
        assert_all_receive([&mut creator, &mut winners[0]], &seated);
        let status = json!({"state": "playing", "turn": 1});
        let started = json!({"type": "started", "seq": 5, "game": 1, "status": status});
        for player in winners.iter_mut().chain([&mut creator]) {
            assert_eq!(player.next(), started);
            player.expect_nothing();
        }
    }
}
