//! The stream that tungstenite uses. It counts and decrypts what is read, and sends writes to the connection's outbox.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;

use crate::wire::outbox::Outbox;
use crate::wire::tls::MAX_RECORD_BYTES;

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
        let record = if outbox.tls.is_some() { 2 * MAX_RECORD_BYTES } else { 0 };
        let max_count = max_message.saturating_mul(MAX_EXPANSION).saturating_add(record);
        Self { reader, outbox, count: 0, max_count }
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
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { reader, outbox, count, max_count } = self.get_mut();
        while count <= max_count {
            let Some(tls) = &outbox.tls else {
                let before = buffer.filled().len();
                ready!(Pin::new(reader).poll_read(context, buffer))?;
                *count += buffer.filled().len() - before;
                return Poll::Ready(Ok(()));
            };
            // Count what the socket gave, because a record's padding takes time to decrypt too.
            match ready!(tls.poll_read(reader, context, buffer))? {
                Some(encrypted) => *count += encrypted,
                None => return Poll::Ready(Ok(())),
            }
        }
        Poll::Ready(Err(io::ErrorKind::FileTooLarge.into()))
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
