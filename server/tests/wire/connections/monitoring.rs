//! Health, metrics and logs.

use serde_json::{Value, json};

use super::{endless_game, mark, rejoin_request};
use crate::harness::{KEY_FLAGS, Server, Signal, assert_refused, play, until};

#[test]
fn a_working_server_is_alive_and_ready() {
    let server = Server::with_sqlite(&[]);
    for path in ["/healthz", "/readyz"] {
        let answer = server.get(path);
        assert_eq!((answer.status().as_u16(), answer.body().as_str()), (200, "ok\n"));
    }
}

#[test]
fn a_server_whose_store_is_full_is_alive_but_not_ready() {
    let server = Server::with(&["--max-memory-store", "4KiB"]);
    let mut solo = endless_game(&server, 0);
    let moves = (0..100).map(mark);
    let mut answers = moves.map(|[_, r, c]| solo.ask(json!({"type": "move", "row": r, "col": c})));
    let refusal = answers.find(|answer| answer["type"] == "error").expect("a limit");
    assert_refused(&refusal, "unavailable", None);
    assert_eq!(server.get("/healthz").status(), 200);
    assert_eq!(server.get("/readyz").status(), 503);
    assert_eq!(server.metric("inarow_ready"), 0.0);
}

#[test]
fn metrics_count_what_happened() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    play(&mut players, &[(1, 0, 0), (2, 1, 1), (1, 2, 2)]);
    for player in [0, 0, 1] {
        players[player].ask(json!({"type": "move", "row": 0, "col": 0}));
    }
    for (series, value) in [
        ("inarow_ready", 1.0),
        ("inarow_connections", 2.0),
        ("inarow_rooms", 1.0),
        ("inarow_room_faults_total", 0.0),
        ("inarow_moves_total", 3.0),
        (r#"inarow_refusals_total{code="not_your_turn"}"#, 2.0),
        (r#"inarow_refusals_total{code="occupied"}"#, 1.0),
        ("inarow_commit_seconds_count", 5.0),
        (r#"inarow_move_seconds_bucket{le="+Inf"}"#, 3.0),
    ] {
        assert_eq!(server.metric(series), value, "{series}");
    }
    let page = server.get("/metrics");
    assert_eq!(page.headers()["content-type"], "text/plain; version=0.0.4; charset=utf-8");
    assert!(page.body().contains("# TYPE inarow_moves_total counter\n"), "{page:?}");
}

#[test]
fn games_are_counted_as_they_start_and_by_why_they_end() {
    let server = Server::start();
    play(&mut server.game::<2>(json!({"win_length": 1})), &[(1, 0, 0)]);
    play(
        &mut server.game::<2>(json!({"rows": 1, "cols": 2, "win_length": 2})),
        &[(1, 0, 0), (2, 0, 1)],
    );
    for clock in [json!({"initial_ms": 1}), json!({"initial_ms": 1000, "first_turn_ms": 1})] {
        server.game::<2>(json!({"clock": clock}))[0].next_of("retired");
    }
    let mut three = server.game::<3>(json!({}));
    three[0].ask(json!({"type": "resign"}));
    three[1].next_of("retired");
    three[1].ask(json!({"type": "resign"}));
    let _running = server.game::<2>(json!({}));

    assert_eq!(server.metric("inarow_games_started_total"), 6.0);
    let ended =
        |reason| server.metric(&format!(r#"inarow_games_ended_total{{reason="{reason}"}}"#));
    assert_eq!(["line", "full", "timeout", "aborted", "resigned"].map(ended), [1.0; 5]);
    assert_eq!(["abandoned", "agreed", "limit"].map(ended), [0.0; 3]);
}

#[test]
fn players_wait_until_their_game_starts_or_they_go() {
    let server = Server::start();
    let await_waiting =
        |count| until("they are counted", || server.metric("inarow_players_waiting") == count);
    let matching = || server.enter(json!({"type": "match", "rules": {"players": 3}}));
    let (creator, _first, _second) = (server.create(json!({})), matching(), matching());
    let _spectator = server.watch(creator.room());
    await_waiting(3.0);
    let _third = matching();
    await_waiting(1.0);
    drop(creator);
    await_waiting(0.0);
}

#[test]
fn the_archive_and_the_store_are_measured_across_a_restart() {
    let mut server = Server::with_sqlite(&[&KEY_FLAGS[..], &["--max-store", "1GiB"]].concat());
    let (mut ended, _) = server.game_between(["ann", "bo"], json!({}));
    ended[0].ask(json!({"type": "resign"}));
    let _running = [["cy", "di"], ["ed", "flo"]].map(|pair| server.game_between(pair, json!({})));
    for _ in 0..2 {
        server.archive(1);
        let counts = ["inarow_archive_records", "inarow_archive_open_games"];
        assert_eq!(counts.map(|name| server.metric(name)), [1.0, 2.0]);
        until("it is measured", || (4096.0..1e6).contains(&server.metric("inarow_store_bytes")));
        assert_eq!(server.metric("inarow_store_max_bytes"), f64::from(1 << 30));
        server.restart();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_process_is_measured() {
    let now = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    let (before, server) = (now(), Server::start());
    // The kernel reports its boot time only in whole seconds.
    assert!((before - 2.0..now() + 2.0).contains(&server.metric("process_start_time_seconds")));
    assert!((1e6..1e9).contains(&server.metric("process_resident_memory_bytes")));
    let files = server.metric("process_open_fds");
    assert!(files < server.metric("process_max_fds"));
    let _clients = [(); 20].map(|()| server.connect());
    until("the sockets are counted", || server.metric("process_open_fds") > files + 15.0);
    until("some time is used", || server.metric("process_cpu_seconds_total") > 0.0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_example_alerts_name_only_metrics_that_there_are() {
    let page = Server::start().get("/metrics").into_body();
    let rules = include_str!("../../../deploy/alerts.yml");
    let words = rules.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let names = Vec::from_iter(
        words.filter(|word| word.starts_with("inarow_") || word.starts_with("process_")),
    );
    assert!(names.len() > 10, "{names:?}");
    for name in names {
        assert!(page.lines().any(|line| line.split([' ', '{']).next() == Some(name)), "{name}");
    }
}

#[test]
fn json_logs_are_one_object_a_line_and_name_the_room() {
    let server = Server::with(&["--log-format", "json", "--log", "debug"]);
    let ann = server.create(json!({}));
    let log = server.log();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
    let lines =
        Vec::from_iter(lines.map(|line| json!([line["level"], line["fields"], line["span"]])));
    let loaded = json!(["DEBUG", {"message": "the room is in memory"},
        {"name": "room", "room": ann.room()}]);
    assert!(lines.contains(&loaded), "{log}");
}

#[test]
fn the_trace_shows_each_stage_of_a_move_in_order_and_no_name_or_chat() {
    let server = Server::with(&["--log-format", "json", "--log", "inarow=trace"]);
    let mut ann = server.enter(json!({"type": "create", "name": "Annabel"}));
    let _bo = server.join(ann.room());
    assert_eq!([&ann.next()["type"], &ann.next()["type"]], ["seated", "started"]);
    ann.ask(json!({"type": "chat", "text": "a private word"}));
    // The room answers a ping only after it has logged the last stage of the request before it.
    ann.ask(json!({"type": "ping"}));
    ann.ask(json!({"type": "move", "row": 1, "col": 2}));
    ann.ask(json!({"type": "ping"}));

    let log = server.log();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
    let lines = lines.filter(|line| line["fields"]["request"] != "ping");
    let lines = lines.skip_while(|line| line["fields"]["request"] != "move");
    let stages = Vec::from_iter(lines.take(5).map(|mut line| line["fields"].take()));
    let names = Vec::from_iter(stages.iter().map(|stage| &stage["message"]));
    assert_eq!(names, ["sent to the mailbox", "received", "decided", "stored", "broadcast"]);
    assert_eq!([&stages[2]["row"], &stages[2]["col"], &stages[4]["to"]], [1, 2, 2]);
    assert!(!log.contains("Annabel") && !log.contains("private word"), "{log}");
}

#[test]
fn no_token_reaches_a_log_or_a_route() {
    const KEY: &str = "a-key-that-the-client-chose";
    let mut server = Server::with_sqlite(&["--log", "trace"]);
    let ann = server.enter(json!({"type": "create", "public": true}));
    let bo = server.enter(json!({"type": "join", "room": ann.room(), "key": KEY}));
    let back = server.enter(rejoin_request(&ann));
    server.connect().ask(json!({"type": "join", "room": ann.room(), "token": KEY, "since": "x"}));

    let room = format!("/v1/rooms/{}", ann.room());
    let routes = ["/metrics", "/v1/rooms", &room, &format!("{room}/events")];
    let mut seen = routes.map(|path| server.get(path).into_body()).concat();
    server.signal(Signal::TERM);
    let secrets = [ann.token().to_owned(), bo.token().to_owned()];
    drop((ann, bo, back));
    server.wait();
    seen += &server.log();
    for secret in secrets {
        assert!(!seen.contains(&secret) && !seen.contains(&hex::encode(&secret)), "{seen}");
    }
    assert!(!seen.contains("token"), "not even a hash should be shown: {seen}");
}
