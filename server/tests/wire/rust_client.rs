//! The `inarow-client` crate and its example bot, against the real server.

#[expect(dead_code, reason = "only the example's own binary calls its `main`")]
#[path = "../../../protocol/client/examples/bot.rs"]
mod example;

use std::time::Duration;

use inarow_client::protocol::{Cell, ErrorCode, Event, Me, Phase, Request, Seat, Side, State};
use inarow_client::{Client, Error, Room, Update, View, parse_rules};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::broadcast;

use crate::harness::{self, Server, guest, mark, until};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Lets a test await the client between calls to the blocking harness.
struct TestRuntime(Runtime);

impl TestRuntime {
    fn new() -> Self {
        Self(Runtime::new().unwrap())
    }

    #[track_caller]
    fn run<T>(&self, future: impl Future<Output = T>) -> T {
        self.0.block_on(async { tokio::time::timeout(TIMEOUT, future).await }).unwrap()
    }

    fn watch(&self, server: &Server, room: &str) -> Room {
        self.run(client(server.address()).watch(room.parse().unwrap())).unwrap()
    }

    /// Asserts that the room's view comes to equal the state that the server itself reports.
    #[track_caller]
    fn assert_current(&self, server: &Server, room: &Room) {
        let snapshot = server.snapshot(&room.view().code.to_string());
        let view = self.run(room.wait_for(|view| snapshot["seq"] == view.seq.0)).unwrap();
        let expected = serde_json::from_value(snapshot["state"].clone()).unwrap();
        assert_eq!(without_countdowns(view.state), without_countdowns(expected));
    }
}

fn without_countdowns(mut state: State) -> State {
    state.seats.iter_mut().for_each(|seat| seat.claim_in_ms = seat.claim_in_ms.map(|_| 0));
    state
}

fn client(address: &str) -> Client {
    Client::new(address).unwrap()
}

fn offer(what: &str) -> Value {
    json!({"type": "offer", "what": what})
}

/// What a `Proxy` does to the connections that are open.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// Requests still reach the server, but nothing comes back.
    Mute,
    Cut,
}

/// Forwards TCP connections to a server.
struct Proxy {
    address: String,
    faults: broadcast::Sender<Fault>,
}

impl Proxy {
    fn start(runtime: &TestRuntime, server: &Server) -> Self {
        let listener = runtime.run(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let faults = broadcast::Sender::new(4);
        let (sender, target) = (faults.clone(), server.address().to_owned());
        runtime.0.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let server = TcpStream::connect(&target).await.unwrap();
                tokio::spawn(Self::forward(client, server, sender.subscribe()));
            }
        });
        Self { address, faults }
    }

    async fn forward(
        mut client: TcpStream,
        mut server: TcpStream,
        mut faults: broadcast::Receiver<Fault>,
    ) {
        let (mut from_client, mut to_client) = client.split();
        let (mut from_server, mut to_server) = server.split();
        let replies = async {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = from_server.read(&mut buffer).await {
                if !faults.is_empty() || to_client.write_all(&buffer[..length]).await.is_err() {
                    break;
                }
            }
            while faults.recv().await == Ok(Fault::Mute) {}
        };
        tokio::select! {
            _ = copy(&mut from_client, &mut to_server) => {}
            () = replies => {}
        }
    }

    fn inject(&self, fault: Fault) {
        self.faults.send(fault).ok().expect("a connection is open");
    }
}

#[test]
fn two_example_bots_play_each_other() {
    let server = Server::start();
    let play = || example::play_game(server.address());
    let ends = TestRuntime::new().run(async { tokio::try_join!(play(), play()) }).unwrap();
    assert!(matches!(ends.0.state.status.phase, Phase::Won { winner: Side(1), .. }));
    assert_eq!(ends.0.state.moves, ends.1.state.moves);
    assert_ne!(ends.0.side(), ends.1.side());
    assert!(ends.0.state.lineup.iter().all(|entry| entry.program));
}

#[test]
fn the_example_bot_finishes_its_game_after_the_server_is_killed() {
    let mut server = Server::with_sqlite(&[]);
    let runtime = TestRuntime::new();
    let address = server.address().to_owned();
    let mut ann = server.enter(json!({"type": "match", "rules": server.quick_rules("gomoku")}));
    let bot_address = address.clone();
    let bot = runtime.0.spawn(async move { example::play_game(&bot_address).await });
    ann.next_of("started");
    for turn in 0..5 {
        if turn == 2 {
            server.restart_at(&address);
            ann = server.rejoin(ann.room(), ann.token());
        }
        ann.send(mark(9, turn * 2));
        assert_eq!(ann.next_of("moved")["seat"], 1);
        assert_eq!(ann.next_of("moved")["col"], turn);
    }
    let end = runtime.run(bot).unwrap().unwrap();
    assert!(matches!(end.state.status.phase, Phase::Won { winner: Side(2), .. }));
    assert_eq!(end.state.moves.len(), 10);
}

