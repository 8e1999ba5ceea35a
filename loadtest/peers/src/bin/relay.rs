//! The `floor` benchmark: a relay with no JSON, rules or storage, which measures the kernel's cost.
//!
//! A client opens a WebSocket to `/N` to join room N. The relay pads each frame to the size of inarow's event,
//! and sends it to everyone in the room. A frame costs one read, plus one write for each recipient.
//!
//! After the handshake the relay uses no WebSocket library, whose CPU time would distort the
//! comparison. The relay assumes that each frame arrives whole, as short frames do over loopback.

use std::collections::HashMap;
use std::io::{ErrorKind, Read, Write};
use std::net;

use anyhow::{Result, anyhow, bail};
use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};
use tokio_tungstenite::tungstenite::accept_hdr;
use tokio_tungstenite::tungstenite::handshake::server::Request;

const LISTENER_POLL_TOKEN: Token = Token(usize::MAX);
/// Spaces that make a relayed `move` as long as inarow's `moved` event with a three-digit `seq`.
const PADDING: [u8; 77] = [b' '; 77];
/// The WebSocket mask flag, which a client sets in a frame's length byte.
const MASKED: u8 = 0x80;
/// The longest payload whose length still fits in the length byte after padding.
const MAX_PAYLOAD: usize = 125 - PADDING.len();

struct Client {
    stream: TcpStream,
    room: u32,
}

fn main() -> Result<()> {
    let mut poll = Poll::new()?;
    let mut listener = TcpListener::bind(([127, 0, 0, 1], 0).into())?;
    poll.registry().register(&mut listener, LISTENER_POLL_TOKEN, Interest::READABLE)?;
    println!("listening on http://{}", listener.local_addr()?);

    // Each client's mio `Token` is that client's index in this list.
    let mut clients: Vec<Client> = Vec::new();
    let mut rooms: HashMap<u32, Vec<Token>> = HashMap::new();
    let mut events = Events::with_capacity(1024);
    let mut received = [0; 1024];
    let mut outgoing = Vec::new();
    loop {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result?,
        }
        for event in &events {
            if event.token() == LISTENER_POLL_TOKEN {
                while let Some(mut client) = accept(&listener)? {
                    let token = Token(clients.len());
                    poll.registry().register(&mut client.stream, token, Interest::READABLE)?;
                    rooms.entry(client.room).or_default().push(token);
                    clients.push(client);
                }
                continue;
            }
            // I/O errors are ignored below, because they happen only after the load driver has exited.
            let sender = &mut clients[event.token().0];
            let Ok(count @ 1..) = sender.stream.read(&mut received) else { continue };
            outgoing.clear();
            pad_frames(&received[..count], &mut outgoing)?;
            for &Token(index) in &rooms[&sender.room] {
                let _ = clients[index].stream.write_all(&outgoing);
            }
        }
    }
}

/// Accepts a pending connection, if there is one, and blocks until its WebSocket handshake is done.
fn accept(listener: &TcpListener) -> Result<Option<Client>> {
    let stream: net::TcpStream = match listener.accept() {
        Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
        result => result?.0.into(),
    };
    stream.set_nodelay(true)?;
    stream.set_nonblocking(false)?;
    let mut path = String::new();
    accept_hdr(&stream, |request: &Request, response| {
        path = request.uri().path().to_owned();
        Ok(response)
    })
    .map_err(|error| anyhow!("a handshake failed: {error}"))?;
    stream.set_nonblocking(true)?;
    let room = path.trim_start_matches('/').parse()?;
    Ok(Some(Client { stream: TcpStream::from_std(stream), room }))
}

/// Unmasks and pads each of a client's frames, and appends the results to `outgoing`.
fn pad_frames(mut frames: &[u8], outgoing: &mut Vec<u8>) -> Result<()> {
    while !frames.is_empty() {
        let Some(([opcode, length, mask @ ..], rest)) = frames.split_first_chunk::<6>() else {
            bail!("a frame's header is incomplete");
        };
        let length = usize::from(length & !MASKED);
        if length > rest.len().min(MAX_PAYLOAD) {
            bail!("a frame is incomplete or too long");
        }
        outgoing.extend([*opcode, (length + PADDING.len()) as u8]);
        outgoing.extend((0..length).map(|index| rest[index] ^ mask[index % 4]));
        outgoing.extend(PADDING);
        frames = &rest[length..];
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The masked "Hello" from RFC 6455, section 5.7.
    const HELLO: [u8; 11] = [0x81, 0x85, 0x37, 0xfa, 0x21, 0x3d, 0x7f, 0x9f, 0x4d, 0x51, 0x58];

    #[test]
    fn each_frame_is_unmasked_and_padded() {
        let mut outgoing = Vec::new();
        pad_frames(&HELLO.repeat(2), &mut outgoing).unwrap();
        assert_eq!(outgoing, [&[0x81, 82][..], b"Hello", &PADDING].concat().repeat(2));
    }

    #[test]
    fn an_incomplete_or_long_frame_is_an_error() {
        for cut in 1..HELLO.len() {
            assert!(pad_frames(&HELLO[..cut], &mut Vec::new()).is_err());
        }
        let long = [&[0x81, MASKED | 49][..], &[0; 4 + 49]].concat();
        assert!(pad_frames(&long, &mut Vec::new()).is_err());
    }
}
