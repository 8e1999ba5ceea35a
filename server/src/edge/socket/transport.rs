//! The stream that tungstenite uses. It counts the bytes read, and sends writes to the connection's outbox.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;

use crate::wire::outbox::Outbox;

/// The most bytes read from the socket per byte of the largest allowed message. A message split into one-byte
/// fragments needs 7 bytes per byte, and the other 3 allow for reading ahead.
const MAX_EXPANSION: usize = 10;

pub(super) struct Transport {
    reader: OwnedReadHalf,
    outbox: Arc<Outbox>,
    /// Bytes read since the last whole message.
    count: usize,
    /// The limit on `count`. Without a limit, a client could send empty fragments for ever.
    max_count: usize,
}

impl Transport {
    pub(super) fn new(reader: OwnedReadHalf, outbox: Arc<Outbox>, max_message: usize) -> Self {
        Self { reader, outbox, count: 0, max_count: max_message.saturating_mul(MAX_EXPANSION) }
    }

    /// The bytes read since the last call. Call this after every message.
    pub(super) fn take_count(&mut self) -> usize {
        std::mem::take(&mut self.count)
    }

    /// Reads and discards some bytes. Returns how many, or `None` at the end of the stream.
    pub(super) async fn discard(&mut self) -> Option<usize> {
        self.reader.read(&mut [0; 2048]).await.ok().filter(|count| *count > 0)
    }
}

impl AsyncRead for Transport {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.count > self.max_count {
            return Poll::Ready(Err(io::ErrorKind::FileTooLarge.into()));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.reader).poll_read(context, buffer))?;
        self.count += buffer.filled().len() - before;
        Poll::Ready(Ok(()))
    }
}

/// tungstenite writes only pongs to this stream, so every write is treated as a pong.
impl AsyncWrite for Transport {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        frame: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.outbox.send_pong(Bytes::copy_from_slice(frame));
        Poll::Ready(Ok(frame.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
