//! A server's first lines: where its store is, how to moderate it, and the address that others can open.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::path::absolute;

use if_addrs::Interface;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use tracing::info;

use crate::settings::config::{Config, Store};
use crate::settings::keys::api_key_file;

/// Logs the first lines of a server that listens on `address`. Returns the URL that other machines can open.
pub(super) fn log(config: &Config, address: SocketAddr) -> Option<String> {
    let url = |ip: IpAddr| match (&config.https.domain, address.port()) {
        (Some(domain), 443) => format!("https://{domain}"),
        (Some(domain), port) => format!("https://{domain}:{port}"),
        (None, port) => format!("http://{}", SocketAddr::new(ip, port)),
    };
    let ip = address.ip().to_canonical();

    match &config.store {
        Store::Sqlite(path) => {
            info!("games are kept in {}", absolute(path).as_ref().unwrap_or(path).display());
        }
        Store::Memory => info!("games are kept in memory, and lost when the server stops"),
        Store::Nats(_) => info!("games are kept on the NATS servers"),
    }

    let admin = url(if ip.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { ip }) + "/?admin";
    match &config.store {
        _ if config.api_key.is_given() => info!("to moderate, open {admin} and paste your API key"),
        Store::Sqlite(path) => {
            let file = api_key_file(path).ok()?;
            info!("to moderate, open {admin} and paste the key in {}", file.display());
        }
        _ => info!("to moderate at {admin}, start the server with --api-key-file"),
    }

    if ip.is_loopback() {
        let port = address.port();
        info!("only this machine can connect; to let others in: --listen 0.0.0.0:{port}");
        return None;
    }
    let ips = match ip.is_unspecified() && config.https.domain.is_none() {
        true => network_addresses(),
        false => vec![ip],
    };
    let urls = Vec::from_iter(ips.into_iter().map(url));
    match urls.split_first() {
        None => info!("this machine is on no network; join one and restart, to see its address"),
        Some((first, [])) => info!("others can open {first}"),
        Some((first, rest)) => info!("others can open {first} (or try {})", rest.join(", ")),
    }
    urls.into_iter().next()
}

/// Draws `url` as a QR code on standard error.
pub(super) fn show_qr_code(url: &str) {
    let Ok(code) = QrCode::new(url) else { return };
    let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    // The characters are the code's light parts, so ask for white on black, whatever the terminal's colours.
    let (colours, reset) =
        if io::stderr().is_terminal() { ("\x1b[97;40m", "\x1b[0m") } else { ("", "") };
    let lines =
        String::from_iter(picture.lines().map(|line| [colours, line, reset, "\n"].concat()));
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// This machine's IPv4 addresses on its networks, with the one that a phone most likely reaches first.
fn network_addresses() -> Vec<IpAddr> {
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|it| it.is_oper_up() && it.ip().is_ipv4() && !it.is_loopback());
    let outward = outward_address().ok();
    // A point-to-point link is a VPN. Without a gateway, prefer 192.168/16 to the ranges that containers use.
    interfaces.sort_by_key(|it| {
        let is_at_home = matches!(it.ip(), IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]));
        (it.is_p2p(), Some(it.ip()) != outward, !is_at_home)
    });
    interfaces.iter().map(Interface::ip).collect()
}

/// The address from which this machine would reach the internet. Finding it sends nothing.
fn outward_address() -> io::Result<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    // An address that is reserved for examples, so that only the default route leads to it.
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9))?;
    Ok(socket.local_addr()?.ip())
}
