//! Connects to NATS, and refuses servers that would not keep our promises.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use async_nats::{
    ConnectErrorKind, ConnectOptions, ReconnectToServer, Server, ServerAddr, ServerInfo,
};
use futures::future::{join_all, ready};
use percent_encoding::percent_decode_str;
use tokio::time::{Instant, sleep};

use super::api::{Api, TIMEOUT};
use crate::settings::config::{NatsOptions, NatsServers};

/// Fixes to conditional appends go up to this version. On 2.9.10 two racing ones can both succeed.
const OLDEST_SOUND: [u32; 3] = [2, 12, 5];
const QUICK_TO_RESUME: [u32; 2] = [2, 15];
/// The largest entry is a full batch, and then a start position with 64 clocks in each event.
const LEAST_PAYLOAD: usize = 512 * 1024;
/// How long start-up waits for a first server, which may be starting too.
const START_PATIENCE: Duration = Duration::from_secs(10);
const RECONNECT_PAUSE: Duration = Duration::from_millis(100);
/// Messages that wait for one subscriber. A room whose feed overflows catches up by reading.
const SUBSCRIPTION_CAPACITY: usize = 2048;

pub(crate) async fn connect(servers: &NatsServers, flags: &NatsOptions) -> anyhow::Result<Api> {
    let given: Vec<_> = servers.0.split(',').map(parse).collect::<Option<_>>().context(
        "an address is not like nats://HOST:PORT; in a password or a token, \
         percent-encode punctuation",
    )?;
    let login = given.iter().find(|address| address.has_user_pass());
    // Only these reach the client and our messages, so neither can show a password.
    let bare = given.iter().map(without_login).collect::<anyhow::Result<Vec<_>>>()?;
    let names = bare.iter().map(ServerAddr::as_url_str).collect::<Vec<_>>().join(", ");

    // One `tls://` speaks for all, also when a server is tried by itself below.
    let needs_tls = given.iter().any(ServerAddr::tls_required)
        || flags.nats_ca.is_some()
        || flags.nats_cert.is_some();
    let options = || options(login, needs_tls, flags);

    let deadline = Instant::now() + START_PATIENCE;
    let client = loop {
        let error = match options().await?.connect(&bare).await {
            Ok(client) => break client,
            Err(error) => error,
        };
        let may_pass = matches!(
            error.kind(),
            ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns
        );
        ensure!(may_pass && Instant::now() < deadline, "cannot connect to {names}: {error}");
        sleep(RECONNECT_PAUSE).await;
    };

    check_server(&client.server_info())?;
    // Any of them may come to lead a stream, so each that is listed and up is checked.
    let checks = bare.iter().map(async |address| {
        let Ok(one) = options().await?.connect(address).await else { return Ok(()) };
        check_server(&one.server_info()).with_context(|| address.as_url_str().to_owned())
    });
    join_all(checks).await.into_iter().collect::<anyhow::Result<()>>()?;
    if version(&client.server_info()).lt(QUICK_TO_RESUME) {
        tracing::warn!(
            "nats-server before 2.15 can read half a stream to resume one room; upgrade it"
        );
    }
    Api::new(client).await
}

/// Stray punctuation in a password makes part of it look like a host, a path or a second address,
/// which messages would show. So nothing may be left over, and the parser's own error is dropped.
fn parse(text: &str) -> Option<ServerAddr> {
    let (_, authority) = text.trim().trim_end_matches('/').split_once("://")?;
    text.trim().parse().ok().filter(|_| !authority.contains(['/', '?', '#']))
}

fn without_login(address: &ServerAddr) -> anyhow::Result<ServerAddr> {
    let mut url = address.clone().into_inner();
    let cleared = url.set_username("").and(url.set_password(None));
    ensure!(cleared.is_ok(), "an address has no host");
    Ok(ServerAddr::from_url(url)?)
}

