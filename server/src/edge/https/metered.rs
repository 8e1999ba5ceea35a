//! Counts what a client sends over TLS against `--address-rate`, until the connection becomes a WebSocket.
//!
//! Counting requests is not enough, since padding and key updates take time to decrypt and are in no request.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, Join, ReadBuf, join};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::{Instant, Sleep, sleep};

use crate::edge::gate::Address;

/// What the CPU time of a handshake counts as: 16 frames.
const HANDSHAKE_COUNTED_BYTES: usize = 15 * 256;

pub(super) type MeteredStream = Join<MeteredReader, OwnedWriteHalf>;

pub(crate) struct MeteredReader {
    socket: OwnedReadHalf,
    address: Arc<Address>,
    pause: Option<Pin<Box<Sleep>>>,
}

/// Wraps a connection whose handshake is about to begin.
pub(super) fn wrap(stream: TcpStream, address: Arc<Address>) -> MeteredStream {
    let (socket, writer) = stream.into_split();
    let mut reader = MeteredReader { socket, address, pause: None };
    reader.count(HANDSHAKE_COUNTED_BYTES);
    join(reader, writer)
}

pub(super) fn unwrap(stream: MeteredStream) -> TcpStream {
    let (reader, writer) = stream.into_inner();
    reader.socket.reunite(writer).expect("the halves are of one stream")
}

impl MeteredReader {
    fn count(&mut self, bytes: usize) {
        let wait = self.address.count_input(bytes, Instant::now());
        self.pause = (!wait.is_zero()).then(|| Box::pin(sleep(wait)));
    }
}

impl AsyncRead for MeteredReader {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(context));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.socket).poll_read(context, buffer))?;
        self.count(buffer.filled().len() - before);
        Poll::Ready(Ok(()))
    }
}
