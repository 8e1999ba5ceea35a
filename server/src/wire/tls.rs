//! The encryption of a `wss` connection, after its handshake.
//!
//! The connection's task decrypts, while whichever task sends a frame encrypts it. So the two halves of the
//! socket stay apart, as on a plain connection, and share only this state.

use std::io::{self, IoSlice, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use parking_lot::Mutex;
use rustls::ServerConnection;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;

/// The most bytes that one TLS record takes. Nothing in a record can be read until all of it has come.
pub(crate) const MAX_RECORD_BYTES: usize = 18 * 1024 + 5;

pub(crate) struct Tls(Mutex<ServerConnection>);

impl Tls {
    pub(crate) fn new(mut connection: ServerConnection) -> Box<Self> {
        // The outbox limits what is waiting to be sent.
        connection.set_buffer_limit(None);
        Box::new(Self(Mutex::new(connection)))
    }

    /// Returns the records that carry `plain`. They must be sent whole, and before any later ones.
    pub(super) fn encrypt(&self, plain: &[IoSlice<'_>]) -> io::Result<Bytes> {
        let mut connection = self.0.lock();
        // With no limit on its buffer, rustls takes everything.
        let _ = connection.writer().write_vectored(plain)?;
        take_records(&mut connection)
    }

    /// Returns the record that tells the client that nothing more will come.
    pub(super) fn close(&self) -> io::Result<Bytes> {
        let mut connection = self.0.lock();
        connection.send_close_notify();
        take_records(&mut connection)
    }

    /// Reads decrypted bytes, or else reads more records from `socket` and returns `Some` with their size.
    pub(crate) fn poll_read(
        &self,
        socket: &mut OwnedReadHalf,
        context: &mut Context<'_>,
        plain: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<Option<usize>>> {
        let mut connection = self.0.lock();
        match connection.reader().read(plain.initialize_unfilled()) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            read => return Poll::Ready(read.map(|count| plain.advance(count)).map(|()| None)),
        }
        let count = ready!(match connection.read_tls(&mut Reader { socket, context }) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Poll::Pending,
            read => Poll::Ready(read),
        })?;
        connection.process_new_packets().map_err(io::Error::other)?;
        Poll::Ready(Ok(Some(count)))
    }
}

fn take_records(connection: &mut ServerConnection) -> io::Result<Bytes> {
    let mut records = Vec::new();
    while connection.wants_write() {
        connection.write_tls(&mut records)?;
    }
    Ok(records.into())
}

/// A socket as rustls reads it. `WouldBlock` means that the task will be woken.
struct Reader<'a, 'b> {
    socket: &'a mut OwnedReadHalf,
    context: &'a mut Context<'b>,
}

impl Read for Reader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        match Pin::new(&mut *self.socket).poll_read(self.context, &mut buffer) {
            Poll::Ready(read) => read.map(|()| buffer.filled().len()),
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}