async fn options(
    login: Option<&ServerAddr>,
    needs_tls: bool,
    flags: &NatsOptions,
) -> anyhow::Result<ConnectOptions> {
    // Each node starts somewhere else, so that they do not all move to one server.
    let turn = AtomicUsize::new(rand::random::<u16>().into());
    let mut options = ConnectOptions::new()
        .name("inarow")
        .require_tls(needs_tls)
        // Three intervals without a pong end a connection; the default interval is a minute.
        .ping_interval(Duration::from_secs(1))
        .connection_timeout(2 * TIMEOUT)
        .subscription_capacity(SUBSCRIPTION_CAPACITY)
        .reconnect_to_server_callback(move |servers, _| ready(next_in_turn(&servers, &turn)))
        .reconnect_delay_callback(|attempts| RECONNECT_PAUSE * u32::from(attempts > 1));
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    options = match login.map(|address| (address.username(), address.password())) {
        Some((Some(user), Some(pass))) => options.user_and_password(decode(user), decode(pass)),
        Some((Some(token), None)) => options.token(decode(token)),
        _ => options,
    };
    if let Some(path) = &flags.nats_creds {
        let with_file = options.credentials_file(path).await;
        options = with_file.with_context(|| format!("cannot use {}", path.display()))?;
    }
    if let Some(path) = &flags.nats_ca {
        options = options.add_root_certificates(path.clone());
    }
    if let (Some(certificate), Some(key)) = (&flags.nats_cert, &flags.nats_key) {
        options = options.add_client_certificate(certificate.clone(), key.clone());
    }
    Ok(options)
}

/// The server to reconnect to. Left to itself the client prefers those that never refused it, and
/// so would keep returning to one that is cut off from its cluster.
///
/// Servers advertise addresses that a node may not reach, and each try at one can take seconds. So if
/// several were given, the others are tried only once all of those have failed.
fn next_in_turn(servers: &[Server], turn: &AtomicUsize) -> Option<ReconnectToServer> {
    servers.iter().any(|server| server.did_connect).then(|| {
        let given = Vec::from_iter(servers.iter().filter(|server| !server.is_discovered));
        let will_do = given.len() > 1 && given.iter().any(|server| server.failed_attempts == 0);
        let servers = if will_do { given } else { Vec::from_iter(servers) };
        let next = servers[turn.fetch_add(1, Ordering::Relaxed) % servers.len()];
        ReconnectToServer { addr: next.addr.clone(), delay: None }
    })
}

fn version(info: &ServerInfo) -> impl Iterator<Item = u32> {
    info.version.split(['.', '-', '+']).map_while(|part| part.parse().ok())
}

pub(super) fn check_server(info: &ServerInfo) -> anyhow::Result<()> {
    let [major, minor, patch] = OLDEST_SOUND;
    ensure!(
        version(info).ge(OLDEST_SOUND),
        "nats-server {} is too old: before {major}.{minor}.{patch}, it may accept two different \
         moves for one place in a game",
        info.version
    );
    ensure!(info.jetstream, "this nats-server does not have JetStream enabled; start it with -js");
    ensure!(
        info.max_payload >= LEAST_PAYLOAD,
        "this nats-server's max_payload is {} bytes, and an entry can take {LEAST_PAYLOAD}",
        info.max_payload
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advertised_addresses_are_the_last_resort() {
        let server = |port: u16, failed_attempts| {
            let addr = format!("nats://127.0.0.1:{port}").parse().unwrap();
            Server {
                addr,
                failed_attempts,
                did_connect: true,
                is_discovered: port == 3,
                last_error: None,
            }
        };
        let tried = |servers: &[Server]| {
            let turn = AtomicUsize::new(0);
            [(); 3].map(|()| next_in_turn(servers, &turn).unwrap().addr.port())
        };
        assert_eq!(tried(&[server(1, 1), server(2, 0), server(3, 0)]), [1, 2, 1]);
        assert_eq!(tried(&[server(1, 1), server(2, 1), server(3, 0)]), [1, 2, 3]);
        assert_eq!(tried(&[server(1, 0), server(3, 0)]), [1, 3, 1]);
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        let is_sound = |version: &str| {
            let version = version.to_owned();
            check_server(&ServerInfo {
                version,
                jetstream: true,
                max_payload: LEAST_PAYLOAD,
                ..ServerInfo::default()
            })
            .is_ok()
        };
        assert_eq!(["2.9.10", "2.12.4", "1.99.9", ""].map(is_sound), [false; 4]);
        assert_eq!(["2.12.5", "2.12.10", "2.15.1-beta", "3.0.0"].map(is_sound), [true; 4]);
    }
}
