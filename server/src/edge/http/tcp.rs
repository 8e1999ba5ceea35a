//! The kernel's settings for a client's socket.

use std::io;
use std::time::Duration;

use tokio::net::TcpStream;

/// A client that takes none of its answer for `patience` is dropped, so that it holds no permit.
pub(super) fn tune_for_http(stream: &TcpStream, patience: Duration) -> io::Result<()> {
    // Otherwise the kernel holds megabytes for a slow reader, unbounded by us and ahead of pongs.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(stream).set_tcp_notsent_lowat(128 * 1024)?;
    set_patience(stream, Some(patience))?;
    stream.set_nodelay(true)
}

/// From here on the gate's pings decide who is gone.
pub(super) fn tune_for_websocket(stream: &TcpStream) -> io::Result<()> {
    set_patience(stream, None)
}

#[cfg(target_os = "linux")]
fn set_patience(stream: &TcpStream, patience: Option<Duration>) -> io::Result<()> {
    const LONGEST: Duration = Duration::from_millis(i32::MAX as u64);
    socket2::SockRef::from(stream).set_tcp_user_timeout(patience.map(|time| time.min(LONGEST)))
}

#[cfg(not(target_os = "linux"))]
fn set_patience(_: &TcpStream, _: Option<Duration>) -> io::Result<()> {
    Ok(())
}
