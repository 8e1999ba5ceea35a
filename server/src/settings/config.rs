//! The server's settings. Each can be set by a command-line flag or an `INAROW_*` environment variable.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, CommandFactory, FromArgMatches};
use ipnet::IpNet;

use crate::base::sqlite::with_suffix;
use crate::settings::https::HttpsOptions;
use crate::settings::jwt::{JwtOptions, JwtSettings};
use crate::settings::keys::{ApiKeyOptions, Secret};
use crate::settings::limits::{Limits, Switch, positive_duration};
use crate::settings::networks::network;
use crate::settings::webhook::{WebhookOptions, WebhookSettings};

const DEFAULT_STORE: &str = "inarow.db";

/// A server's settings, as `inarow serve` takes them.
#[derive(Clone, Debug, clap::Parser)]
#[command(about = None, mut_args = with_variable)]
pub(crate) struct Config {
    /// Where to accept connections; 0.0.0.0:8080 lets other machines in [default: 127.0.0.1:8080, or
    /// ports 443 and 80 with --domain]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_socket_address)]
    pub(crate) listen: Option<SocketAddr>,

    /// An SQLite file, which is created if missing; `memory`; or nats://HOST:PORT,… for a cluster
    #[arg(long, default_value = DEFAULT_STORE, hide_env_values = true)]
    pub(crate) store: Store,

    /// Delete a room this long after its last event [default: keep played rooms for ever; a
    /// cluster keeps its previous setting]
    #[arg(long, value_name = "DURATION", value_parser = positive_duration)]
    pub(crate) retention: Option<Duration>,

    /// How long a player must be offline before others may claim the game or free the seat
    #[arg(long, value_name = "DURATION", default_value = "60s",
          value_parser = humantime::parse_duration)]
    pub(crate) away_grace: Duration,

    /// The most time per turn that is given back to a player's clock for network delay
    #[arg(long, value_name = "DURATION", default_value = "500ms",
          value_parser = humantime::parse_duration)]
    pub(crate) max_lag: Duration,

    /// How long a room stays in memory with nobody in it
    #[arg(long, value_name = "DURATION", default_value = "30s",
          value_parser = humantime::parse_duration)]
    pub(crate) room_idle: Duration,

    /// How many threads bots think on [default: one for every two cores]
    #[arg(long, value_name = "COUNT")]
    pub(crate) bot_threads: Option<NonZeroUsize>,

    /// Proxies whose X-Forwarded-For is trusted
    #[arg(long, value_name = "CIDR,…", value_delimiter = ',', value_parser = network)]
    pub(crate) trusted_proxies: Vec<IpNet>,

    /// Who may read /metrics; requests that come through a proxy are always refused
    #[arg(long, value_name = "CIDR,…", value_delimiter = ',',
          default_value = "127.0.0.0/8,::1", value_parser = network)]
    pub(crate) metrics_from: Vec<IpNet>,

    /// Other sites whose pages may connect, such as `https://example.org`, or `null` for a page
    /// opened from a file [default: any, but only local pages at a local address]
    #[arg(long, value_name = "ORIGIN,…", value_delimiter = ',', value_parser = parse_origin_or_null)]
    pub(crate) allowed_origins: Vec<String>,

    /// Sites that may show the page in a frame, such as `https://example.org` [default: none]
    #[arg(long, value_name = "ORIGIN,…", value_delimiter = ',', value_parser = parse_frame_ancestor)]
    pub(crate) frame_ancestors: Vec<String>,

    /// `off` refuses all chat messages
    #[arg(long, default_value = "on", ignore_case = true)]
    pub(crate) chat: Switch,

    /// `off` keeps the lobby empty
    #[arg(long, default_value = "on", ignore_case = true)]
    pub(crate) lobby: Switch,

    /// Where to keep this server's index of finished games, which is rebuilt if it is lost [default:
    /// beside an SQLite store, and otherwise a temporary file]
    #[arg(long, value_name = "FILE")]
    pub(crate) index: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) https: HttpsOptions,

    #[command(flatten)]
    pub(crate) api_key: ApiKeyOptions,

    #[command(flatten)]
    pub(crate) jwt: JwtOptions,

    #[command(flatten)]
    pub(crate) webhook: WebhookOptions,

    #[command(flatten)]
    pub(crate) limits: Limits,

    #[command(flatten)]
    pub(crate) push: PushOptions,

    #[command(flatten)]
    pub(crate) nats: NatsOptions,
}

/// The settings that hold secrets, read from their files and checked.
pub(crate) struct Keys {
    pub(crate) api: Option<Secret>,
    pub(crate) jwt: Option<JwtSettings>,
    pub(crate) webhook: Option<WebhookSettings>,
}

impl Config {
    pub(crate) fn load_keys(&self) -> anyhow::Result<Keys> {
        Ok(Keys { api: self.api_key.load()?, jwt: self.jwt.load()?, webhook: self.webhook.load()? })
    }

    /// The folder for the certificate. It is on disk whatever the store, since an authority issues only a few.
    pub(crate) fn acme_folder(&self) -> PathBuf {
        match &self.store {
            Store::Sqlite(path) => with_suffix(path, "-acme"),
            _ => with_suffix(DEFAULT_STORE.as_ref(), "-acme"),
        }
    }

    /// Returns the default settings, ignoring environment variables.
    pub(crate) fn defaults() -> Self {
        let flags = Self::command().mut_args(|flag| flag.env(None)).get_matches_from(["inarow"]);
        Self::from_arg_matches(&flags).expect("every flag has a default or is optional")
    }
}

