//! The `floor` benchmark: a relay with no JSON, rules or storage, which measures the kernel's cost.
//!
//! A client opens a WebSocket to `/N` to be in room N. Each frame that it sends goes to everyone in
//! that room, padded to the size of inarow's event: one read, and one write for each recipient.

use std::collections::HashMap;
use std::io::{ErrorKind, Write};
use std::mem;

use anyhow::{Context, Result};
use inarow_peers::{frame, socket};
use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};

const LISTENER: Token = Token(usize::MAX);
/// How much longer inarow's `moved` is than the `move` that caused it, with a three-digit `seq`.
const PADDING: [u8; 77] = [b' '; 77];
/// Has no `Sec-WebSocket-Accept`, because the driver is the only client and does not check it.
const UPGRADE_RESPONSE: &[u8] = b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n\r\n";

struct Client {
    stream: TcpStream,
    /// `None` until the handshake is over.
    room: Option<u32>,
    /// The bytes so far of an incomplete frame or upgrade request.
    partial: Vec<u8>,
}

#[derive(Default)]
struct Relay {
    clients: Vec<Option<Client>>,
    rooms: HashMap<u32, Vec<usize>>,
    received: Vec<u8>,
    payload: Vec<u8>,
    outgoing: Vec<u8>,
}

fn main() -> Result<()> {
    let mut poll = Poll::new()?;
    let mut listener = TcpListener::bind(([127, 0, 0, 1], 0).into())?;
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
    println!("listening on http://{}", listener.local_addr()?);

    let mut relay = Relay::default();
    let mut events = Events::with_capacity(1024);
    let mut read_buffer = vec![0; socket::READ_BUFFER_SIZE];
    loop {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result?,
        }
        for event in &events {
            match event.token() {
                LISTENER => relay.accept(&listener, &poll)?,
                Token(index) => {
                    if relay.handle_input(index, &mut read_buffer).is_err() {
                        relay.clients[index] = None;
                    }
                }
            }
        }
    }
}

impl Relay {
    fn accept(&mut self, listener: &TcpListener, poll: &Poll) -> Result<()> {
        loop {
            let (mut stream, _) = match listener.accept() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                result => result?,
            };
            stream.set_nodelay(true)?;
            poll.registry().register(&mut stream, Token(self.clients.len()), Interest::READABLE)?;
            self.clients.push(Some(Client { stream, room: None, partial: Vec::new() }));
        }
    }

    fn handle_input(&mut self, index: usize, read_buffer: &mut [u8]) -> Result<()> {
        let client = self.clients[index].as_mut().context("the client has left")?;
        self.received.clear();
        self.received.extend(mem::take(&mut client.partial));
        socket::read_available(&client.stream, read_buffer, &mut self.received)?;

        let Some(room) = client.room else {
            if socket::headers_length(&self.received).is_none() {
                client.partial = self.received.clone();
                return Ok(());
            }
            let path = str::from_utf8(&self.received)?.split(' ').nth(1).context("no path")?;
            let room = path.trim_start_matches('/').parse()?;
            client.stream.write_all(UPGRADE_RESPONSE)?;
            client.room = Some(room);
            self.rooms.entry(room).or_default().push(index);
            return Ok(());
        };

        let mut used = 0;
        self.outgoing.clear();
        while let Some(frame) = frame::decode(&mut self.received[used..])? {
            used += frame.size;
            self.payload.clear();
            self.payload.extend(frame.payload);
            self.payload.extend(PADDING);
            frame::encode(&mut self.outgoing, frame.opcode, None, &self.payload);
        }
        client.partial = self.received[used..].to_vec();
        self.broadcast(room);
        Ok(())
    }

    /// Disconnects any client whose send buffer is full, which the driver never causes.
    fn broadcast(&mut self, room: u32) {
        for &index in &self.rooms[&room] {
            self.clients[index].take_if(|client| client.stream.write_all(&self.outgoing).is_err());
        }
    }
}
