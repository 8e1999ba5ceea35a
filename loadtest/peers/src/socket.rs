//! Reading an edge-triggered socket with the fewest system calls.

use std::io::{self, ErrorKind, Read};

/// The size of the read buffer that all sockets share.
pub const READ_BUFFER_SIZE: usize = 64 * 1024;

/// Appends all available bytes to `received`. A closed connection is an error.
///
/// On Linux a short read means that the socket is empty, which saves the read that would block.
pub fn read_available(
    mut socket: impl Read,
    buffer: &mut [u8],
    received: &mut Vec<u8>,
) -> io::Result<()> {
    loop {
        match socket.read(buffer) {
            Ok(0) => return Err(io::Error::other("the connection was closed")),
            Ok(count) => {
                received.extend(&buffer[..count]);
                if count < buffer.len() {
                    return Ok(());
                }
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}

/// Returns the length of the HTTP headers that start `bytes`, or `None` if they are incomplete.
pub fn headers_length(bytes: &[u8]) -> Option<usize> {
    const END: &[u8] = b"\r\n\r\n";
    bytes.windows(END.len()).position(|window| window == END).map(|at| at + END.len())
}
