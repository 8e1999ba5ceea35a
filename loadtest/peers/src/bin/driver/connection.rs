//! A client's WebSocket. Reads block while the client joins its room, but not afterwards.

use std::io::{self, Write};
use std::mem;
use std::net::{SocketAddr, TcpStream};
use std::os::fd::AsRawFd;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use inarow_peers::{frame, socket};
use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};

const MASK: [u8; 4] = [0x5a, 0x3c, 0x96, 0xe1];
const JOIN_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
    outgoing: Vec<u8>,
}

impl Connection {
    pub(crate) fn open(server: SocketAddr, path: &str) -> Result<Self> {
        let request = format!(
            "GET {path} HTTP/1.1\r\nHost: {server}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        );
        let mut stream = TcpStream::connect(server)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(JOIN_TIMEOUT))?;
        stream.write_all(request.as_bytes())?;
        let mut connection = Self { stream, received: Vec::new(), outgoing: Vec::new() };
        let length = loop {
            match socket::headers_length(&connection.received) {
                Some(length) => break length,
                None => connection.wait_for_bytes()?,
            }
        };
        let headers = String::from_utf8(connection.received.drain(..length).collect())?;
        ensure!(headers.starts_with("HTTP/1.1 101"), "the upgrade was refused: {headers}");
        Ok(connection)
    }

    pub(crate) fn send(&mut self, opcode: u8, payload: &[u8]) -> Result<()> {
        self.outgoing.clear();
        frame::encode(&mut self.outgoing, opcode, Some(MASK), payload);
        Ok(self.stream.write_all(&self.outgoing)?)
    }

    pub(crate) fn send_text(&mut self, text: &str) -> Result<()> {
        self.send(frame::TEXT, text.as_bytes())
    }

    /// Blocks until there is a message.
    pub(crate) fn wait_for_message(&mut self) -> Result<Vec<u8>> {
        let mut message = Vec::new();
        while !self.next_message(&mut message)? {
            self.wait_for_bytes()?;
        }
        Ok(message)
    }

    fn wait_for_bytes(&mut self) -> Result<()> {
        let before = self.received.len();
        self.read_available(&mut [0; 8192])?;
        ensure!(self.received.len() > before, "no answer in {JOIN_TIMEOUT:?}");
        Ok(())
    }

    /// Makes the socket non-blocking, and registers it for read events.
    pub(crate) fn register(&self, registry: &Registry, token: Token) -> io::Result<()> {
        self.stream.set_nonblocking(true)?;
        registry.register(&mut SourceFd(&self.stream.as_raw_fd()), token, Interest::READABLE)
    }

    pub(crate) fn read_available(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        socket::read_available(&self.stream, buffer, &mut self.received)
    }

    /// Puts the next buffered message in `message`, or returns false if none. Answers pings.
    pub(crate) fn next_message(&mut self, message: &mut Vec<u8>) -> Result<bool> {
        while let Some(frame::Frame { opcode, payload, size }) = frame::decode(&mut self.received)?
        {
            payload.clone_into(message);
            self.received.drain(..size);
            match opcode {
                frame::PING => self.send(frame::PONG, &mem::take(message))?,
                frame::CLOSE => bail!("closed by the server: {}", message.escape_ascii()),
                _ => return Ok(true),
            }
        }
        Ok(false)
    }
}