#[test]
fn the_view_equals_the_servers_state_after_every_kind_of_event() {
    let server = Server::start();
    let runtime = TestRuntime::new();
    let rules = json!({"preset": "gomoku-swap2", "wait_for_all": true});
    let mut ann = server.connect();
    ann.ask(json!({"type": "hello", "credential": guest(1).0, "program": true}));
    ann.ask(json!({"type": "create", "rules": rules}));
    let (code, token) = (ann.room().to_owned(), ann.token().to_owned());
    let room = runtime.watch(&server, &code);
    drop(ann);
    runtime.run(room.wait_for(|view| view.state.reserved.len() == 1)).unwrap();
    runtime.assert_current(&server, &room);

    let mut players = [server.rejoin(&code, &token), server.join(&code)];
    players[0].next_of("started");
    let mut script = vec![(0, mark(0, 0)), (0, mark(5, 5)), (0, mark(0, 1))];
    // Seat 2 takes the first side, and wins along the top row.
    script.push((1, json!({"type": "choose", "side": 1})));
    script.extend((2..5).flat_map(|col| [(0, mark(9, col * 2)), (1, mark(0, col))]));
    script.extend([(1, offer("undo")), (0, offer("undo")), (0, offer("draw"))]);
    script.extend([(1, json!({"type": "decline"})), (1, json!({"type": "chat", "text": "hi"}))]);
    script.extend([(1, mark(0, 4)), (0, offer("rematch")), (1, offer("rematch"))]);
    script.extend([(0, offer("draw")), (1, offer("draw")), (0, offer("rematch"))]);
    script.extend([(1, offer("rematch")), (1, json!({"type": "resign"}))]);
    script.extend([(1, json!({"type": "leave"})), (0, json!({"type": "add_bot"}))]);
    for (player, request) in script {
        players[player].act(request);
        runtime.assert_current(&server, &room);
    }
    drop(players);
    runtime.run(room.wait_for(|view| !view.state.seats[0].online)).unwrap();
    runtime.assert_current(&server, &room);
}

#[test]
fn a_challenge_reserves_a_seat_in_the_view_until_it_is_declined() {
    let (server, runtime) = (Server::with(&harness::KEY_FLAGS), TestRuntime::new());
    server.introduce(["ann", "bo"]);
    let ann = client(server.address()).with_credential(&harness::user_jwt("ann"));
    let room = runtime
        .run(ann.challenge(parse_rules("gomoku").unwrap(), vec!["bo".parse().unwrap()]))
        .unwrap();
    assert!(room.view().state.reserved[0].invited);
    runtime.run(room.send(Request::Chat { text: "ready?".into() })).unwrap();
    server.as_host(&format!("DELETE /v1/players/bo/rooms/{}", room.view().code), Value::Null);
    runtime.assert_current(&server, &room);
    assert_eq!(room.view().state.reserved, []);
}

#[test]
fn an_erased_player_leaves_the_view() {
    let server = Server::start();
    let runtime = TestRuntime::new();
    let (credential, id) = guest(1);
    let fay = client(server.address()).with_name("Fay").with_credential(&credential);
    assert_eq!(runtime.run(fay.get::<Me>("me")).unwrap().player.as_str(), id);
    let seat = runtime.run(fay.create(parse_rules("gomoku").unwrap())).unwrap();
    runtime.run(seat.send(Request::Chat { text: "hello".into() })).unwrap();
    let mut room = runtime.watch(&server, &seat.view().code.to_string());
    assert_eq!(room.view().state.chat.len(), 1);

    assert_eq!(
        server.call_as(&credential, &format!("DELETE /v1/players/{id}"), Value::Null).0,
        204
    );
    while runtime.run(room.next_update()).unwrap() != Update::Reset {}
    assert_eq!(room.view().state.chat, []);
    assert!(runtime.run(seat.wait_for(|_| false)).is_err());
}

#[test]
fn a_large_game_is_whole_once_the_room_is_joined() {
    let server = Server::with(&["--limits", "off"]);
    let mut solo = server.create(json!({"players": 1, "size": 5000, "win_length": 5000}));
    solo.next_of("started");
    (0..2001).for_each(|col| solo.send(mark(0, col)));
    solo.skip("moved", 2001);
    let runtime = TestRuntime::new();
    let room = runtime.watch(&server, solo.room());
    assert_eq!(room.view().state.moves.len(), 2001);
    runtime.assert_current(&server, &room);
}

/// A client in seat 1 that connects through `proxy`, its view on its first turn, and its opponent.
fn game_through(
    runtime: &TestRuntime,
    server: &Server,
    proxy: &Proxy,
) -> (Room, View, harness::Client) {
    let room = runtime.run(client(&proxy.address).create(parse_rules("gomoku").unwrap())).unwrap();
    let opponent = server.join(&room.view().code.to_string());
    let view = runtime.run(room.wait_for(View::is_my_turn)).unwrap();
    (room, view, opponent)
}

