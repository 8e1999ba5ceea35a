//! Unreliable connections, limits on clients, and what an operator relies on.

mod deployment;
mod large_games;
mod limits;
mod monitoring;
mod pings;
mod resuming;
mod room_memory;
mod seats;
mod slow_readers;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::ops::Range;

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

use crate::harness::{Client, Server, TIMEOUT};

/// Rules under which [`place_marks`] never ends the game, and its marks can be taken back.
fn endless_rules() -> Value {
    json!({"players": 1, "size": 5000, "win_length": 5000, "undo": "free"})
}

/// Starts an [`endless_rules`] game with this many marks, and returns its only player.
fn endless_game(server: &Server, marks: u32) -> Client {
    let [mut solo] = server.game(endless_rules());
    place_marks(&mut solo, 0..marks);
    solo
}

/// The `number`th mark of an [`endless_rules`] game, as a state lists it.
fn mark(number: u32) -> [u32; 3] {
    [1, number / 1000, number % 1000]
}

/// Places these marks of an [`endless_rules`] game, many at a time.
fn place_marks(solo: &mut Client, numbers: Range<u32>) {
    for batch in Vec::from_iter(numbers).chunks(400) {
        for [_, row, col] in batch.iter().copied().map(mark) {
            let request = format!(r#"{{"type":"move","row":{row},"col":{col}}}"#);
            solo.socket().write(request.into()).unwrap();
        }
        solo.socket().flush().unwrap();
        solo.skip("moved", batch.len());
    }
}

/// Returns every mark of the game that `client` has just joined, reading the pages that follow
/// `joined`.
fn read_all_marks(client: &mut Client) -> Vec<[u32; 3]> {
    let mut marks = marks_in(client.state());
    while client.state()["move_count"] != marks.len() {
        marks.extend(next_page(client));
    }
    marks
}

fn next_page(client: &mut Client) -> Vec<[u32; 3]> {
    let page = client.next();
    assert_eq!(page["type"], "moves");
    marks_in(&page)
}

fn marks_in(message: &Value) -> Vec<[u32; 3]> {
    serde::Deserialize::deserialize(&message["moves"]).unwrap()
}

fn undo(client: &mut Client) {
    assert_eq!(client.ask(json!({"type": "offer", "what": "undo"}))["type"], "undone");
}

/// Returns the request that rejoins `player`'s seat.
fn rejoin_request(player: &Client) -> Value {
    json!({"type": "join", "room": player.room(), "token": player.token()})
}

fn watch(room: &str) -> Value {
    json!({"type": "join", "room": room, "watch": true})
}

fn with_since(mut join: Value, since: u64) -> Value {
    join["since"] = since.into();
    join
}

fn tcp(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream
}

/// Opens a connection with a small receive buffer, so that unread data backs up in the server.
fn small_buffer_tcp(server: &Server) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(64 * 1024).unwrap();
    socket.connect(&server.address().parse::<SocketAddr>().unwrap().into()).unwrap();
    socket.into()
}

/// A spectator of `room` on a [`small_buffer_tcp`] connection.
fn small_buffer_spectator(server: &Server, room: &str) -> Client {
    let mut spectator = Client::upgrade(small_buffer_tcp(server), &[]);
    assert_eq!(spectator.ask(watch(room))["type"], "joined");
    spectator
}

/// Makes a `GET` with an extra `header`, and returns the raw response, including its headers.
fn get_with(server: &Server, path: &str, header: &str) -> String {
    let (mut stream, mut answer) = (tcp(server), String::new());
    let head = format!("Host: game.example\r\nConnection: close\r\n{header}\r\n");
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{head}\r\n").as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}
