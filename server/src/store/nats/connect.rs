//! Connects to NATS, and refuses servers that are too old or misconfigured to store games safely.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use async_nats::ConnectErrorKind::{Dns, Io, TimedOut};
use async_nats::{ConnectError, ConnectOptions, ReconnectToServer, Server, ServerAddr, ServerInfo};
use backon::Retryable;
use futures::future::{join_all, ready};
use percent_encoding::percent_decode_str;

use super::api::{Api, TIMEOUT, retry_delays};
use crate::settings::config::{NatsOptions, NatsServers};

/// The oldest nats-server version with all the fixes to conditional appends. On 2.9.10, for example, two
/// racing appends can both succeed.
const MIN_VERSION: [u32; 3] = [2, 12, 5];
/// The oldest nats-server version that can read a room's recent events without scanning much of the stream.
const RECOMMENDED_VERSION: [u32; 2] = [2, 15];
/// The smallest NATS `max_payload` that fits our largest entry: a full batch of events, followed by a game's
/// start with a preset position and 64 clocks.
const MIN_MAX_PAYLOAD: usize = 512 * 1024;
/// How long start-up keeps trying to connect, since the NATS servers may still be starting.
const START_TIMEOUT: Duration = Duration::from_secs(10);
const RECONNECT_PAUSE: Duration = Duration::from_millis(100);
/// How many messages can queue for one subscriber. A room reads any dropped messages from the stream.
const SUBSCRIPTION_CAPACITY: usize = 2048;

pub(crate) async fn connect(servers: &NatsServers, flags: &NatsOptions) -> anyhow::Result<Api> {
    let given: Vec<_> = servers.0.split(',').map(parse).collect::<Option<_>>().context(
        "an address is not like nats://HOST:PORT; in a password or a token, \
         percent-encode punctuation",
    )?;
    let login = given.iter().find(|address| address.has_user_pass());
    // Strip credentials from the addresses, so that no password can appear in logs or error messages.
    let bare = given.iter().map(strip_credentials).collect::<anyhow::Result<Vec<_>>>()?;
    let names = bare.iter().map(ServerAddr::as_url_str).collect::<Vec<_>>().join(", ");

    // One `tls://` address requires TLS for all of them, including in the per-server checks below.
    let needs_tls = given.iter().any(ServerAddr::tls_required)
        || flags.nats_ca.is_some()
        || flags.nats_cert.is_some();
    let options = build_connect_options(login, needs_tls, flags).await?;

    let may_retry = |error: &ConnectError| matches!(error.kind(), Io | TimedOut | Dns);
    let client = (|| options.clone().connect(&bare))
        .retry(retry_delays(RECONNECT_PAUSE, START_TIMEOUT))
        .when(may_retry)
        .await
        .map_err(|error| anyhow!("cannot connect to {names}: {error}"))?;

    check_server(&client.server_info())?;
    // Any server may become a stream's leader, so check the version and settings of each reachable one.
    let checks = bare.iter().map(async |address| {
        let Ok(one) = options.clone().connect(address).await else { return Ok(()) };
        check_server(&one.server_info()).with_context(|| address.as_url_str().to_owned())
    });
    join_all(checks).await.into_iter().collect::<anyhow::Result<()>>()?;
    if parse_server_version(&client.server_info()).lt(RECOMMENDED_VERSION) {
        tracing::warn!(
            "nats-server before 2.15 can read half a stream to resume one room; upgrade it"
        );
    }
    Api::new(client).await
}

/// Parses an address strictly, and discards the parser's error. Unescaped punctuation can make part of a
/// password look like a host or a path, so an error message could reveal the password.
fn parse(text: &str) -> Option<ServerAddr> {
    let (_, authority) = text.trim().trim_end_matches('/').split_once("://")?;
    text.trim().parse().ok().filter(|_| !authority.contains(['/', '?', '#']))
}

fn strip_credentials(address: &ServerAddr) -> anyhow::Result<ServerAddr> {
    let mut url = address.clone().into_inner();
    let cleared = url.set_username("").and(url.set_password(None));
    ensure!(cleared.is_ok(), "an address has no host");
    Ok(ServerAddr::from_url(url)?)
}

async fn build_connect_options(
    login: Option<&ServerAddr>,
    needs_tls: bool,
    flags: &NatsOptions,
) -> anyhow::Result<ConnectOptions> {
    // Start at a random server, so that the nodes do not all reconnect to the same one.
    let counter = AtomicUsize::new(rand::random::<u16>().into());
    let mut options = ConnectOptions::new()
        .name("inarow")
        .require_tls(needs_tls)
        // The client disconnects after three missed pongs, so the default of a minute is too slow.
        .ping_interval(Duration::from_secs(1))
        .connection_timeout(2 * TIMEOUT)
        .subscription_capacity(SUBSCRIPTION_CAPACITY)
        .reconnect_to_server_callback(move |servers, _| ready(next_server(&servers, &counter)))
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

/// Picks the NATS server to reconnect to, round robin. The client's default choice could stay on a server
/// that is cut off from its cluster.
///
/// If the operator listed several servers, they are all tried before any address that the servers advertise.
/// Advertised addresses may be unreachable, and each attempt can take seconds.
fn next_server(servers: &[Server], counter: &AtomicUsize) -> Option<ReconnectToServer> {
    servers.iter().any(|server| server.did_connect).then(|| {
        let given = Vec::from_iter(servers.iter().filter(|server| !server.is_discovered));
        let prefers_given =
            given.len() > 1 && given.iter().any(|server| server.failed_attempts == 0);
        let servers = if prefers_given { given } else { Vec::from_iter(servers) };
        let next = servers[counter.fetch_add(1, Ordering::Relaxed) % servers.len()];
        ReconnectToServer { addr: next.addr.clone(), delay: None }
    })
}

fn parse_server_version(info: &ServerInfo) -> impl Iterator<Item = u32> {
    info.version.split(['.', '-', '+']).map_while(|part| part.parse().ok())
}

pub(super) fn check_server(info: &ServerInfo) -> anyhow::Result<()> {
    let [major, minor, patch] = MIN_VERSION;
    ensure!(
        parse_server_version(info).ge(MIN_VERSION),
        "nats-server {} is too old: before {major}.{minor}.{patch}, it may accept two different \
         moves for one place in a game",
        info.version
    );
    ensure!(info.jetstream, "this nats-server does not have JetStream enabled; start it with -js");
    ensure!(
        info.max_payload >= MIN_MAX_PAYLOAD,
        "this nats-server's max_payload is {} bytes, and an entry can take {MIN_MAX_PAYLOAD}",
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
            let counter = AtomicUsize::new(0);
            [(); 3].map(|()| next_server(servers, &counter).unwrap().addr.port())
        };
        assert_eq!(tried(&[server(1, 1), server(2, 0), server(3, 0)]), [1, 2, 1]);
        assert_eq!(tried(&[server(1, 1), server(2, 1), server(3, 0)]), [1, 2, 3]);
        assert_eq!(tried(&[server(1, 0), server(3, 0)]), [1, 3, 1]);
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        let is_accepted = |version: &str| {
            let version = version.to_owned();
            check_server(&ServerInfo {
                version,
                jetstream: true,
                max_payload: MIN_MAX_PAYLOAD,
                ..ServerInfo::default()
            })
            .is_ok()
        };
        assert_eq!(["2.9.10", "2.12.4", "1.99.9", ""].map(is_accepted), [false; 4]);
        assert_eq!(["2.12.5", "2.12.10", "2.15.1-beta", "3.0.0"].map(is_accepted), [true; 4]);
    }
}
