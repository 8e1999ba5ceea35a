//! Offers, clocks, claims and chat. The detailed rules are tested in `src/table/tests`.

use serde_json::{Value, json};

use crate::harness::{Client, Server, assert_all_receive, assert_refused, play};

fn offer(what: &str) -> Value {
    json!({"type": "offer", "what": what})
}

/// Sends `request` from `seat`, asserts that everyone sees the resulting event, and returns it.
#[track_caller]
fn act(players: &mut [Client], seat: usize, request: Value) -> Value {
    let event = players[seat - 1].ask(request);
    assert_all_receive(players.iter_mut().filter(|player| player.seat() != seat), &event);
    event
}

/// Makes the offer from each of `seats` in turn. Returns the last event.
#[track_caller]
fn agree(players: &mut [Client], seats: impl IntoIterator<Item = usize>, what: &str) -> Value {
    seats.into_iter().fold(Value::Null, |_, seat| act(players, seat, offer(what)))
}

#[test]
fn an_undo_by_the_first_of_three_takes_back_three_marks() {
    let server = Server::start();
    let mut players = server.game::<3>(json!({}));
    play(&mut players, &[(1, 0, 0), (2, 1, 1), (3, 2, 2)]);
    let status = json!({"state": "playing", "turn": 1});
    let undone = json!({"type": "undone", "seq": 11, "count": 3, "status": status});
    assert_eq!(agree(&mut players, 1..=3, "undo"), undone);
    assert_eq!(server.watch(players[0].room()).state()["moves"], json!([]));
}

#[test]
fn when_consent_and_withdrawal_cross_one_wins_and_everyone_agrees() {
    let server = Server::start();
    for round in 0..30 {
        let mut players = server.game::<2>(json!({}));
        play(&mut players, &[(1, 0, 0)]);
        let seen = act(&mut players, 1, offer("undo"))["seq"].take();
        let requests =
            [json!({"type": "decline"}), json!({"type": "offer", "what": "undo", "seen": seen})];
        for index in [round % 2, 1 - round % 2] {
            players[index].send(requests[index].clone());
        }
        let event = players[0].next();
        assert_eq!(players[1].next(), event);
        let (loser, code, turn) = match event["type"].as_str().unwrap() {
            "declined" => (1, "stale", 2),
            "undone" => (0, "not_allowed", 1),
            other => panic!("{other}"),
        };
        assert_refused(&players[loser].next(), code, None);
        assert_eq!(server.snapshot(players[0].room())["state"]["status"]["turn"], turn);
    }
}

#[test]
fn consent_to_an_undo_is_no_consent_to_the_draw_that_replaced_it() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);
    let seen = act(&mut players, 1, offer("undo"))["seq"].take();
    act(&mut players, 1, offer("draw"));
    let late = json!({"type": "offer", "what": "undo", "seen": seen});
    assert_refused(&players[1].ask(late), "stale", None);
    assert_eq!(act(&mut players, 2, offer("undo"))["type"], "offered");
    let state = server.snapshot(players[0].room())["state"].take();
    assert_eq!(state["status"], json!({"state": "playing", "turn": 1}));
    assert_eq!(state["offer"], json!({"what": "undo", "seats": [2]}));
}

#[test]
fn after_an_undo_to_the_empty_board_the_increment_is_gone_and_the_time_out_comes_unprompted() {
    let server = Server::start();
    let clock = json!({"initial_ms": 2000, "increment_ms": 500});
    let mut players = server.game::<2>(json!({"undo": "free", "clock": clock}));
    let before = play(&mut players, &[(1, 0, 0)])["clocks_ms"][0].as_u64().unwrap() - 500;
    players[0].send(offer("undo"));
    let undone = players[1].next_of("undone");
    let clocks = &undone["status"]["clocks_ms"];
    assert_eq!(clocks[0], before);
    assert!(clocks[1].as_u64().unwrap() <= 2000, "{undone}");

    let retired = players[1].next_with_time();
    let won = json!({"state": "won", "winner": 2, "reason": "forfeit", "final": true, "clocks_ms": [0, clocks[1]]});
    assert_eq!((&retired["reason"], &retired["status"]), (&json!("timeout"), &won));
    let waited = retired["at"].as_u64().unwrap() - undone["at"].as_u64().unwrap();
    assert!(waited >= before, "the time-out came early: {retired}");
}

