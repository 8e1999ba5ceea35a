//! A server's first lines: where its store is, how to moderate it, and the address that others can open.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use if_addrs::Interface;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use tracing::info;

use crate::settings::config::{Config, Store};
use crate::settings::keys::api_key_file;

/// Logs the first lines of a server that listens on `address`. Returns the URL that other machines can open.
pub(super) fn log(config: &Config, address: SocketAddr) -> Option<String> {
    let url = |ip: IpAddr| match &config.https.domain {
        // The authority checks port 443, so that leads here whatever port the server has.
        Some(domain) => format!("https://{domain}"),
        None => format!("http://{}", SocketAddr::new(ip, address.port())),
    };
    let ip = address.ip().to_canonical();

    match &config.store {
        // It has logged its path already, and whether it is new.
        Store::Sqlite(_) => {}
        Store::Memory => info!("the store is in memory, so games are lost when the server stops"),
        Store::Nats(_) => info!("the store is on the NATS servers"),
    }

    let admin = url(if ip.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { ip }) + "/?admin";
    match &config.store {
        _ if config.api_key.is_given() => info!("to moderate, open {admin} and paste your API key"),
        Store::Sqlite(path) => {
            let file = api_key_file(path).unwrap_or_default();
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
    interfaces.sort_by_key(|it| rank(it.ip(), it.is_p2p(), outward));
    interfaces.iter().map(Interface::ip).collect()
}

/// Ranks a VPN last. Otherwise the way to the internet comes first, and then 192.168/16, which containers use least.
fn rank(ip: IpAddr, is_vpn: bool, outward: Option<IpAddr>) -> impl Ord + use<> {
    let is_of_a_router = matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]));
    (is_vpn, Some(ip) != outward, !is_of_a_router)
}

/// The address from which this machine would reach the internet. Finding it sends nothing.
fn outward_address() -> io::Result<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    // An address that is reserved for examples, so that only the default route leads to it.
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9))?;
    Ok(socket.local_addr()?.ip())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn others_are_given_an_address_only_beyond_loopback() {
        let domain = &["--domain=games.example.org"][..];
        for (flags, address, url) in [
            (&[][..], "127.0.0.1:8080", None),
            (&[], "[::1]:8080", None),
            (&[], "192.0.2.7:8080", Some("http://192.0.2.7:8080")),
            (&[], "[2001:db8::7]:8080", Some("http://[2001:db8::7]:8080")),
            (domain, "[::]:443", Some("https://games.example.org")),
            (domain, "0.0.0.0:8443", Some("https://games.example.org")),
        ] {
            let config = Config::parse_from(["inarow", "--store=memory"].iter().chain(flags));
            assert_eq!(log(&config, address.parse().unwrap()).as_deref(), url);
        }
    }

    #[test]
    fn the_wifi_comes_before_containers_and_a_vpn() {
        let first = |outward: &str| {
            let all = [
                ("10.8.0.2", true),
                ("172.17.0.1", false),
                ("10.0.0.5", false),
                ("192.168.1.5", false),
            ];
            all.into_iter()
                .min_by_key(|&(ip, is_vpn)| rank(ip.parse().unwrap(), is_vpn, outward.parse().ok()))
                .unwrap()
                .0
        };
        assert_eq!(
            ["10.0.0.5", "10.8.0.2", "none"].map(first),
            ["10.0.0.5", "192.168.1.5", "192.168.1.5"]
        );
    }
}
