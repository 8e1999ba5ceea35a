//! Opens the ports that `--listen` and `--domain` ask for.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4};

use anyhow::Context;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};

use crate::settings::config::Config;

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 8080));
/// How many connections may wait to be accepted. It is large because all clients reconnect after a restart.
const BACKLOG: u32 = 4096;

pub(crate) struct Ports {
    pub(super) main: TcpListener,
    /// Port 80, where browsers look for a site that was named without `https://`.
    pub(super) plain: Option<TcpListener>,
}

impl Ports {
    pub(crate) fn open(config: &Config) -> anyhow::Result<Self> {
        if config.https.domain.is_some() && config.listen.is_none() {
            let main = listen_everywhere(443, "to go behind it, leave out --domain")?;
            let plain = listen_everywhere(80, "to do without it, add --listen [::]:443")?;
            return Ok(Self { main, plain: Some(plain) });
        }
        let address = config.listen.unwrap_or(DEFAULT_ADDRESS);
        let main = listen(address)
            .with_context(|| format!("cannot listen on {address} (see --listen)"))?;
        Ok(Self { main, plain: None })
    }
}

/// Listens on every IPv4 address, and on every IPv6 address if the machine has IPv6.
fn listen_everywhere(port: u16, advice_if_taken: &str) -> anyhow::Result<TcpListener> {
    let has_ipv6 = TcpSocket::new_v6().is_ok();
    let any = if has_ipv6 { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() };
    listen(SocketAddr::new(any, port)).map_err(|error| {
        let advice = match error.kind() {
            io::ErrorKind::PermissionDenied => {
                "it needs root, or `sudo setcap cap_net_bind_service=+ep` on this program".into()
            }
            io::ErrorKind::AddrInUse => format!("another server has it; {advice_if_taken}"),
            _ => "see --listen".into(),
        };
        anyhow::Error::new(error).context(format!("cannot listen on port {port} ({advice})"))
    })
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if address.is_ipv6() {
        // `[::]` takes IPv4 too, whatever the system's default. A system that cannot do that refuses.
        let _ = SockRef::from(&socket).set_only_v6(false);
    }
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
