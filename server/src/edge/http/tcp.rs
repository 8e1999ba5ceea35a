//! The kernel's settings for a client's socket.

use std::io;
use std::time::Duration;

use tokio::net::TcpStream;

/// A client that reads none of its answer for `timeout` is dropped, which frees its connection slot.
pub(super) fn tune_for_http(stream: &TcpStream, timeout: Duration) -> io::Result<()> {
    // Without this, the kernel buffers megabytes for a slow reader, which evade our limits and delay pongs.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(stream).set_tcp_notsent_lowat(128 * 1024)?;
    set_user_timeout(stream, Some(timeout))?;
    stream.set_nodelay(true)
}

/// Removes the timeout, since a WebSocket has pings to find out whether its client is gone.
pub(super) fn tune_for_websocket(stream: &TcpStream) -> io::Result<()> {
    set_user_timeout(stream, None)
}

#[cfg(target_os = "linux")]
fn set_user_timeout(stream: &TcpStream, timeout: Option<Duration>) -> io::Result<()> {
    const LONGEST: Duration = Duration::from_millis(i32::MAX as u64);
    socket2::SockRef::from(stream).set_tcp_user_timeout(timeout.map(|time| time.min(LONGEST)))
}

#[cfg(not(target_os = "linux"))]
fn set_user_timeout(_: &TcpStream, _: Option<Duration>) -> io::Result<()> {
    Ok(())
}