#[test]
fn a_move_on_a_silent_connection_counts_once_and_no_event_is_missed() {
    let server = Server::start();
    let runtime = TestRuntime::new();
    let proxy = Proxy::start(&runtime, &server);
    let (mut room, view, _opponent) = game_through(&runtime, &server, &proxy);
    proxy.inject(Fault::Mute);
    let cell = Cell { row: 7, col: 7 };
    runtime.run(room.play(&view, cell)).unwrap();
    assert!(runtime.run(room.play(&view, cell)).unwrap_err().is_outdated());
    runtime.assert_current(&server, &room);

    let mut moves = 0;
    for seq in 3..=room.view().seq.0 {
        let Ok(Update::Event(event)) = runtime.run(room.next_update()) else { panic!("a reset") };
        assert_eq!(event.seq.0, seq);
        moves += u32::from(matches!(event.event, Event::Moved { .. }));
    }
    assert_eq!(moves, 1);
}

#[test]
fn chat_whose_answer_is_lost_is_not_repeated() {
    let server = Server::start();
    let runtime = TestRuntime::new();
    let proxy = Proxy::start(&runtime, &server);
    let (room, _, mut opponent) = game_through(&runtime, &server, &proxy);
    proxy.inject(Fault::Mute);
    std::thread::scope(|scope| {
        let sent = scope.spawn(|| runtime.run(room.send(Request::Chat { text: "hi".into() })));
        opponent.next_of("said");
        proxy.inject(Fault::Cut);
        assert_eq!(sent.join().unwrap(), Err(Error::Interrupted));
    });
    runtime.run(room.send(Request::Ping)).unwrap();
    assert_eq!(room.view().state.chat.len(), 1);
}

#[test]
fn a_match_that_is_lost_before_its_game_is_asked_for_again() {
    let mut server = Server::start();
    let runtime = TestRuntime::new();
    let address = server.address().to_owned();
    let room = runtime.run(client(&address).find_match(parse_rules("renju").unwrap())).unwrap();
    let first = room.view().code;
    server.restart_at(&address);
    runtime.run(room.wait_for(|view| view.code != first)).unwrap();
    let _opponent = server.enter(json!({"type": "match", "rules": {"preset": "renju"}}));
    assert_eq!(runtime.run(room.wait_for(View::is_my_turn)).unwrap().seat, Some(Seat(1)));
}

#[test]
fn a_seat_that_is_taken_over_or_gone_ends_the_room() {
    let mut server = Server::start();
    let runtime = TestRuntime::new();
    let address = server.address().to_owned();
    let client = client(&address);
    let first = runtime.run(client.create(parse_rules("gomoku").unwrap())).unwrap();
    let View { code, token, .. } = first.view();
    let second = runtime.run(client.join_with_token(code, token.unwrap())).unwrap();
    assert!(matches!(
        runtime.run(first.wait_for(|_| false)),
        Err(Error::Closed { code: 4001, .. })
    ));
    assert!(matches!(
        runtime.run(first.send(Request::Ping)),
        Err(Error::Closed { code: 4001, .. })
    ));

    server.restart_at(&address);
    let error = runtime.run(second.wait_for(|_| false)).unwrap_err();
    assert!(matches!(error, Error::CannotRejoin(refusal) if refusal.code == ErrorCode::NoSuchRoom));
}

#[test]
fn a_server_that_was_never_reached_is_an_error_at_once() {
    let address = Server::start().address().to_owned();
    let (runtime, client) = (TestRuntime::new(), client(&address));
    assert!(matches!(runtime.run(client.get::<Value>("info")), Err(Error::Connection(_))));
    let room = runtime.run(client.create(parse_rules("gomoku").unwrap()));
    assert!(matches!(room, Err(Error::Connection(_))));
}

#[test]
fn no_cell_can_be_marked_while_a_side_must_be_chosen() {
    let server = Server::start();
    let runtime = TestRuntime::new();
    let mut players: [_; 2] = server.game(json!({"preset": "gomoku-swap2"}));
    let room = runtime.watch(&server, players[0].room());
    for (player, col) in [(0, 0), (0, 1), (0, 2), (1, 3), (1, 4)] {
        players[player].act(mark(0, col));
        runtime.assert_current(&server, &room);
        let view = room.view();
        assert_eq!((view.must_choose(), view.can_mark((9, 9).into())), (col == 4, col < 4));
    }
}

#[test]
fn only_the_running_clock_counts_down() {
    let server = Server::start();
    let runtime = TestRuntime::new();
    let [ann, _bo] = server.game(json!({"clock": {"initial_ms": 60_000}}));
    let view = runtime.watch(&server, ann.room()).view();
    let read = |seat| view.time_left(Seat(seat)).unwrap();
    let before = read(1);
    until("the first seat's clock runs", || read(1) < before);
    assert_eq!(read(2), Duration::from_secs(60));
}