/// Lets an environment variable set the flag, such as `INAROW_MAX_LAG` for `--max-lag`.
pub(crate) fn with_variable(flag: Arg) -> Arg {
    let Some(name) = flag.get_long() else { return flag };
    let variable = format!("INAROW_{}", name.replace('-', "_").to_uppercase());
    flag.env(variable)
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Notifications")]
pub(crate) struct PushOptions {
    /// Push services to post to besides the browsers' own, such as `https://push.example.org`
    #[arg(long, value_name = "ORIGIN,…", value_delimiter = ',', value_parser = parse_origin)]
    pub(crate) push_origins: Vec<String>,

    /// How push services can reach you, as a `mailto:` or `https:` address [default: the address of
    /// the page that subscribed]
    #[arg(long, value_name = "URL", value_parser = parse_contact)]
    pub(crate) push_contact: Option<String>,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct NatsOptions {
    /// How many NATS streams to spread new rooms over, up to 31; a cluster never reduces the number
    #[arg(long, value_name = "N", default_value_t = 6,
          value_parser = clap::value_parser!(u8).range(1..=31))]
    pub(crate) nats_shards: u8,

    /// Copies of each stream that this node creates [default: 3, or 1 on a lone NATS server]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=5))]
    pub(crate) nats_replicas: Option<u8>,

    /// A NATS credentials file; a password or a token goes in the address instead
    #[arg(long, value_name = "FILE")]
    pub(crate) nats_creds: Option<PathBuf>,

    /// The PEM certificate of the authority that signed the NATS servers' certificates
    #[arg(long, value_name = "FILE")]
    pub(crate) nats_ca: Option<PathBuf>,

    /// A PEM client certificate for NATS
    #[arg(long, value_name = "FILE", requires = "nats_key")]
    pub(crate) nats_cert: Option<PathBuf>,

    /// The private key for --nats-cert
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    pub(crate) nats_key: Option<PathBuf>,
}

/// The NATS addresses, kept unparsed because clap's parse errors would print any password in them.
#[derive(Clone, derive_more::Debug)]
pub(crate) struct NatsServers(#[debug(skip)] pub(crate) String);

#[derive(Clone, Debug)]
pub(crate) enum Store {
    Memory,
    Sqlite(PathBuf),
    Nats(NatsServers),
}

impl From<&str> for Store {
    fn from(text: &str) -> Self {
        match text {
            "memory" => Self::Memory,
            urls if urls.contains("://") => Self::Nats(NatsServers(urls.into())),
            path => Self::Sqlite(path.into()),
        }
    }
}

fn parse_socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = std::net::ToSocketAddrs::to_socket_addrs(text).ok().and_then(|mut all| all.next());
    first.ok_or("expected an address and a port, such as 0.0.0.0:8080")
}

fn parse_origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    match origin.split_once("://") {
        Some((scheme, host)) if !host.is_empty() && !host.contains(['/', '*']) => {
            Ok(format!("{scheme}://{}", without_default_port(scheme, host)))
        }
        _ => Err("expected a scheme and a host with no path, such as https://example.org"),
    }
}

fn parse_contact(text: &str) -> Result<String, &'static str> {
    let is_contact = |url: &url::Url| {
        url.scheme() == "https" || (url.scheme() == "mailto" && url.path().contains('@'))
    };
    let contact = url::Url::parse(text).ok().filter(is_contact).map(String::from);
    contact.ok_or("expected an address such as mailto:you@example.org or https://example.org")
}

fn parse_origin_or_null(text: &str) -> Result<String, &'static str> {
    if text.trim().eq_ignore_ascii_case("null") { Ok("null".into()) } else { parse_origin(text) }
}

/// Strips the scheme's default port from `host`, as a browser does in an origin.
pub(crate) fn without_default_port<'a>(scheme: &str, host: &'a str) -> &'a str {
    host.strip_suffix(if scheme == "https" { ":443" } else { ":80" }).unwrap_or(host)
}

/// Parses an origin for the `Content-Security-Policy` header. Rejects characters that could inject rules.
fn parse_frame_ancestor(text: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-.:/".contains(c);
    Some(parse_origin(text)?).filter(|origin| origin.chars().all(is_plain)).ok_or(
        "expected one origin in ASCII, such as https://example.org, with commas between several",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_pings_come_well_within_a_proxys_minute() {
        let limits = Config::defaults().limits;
        assert_eq!([limits.ping_after(), limits.drop_after].map(|time| time.as_secs()), [15, 45]);
    }

    #[test]
    fn origins_and_proxies_are_written_as_they_will_be_seen() {
        let origins = ["https://a.example:443/", "http://a.example:80", "http://a.example:443"];
        let expected = ["https://a.example", "http://a.example", "http://a.example:443"];
        assert_eq!(origins.map(|text| parse_origin(text).unwrap()), expected);
        assert_eq!(network("::ffff:10.0.0.1"), network("10.0.0.1/32"));
    }

    #[test]
    fn a_frame_ancestor_cannot_add_to_the_policy() {
        assert_eq!(
            parse_frame_ancestor(" HTTPS://Club.example:8443/").unwrap(),
            "https://club.example:8443"
        );
        for text in
            ["https://a.example; script-src data:", "https://a.example b.example", "*", "null"]
        {
            assert!(parse_frame_ancestor(text).is_err(), "{text}");
        }
    }
}
