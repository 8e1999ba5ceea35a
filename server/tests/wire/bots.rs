//! Playing against bots.

use std::thread;

use serde_json::{Value, json};

use crate::harness::{Client, Server, mark, until};

/// Starts a game against one bot for each of `levels`, and returns the person in seat 1.
#[track_caller]
fn start_game_against(server: &Server, mut rules: Value, levels: &[&str]) -> Client {
    rules["players"] = (levels.len() + 1).into();
    let mut person = server.create(rules);
    for level in levels {
        assert_eq!(person.ask(json!({"type": "add_bot", "level": level}))["bot"], *level);
    }
    assert_eq!(person.next()["type"], "started");
    person
}

/// On each turn, plays the first cell that the server accepts. Returns the final status.
fn play_first_free_cells(person: &mut Client) -> Value {
    let (rows, cols) = (&person.state()["rules"]["rows"], &person.state()["rules"]["cols"]);
    let (rows, cols) = (rows.as_u64().unwrap(), cols.as_u64().unwrap());
    let mut cells = (0..rows).rev().flat_map(|row| (0..cols).map(move |col| mark(row, col)));
    let mut status = json!({"state": "playing", "turn": 1});
    while status["state"] == "playing" {
        let event = match status["turn"] == 1 {
            true => person.ask(cells.next().unwrap()),
            false => person.next_of("moved"),
        };
        if event["code"] != "occupied" {
            assert_eq!(event["type"], "moved", "{event}");
            status = event["status"].clone();
        }
    }
    status
}

#[test]
fn every_level_plays_every_kind_of_game_to_its_end() {
    let server = Server::with(&["--limits", "off", "--bot-threads", "1"]);
    let mut people = Vec::new();
    for level in ["easy", "medium", "hard"] {
        for (rules, bots) in [
            (json!({}), 1),
            (json!({"preset": "four-in-a-row"}), 1),
            (json!({"size": 6, "win_length": 3, "overline": false}), 2),
            (json!({"size": 5, "win_length": 4, "teams": [[1, 3], [2, 4]]}), 3),
            (json!({"size": 7, "win_length": 5, "marks_per_turn": 2}), 1),
        ] {
            people.push(start_game_against(&server, rules, &vec![level; bots]));
        }
    }
    // Play all the games concurrently, so that the bots share the one thread.
    let games: Vec<_> = people
        .into_iter()
        .map(|mut one| thread::spawn(move || play_first_free_cells(&mut one)))
        .collect();
    for game in games {
        let status = game.join().unwrap();
        assert!(status["reason"] == "line" || status["reason"] == "full", "{status}");
    }
}

#[test]
fn a_straight_line_does_not_beat_medium_on_a_huge_board() {
    let server = Server::with(&["--limits", "off"]);
    let rules = json!({"size": 1_000_000, "win_length": 4});
    assert_eq!(
        play_first_free_cells(&mut start_game_against(&server, rules, &["medium"]))["winner"],
        2
    );
}

#[test]
fn a_move_chosen_before_an_undo_is_never_played() {
    let server = Server::start();
    let rules = json!({"size": 1000, "win_length": 5, "undo": "free"});
    let mut person = start_game_against(&server, rules, &["hard"]);
    person.send(mark(10, 10));
    person.send(json!({"type": "offer", "what": "undo"}));
    person.next_of("undone");
    assert_eq!(person.ask(mark(900, 900))["type"], "moved");

    let reply = person.next();
    assert_eq!(reply["seat"], 2);
    assert!(reply["row"].as_u64() > Some(800), "{reply} answers the mark that was taken back");
    person.expect_nothing();
}

#[test]
fn a_bot_opens_the_rematch() {
    let server = Server::start();
    let mut person = start_game_against(&server, json!({}), &["easy"]);
    person.ask(json!({"type": "resign"}));
    person.ask(json!({"type": "offer", "what": "rematch"}));
    assert_eq!(person.next()["type"], "started");
    assert_eq!(person.next_of("moved")["seat"], 2);
}

#[test]
fn bots_pause_while_nobody_is_online() {
    let server = Server::start();
    // With this many slow bots, most have not yet moved when the person disconnects.
    let mut person =
        start_game_against(&server, json!({"size": 30, "win_length": 5}), &["hard"; 40]);
    let (room, token) = (person.room().to_owned(), person.token().to_owned());
    let mut spectator = server.watch(&room);
    person.ask(mark(15, 15));
    drop(person);
    assert_eq!(spectator.next_of("presence")["online"], false);

    // If a bot of the first game were still thinking, it would move before this game's bot does.
    let mut other = start_game_against(&server, json!({"preset": "gomoku"}), &["hard"]);
    other.ask(mark(7, 7));
    other.next_of("moved");
    spectator.expect_nothing();

    let mut person = server.rejoin(&room, &token);
    assert_eq!(person.next()["type"], "moved");
}

#[test]
fn under_free_turns_each_bot_answers_each_mark_once() {
    let server = Server::start();
    let rules = json!({"size": 9, "win_length": 9, "turns": "free"});
    let mut person = start_game_against(&server, rules, &["easy", "medium", "medium"]);
    // The person and the bots all play near the centre without waiting, so some moves collide.
    let cells = [(4, 4), (3, 3), (5, 5), (3, 5), (5, 3)];
    cells.into_iter().for_each(|(row, col)| person.send(mark(row, col)));
    let (mut marks, mut refused) = ([0; 4], 0);
    while marks != [cells.len() - refused; 4] {
        match person.next()["seat"].as_u64() {
            Some(seat) => marks[seat as usize - 1] += 1,
            None => refused += 1,
        }
        assert!(marks.iter().all(|&count| count <= marks[0]), "{marks:?}");
    }
    person.expect_nothing();
}

#[test]
fn a_bot_that_is_raced_for_its_cell_still_moves() {
    let server = Server::start();
    let rules = json!({"size": 9, "win_length": 5, "turns": "free"});
    let mut person = start_game_against(&server, rules, &["hard"]);
    // Whichever neighbour the bot is choosing, the person tries to get there first.
    let ring = [(3, 3), (3, 4), (3, 5), (4, 3), (4, 5), (5, 3), (5, 4), (5, 5)];
    person.ask(mark(4, 4));
    ring.into_iter().for_each(|(row, col)| person.send(mark(row, col)));
    let moved = std::iter::repeat_with(|| person.next()).find(|event| event["seat"] == 2);
    assert_eq!(moved.unwrap()["type"], "moved");
}

#[test]
fn a_bot_makes_the_move_it_owed_before_a_kill_when_its_opponent_returns() {
    let mut server = Server::with_sqlite(&[]);
    let mut person = start_game_against(&server, json!({"preset": "gomoku"}), &["hard"]);
    person.ask(mark(7, 7));
    server.restart();
    let _back = server.rejoin(person.room(), person.token());
    until("the bot has moved", || server.snapshot(person.room())["state"]["move_count"] == 2);
}
