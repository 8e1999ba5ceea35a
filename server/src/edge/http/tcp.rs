//! Sets the TCP options of a client's socket.

use std::io;
use std::time::Duration;

use tokio::net::TcpStream;

/// Sets TCP options for HTTP. A client that reads nothing for `timeout` is dropped, freeing its connection.
pub(super) fn tune_for_http(stream: &TcpStream, timeout: Duration) -> io::Result<()> {
    // Limit unsent data, or the kernel would buffer megabytes for a slow reader, delaying pongs and bypassing
    // the server's own limits.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(stream).set_tcp_notsent_lowat(128 * 1024)?;
    set_user_timeout(stream, Some(timeout))?;
    stream.set_nodelay(true)
}

/// Removes the TCP user timeout, because the server uses pings to detect a dead WebSocket client.
pub(super) fn tune_for_websocket(stream: &TcpStream) -> io::Result<()> {
    set_user_timeout(stream, None)
}

#[cfg(target_os = "linux")]
fn set_user_timeout(stream: &TcpStream, timeout: Option<Duration>) -> io::Result<()> {
    const MAX_TIMEOUT: Duration = Duration::from_millis(i32::MAX as u64);
    socket2::SockRef::from(stream).set_tcp_user_timeout(timeout.map(|time| time.min(MAX_TIMEOUT)))
}

#[cfg(not(target_os = "linux"))]
fn set_user_timeout(_: &TcpStream, _: Option<Duration>) -> io::Result<()> {
    Ok(())
}