#[test]
fn an_absent_player_can_be_claimed_and_unseated_only_after_the_grace() {
    let claim = json!({"type": "claim", "seat": 2});
    let long_grace = Server::with(&["--away-grace", "1h"]);
    let [mut ann, bo] = long_grace.game(json!({}));
    assert_eq!(ann.ask(claim.clone())["retry_after_ms"], Value::Null);
    drop(bo);
    ann.next_of("presence");
    let refusal = ann.ask(claim.clone());
    assert_refused(&refusal, "not_allowed", None);
    assert!(refusal["retry_after_ms"].as_u64() > Some(3_000_000), "{refusal}");

    let no_grace = Server::with(&["--away-grace", "0s"]);
    let [mut ann, bo] = no_grace.game(json!({}));
    let rejoin = json!({"type": "join", "room": bo.room(), "token": bo.token()});
    drop(bo);
    ann.next_of("presence");
    let status = json!({"state": "won", "winner": 1, "reason": "forfeit", "final": true});
    let retired =
        json!({"type": "retired", "seq": 6, "seat": 2, "reason": "abandoned", "status": status});
    assert_eq!(ann.ask(claim), retired);
    assert_eq!(ann.ask(json!({"type": "unseat", "seat": 2}))["type"], "unseated");
    assert_refused(&no_grace.connect().ask(rejoin), "bad_token", None);
    assert_eq!(no_grace.join(ann.room()).seat(), 2);
}

#[test]
fn chat_is_trimmed_plain_text_within_its_limits() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    let say = |text: &str| json!({"type": "chat", "text": text});
    for text in ["", " \n", "\u{200B}\u{202E}", "a\nb", "a\u{7}", &"😀".repeat(501)] {
        assert_refused(&players[0].ask(say(text)), "bad_request", Some("text"));
    }
    let markup = r#"<b onclick="x">\t'hi'</b>"#;
    let said = json!({"type": "said", "seq": 5, "seat": 2, "text": markup, "author": "Player 2"});
    assert_eq!(act(&mut players, 2, say(&format!("  {markup}\n"))), said);

    let mut spectator = server.watch(players[0].room());
    assert_eq!(
        spectator.state()["chat"],
        json!([{"seat": 2, "text": markup, "author": "Player 2"}])
    );
    assert_refused(&spectator.ask(say("hi")), "not_a_player", None);

    let long = say(&"😀".repeat(500));
    let answers: Vec<_> = (0..100).map(|_| players[0].ask(long.clone())).collect();
    let refused = answers.iter().position(|answer| answer["type"] != "said").unwrap();
    assert!(refused >= 10);
    assert_refused(&answers[refused], "rate_limited", None);
    assert!(answers[refused]["retry_after_ms"].as_u64().is_some_and(|ms| (1..=1000).contains(&ms)));
}

#[test]
fn a_team_game_of_ten_with_clocks_comes_through_a_kill() {
    let mut server = Server::with_sqlite(&[]);
    let mut players = server.game::<10>(json!({
        "size": 10, "win_length": 5, "teams": [[1, 3, 5, 7, 9], [2, 4, 6, 8, 10]],
        "clock": {"initial_ms": 5000, "increment_ms": 60_000},
    }));
    let moves: Vec<_> = (0..8).map(|n| (n as usize + 1, n % 2, n / 2)).collect();
    play(&mut players, &moves);
    agree(&mut players, [7, 1, 2, 3, 4], "undo");
    let before = server.snapshot(players[0].room())["state"].take();

    server.restart();
    for player in &mut players {
        let rejoin = json!({"type": "join", "room": player.room(), "token": player.token()});
        *player = server.connect();
        assert_eq!(player.ask(rejoin)["type"], "joined");
    }
    for (index, player) in players.iter_mut().enumerate() {
        (index + 1..10).for_each(|_| assert_eq!(player.next()["online"], true));
    }
    let after = players[9].state();
    for field in ["moves", "offer", "seats", "game"] {
        assert_eq!(after[field], before[field], "{field}");
    }
    assert_eq!(after["status"]["clocks_ms"][0], before["status"]["clocks_ms"][0]);

    assert_eq!(agree(&mut players, [5, 6, 8, 9, 10], "undo")["count"], 2);
    play(&mut players, &moves[6..]);
    let time_out = players[0].next();
    assert_eq!((&time_out["seat"], &time_out["reason"]), (&json!(9), &json!("timeout")));
    assert_all_receive(&mut players[1..], &time_out);
    let status = play(&mut players, &[(10, 1, 4)]);
    assert_eq!((&status["winner"], &status["line"]), (&json!(2), &json!([[1, 0], [1, 4]])));

    let status = json!({"state": "playing", "turn": 2, "running": 2, "clocks_ms": vec![5000; 10]});
    let started = agree(&mut players, 1..=10, "rematch");
    assert_eq!((&started["game"], &started["status"]), (&json!(2), &status));

    let history = server.get(&format!("/v1/rooms/{}/events", players[0].room())).into_body();
    for kind in ["undone", "retired", "started"] {
        assert!(history.contains(&format!(r#"{{"type":"{kind}""#)), "no {kind}");
    }
}
