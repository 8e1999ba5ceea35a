//! inarow's hosted rooms. Each holds one game, so for a rematch both players join a new room.

use std::cell::Cell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::{env, thread};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::inarow::{self, Inarow};
use super::{Adapter, Client, Event, HTTP_CLIENT, Status};
use crate::connection::Connection;

/// The series of rooms that one pair of clients plays in.
struct Rooms {
    /// A thread opens each room during the previous game, so that HTTP does not block other games.
    opened: Receiver<Result<Value>>,
    /// The room that only one of the two clients has joined so far.
    half_joined: Cell<Option<Value>>,
}

struct Hosted {
    rooms: Rc<Rooms>,
    /// 0 or 1: which of the pair's two clients this adapter belongs to.
    client: usize,
    /// The client who has seat 1 in the current game, and so moves first.
    first_mover: usize,
}

pub(super) fn connect_room(server: SocketAddr, pair: usize) -> Result<Vec<Client>> {
    let (sender, opened) = mpsc::sync_channel(0);
    thread::spawn(move || {
        (0..).try_for_each(|game| sender.send(open_room(server, pair, game % 2)))
    });
    let rooms = Rc::new(Rooms { opened, half_joined: Cell::new(None) });
    let connect = |client| {
        let adapter = Hosted { rooms: Rc::clone(&rooms), client, first_mover: 0 };
        let (joined, _) = inarow::connect(server, &adapter.next_join_request()?)?;
        Ok(Client { adapter: Box::new(adapter), ..joined })
    };
    (0..2).map(connect).collect()
}

fn open_room(server: SocketAddr, pair: usize, first_mover: usize) -> Result<Value> {
    let key = env::var("INAROW_API_KEY").context("hosting needs INAROW_API_KEY")?;
    let seats = [0, 1].map(|seat| json!({"player": format!("{pair}.{}", seat ^ first_mover)}));
    let mut response = HTTP_CLIENT
        .post(format!("http://{server}/v1/rooms"))
        .header("Authorization", format!("Bearer {key}"))
        .send(json!({"rules": {"preset": "gomoku"}, "seats": seats}).to_string())?;
    Ok(serde_json::from_str(&response.body_mut().read_to_string()?)?)
}

impl Hosted {
    fn next_join_request(&self) -> Result<Value> {
        let room = match self.rooms.half_joined.take() {
            Some(room) => room,
            None => {
                let room = self.rooms.opened.recv()??;
                self.rooms.half_joined.set(Some(room.clone()));
                room
            }
        };
        let token = &room["seats"][self.client ^ self.first_mover]["token"];
        Ok(json!({"type": "join", "room": room["room"], "token": token}))
    }
}

impl Adapter for Hosted {
    fn request_rematch(&mut self, connection: &mut Connection) -> Result<()> {
        self.first_mover ^= 1;
        connection.send_text(r#"{"type":"leave"}"#)?;
        connection.send_text(&self.next_join_request()?.to_string())
    }

    fn decode(&mut self, connection: &mut Connection, bytes: &[u8]) -> Result<Event> {
        let mut event = Inarow.decode(connection, bytes)?;
        if let Event::Moved(_, Some(Status::Turn(index) | Status::Won(index))) = &mut event {
            // Converts a seat's index to a client's index.
            *index ^= self.first_mover;
        }
        Ok(event)
    }
}
