//! Every limit that an operator can set.

use std::net::IpAddr;
use std::time::Duration;

use bytesize::ByteSize;
use clap::value_parser;
use inarow_protocol::{Refusal, Why};
use ipnet::IpNet;

use crate::base::rate::Rate;
use crate::base::refusals::bad_field;
use crate::base::usage::Quota;
use crate::base::{limit_log, text};
use crate::settings::networks::{is_in_networks, network};

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Switch {
    On,
    Off,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// Addresses that have no rate or per-address limits, such as a load tester's; size limits stay
    #[arg(long, value_name = "CIDR,…", value_delimiter = ',', value_parser = network)]
    unlimited_from: Vec<IpNet>,

    /// `off` does the same for every address
    #[arg(long, default_value = "on")]
    limits: Switch,

    /// The maximum size of one request
    #[arg(long, value_name = "SIZE", default_value = "8KiB", value_parser = parse_byte_size)]
    pub(crate) max_request: usize,

    /// The maximum length of a name in Unicode code points, up to 100
    #[arg(long, value_name = "N", default_value_t = 32,
          value_parser = value_parser!(u32).range(1..=100))]
    pub(crate) max_name: u32,

    /// The maximum length of a chat message in Unicode code points, up to 1000
    #[arg(long, value_name = "N", default_value_t = 500,
          value_parser = value_parser!(u32).range(1..=1000))]
    pub(crate) max_chat: u32,

    /// A game ends in a draw once this many marks are on the board
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = parse_positive_integer)]
    pub(crate) max_marks: u32,

    /// Once a room has this many events, its players can only leave
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = parse_positive_integer)]
    pub(crate) max_events: u32,

    /// Close a connection as too slow when its unsent events exceed this size
    #[arg(long, value_name = "SIZE", default_value = "2MiB", value_parser = parse_byte_size)]
    pub(crate) max_backlog: usize,

    /// The memory limit for rooms; at half of it, games of 1,000 marks or more stop growing
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = parse_byte_size)]
    pub(crate) max_room_memory: usize,

    /// The memory limit for the room histories that `--store memory` keeps
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = parse_byte_size)]
    pub(crate) max_memory_store: usize,

    /// The size at which the store takes no more moves; new rooms stop at four fifths of it
    /// [default: none]
    #[arg(long, value_name = "SIZE", value_parser = parse_byte_size)]
    pub(crate) max_store: Option<usize>,

    /// The most public rooms, and the most seeks, that the lobby lists from one IP address [default: all]
    #[arg(long, value_name = "N")]
    listed_per_address: Option<usize>,

    /// Bytes per second that one IP address may add to the store before it is slowed down
    #[arg(long, value_name = "SIZE", default_value = "200KiB", value_parser = parse_byte_size)]
    write_rate: usize,

    /// The maximum number of WebSocket connections
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = parse_positive_integer)]
    pub(crate) max_connections: u32,

    /// The maximum number of WebSocket connections from one IP address
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = parse_positive_integer)]
    pub(crate) max_connections_per_address: u32,

    /// Requests allowed per second on one connection
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = parse_positive_integer)]
    request_rate: u32,

    /// Requests allowed in one burst on one connection
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = parse_positive_integer)]
    request_burst: u32,

    /// Chat messages allowed per second from one player
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_positive_integer)]
    chat_rate: u32,

    /// Chat messages allowed in one burst from one player
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = parse_positive_integer)]
    chat_burst: u32,

    /// Offers, such as of a draw, allowed per second from one player
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_positive_integer)]
    offer_rate: u32,

    /// Offers, such as of a draw, allowed in one burst from one player
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = parse_positive_integer)]
    offer_burst: u32,

    /// New rooms allowed per minute from one IP address
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = parse_positive_integer)]
    rooms_per_minute: u32,

    /// HTTP queries, and also room joins, allowed per second from one IP address; a burst may be ten times this
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = parse_positive_integer)]
    lookup_rate: u32,

    /// WebSocket frames and HTTP requests per second that one IP address may send before it is slowed down
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = parse_positive_integer)]
    address_rate: u32,

    /// Bytes per second at which one IP address may download large room states and histories
    #[arg(long, value_name = "SIZE", default_value = "32MiB", value_parser = parse_byte_size)]
    download_rate: usize,

    /// Ping a connection after it has been silent for this long
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = positive_duration)]
    ping_after: Duration,

    /// Close a connection after it has been silent for this long
    #[arg(long, value_name = "DURATION", default_value = "45s", value_parser = positive_duration)]
    pub(crate) drop_after: Duration,

    /// How long a client may take to send an HTTP request's headers
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = positive_duration)]
    pub(crate) header_timeout: Duration,
}

impl Limits {
    /// Whether the rates and the per-address limits apply to a client at `ip`.
    pub(crate) fn apply_to(&self, ip: IpAddr) -> bool {
        self.limits == Switch::On && !is_in_networks(&self.unlimited_from, ip)
    }

    /// The rate limit on requests from one connection.
    pub(crate) fn requests(&self) -> Rate {
        Rate::new(self.request_rate, SECOND, self.request_burst)
    }

    /// The rate limit on one player's chat messages.
    pub(crate) fn chat(&self) -> Rate {
        Rate::new(self.chat_rate, SECOND, self.chat_burst)
    }

    /// The rate limit on one player's offers, such as of a draw.
    pub(crate) fn offers(&self) -> Rate {
        Rate::new(self.offer_rate, SECOND, self.offer_burst)
    }

    /// The rate limit on challenges from one player, or one address, to one player. Each may ring the other's phone.
    pub(crate) fn challenges_to_one() -> Rate {
        Rate::new(1, MINUTE, 10)
    }

    /// The rate limit on challenges from one player to anyone.
    pub(crate) fn challenges() -> Rate {
        Rate::new(6, MINUTE, 60)
    }

    /// The rate limit on one player's blocking and unblocking.
    pub(crate) fn block_changes() -> Rate {
        Rate::new(1, MINUTE, 2000)
    }

    /// The rate limit on changes to one player's public name. Each new name adds to the work of an erasure.
    pub(crate) fn renames() -> Rate {
        Rate::new(1, 60 * MINUTE, 20)
    }

    /// The rate limit on creating rooms from one IP address.
    pub(crate) fn new_rooms(&self) -> Rate {
        Rate::new(self.rooms_per_minute, MINUTE, self.rooms_per_minute)
    }

    /// The rate limit on HTTP queries and room joins from one IP address.
    pub(crate) fn lookups(&self) -> Rate {
        Rate::new(self.lookup_rate, SECOND, self.lookup_rate.saturating_mul(10))
    }

    /// The rate limit on frames and requests from one address.
    pub(crate) fn input(&self) -> Rate {
        Rate::new(self.address_rate, SECOND, self.address_rate / 10)
    }

    /// Returns an address's limits. Writes may burst to two minutes of the write rate, and downloads to a
    /// tenth of a second of the download rate. An address's rooms may use a quarter of `--max-room-memory`.
    pub(crate) fn quota(&self, is_limited: bool) -> Quota {
        let bytes = u32::try_from(self.write_rate).unwrap_or(u32::MAX);
        let kib = u32::try_from(self.download_rate / 1024).unwrap_or(u32::MAX);
        Quota {
            is_limited,
            writes: Rate::new(bytes, SECOND, bytes.saturating_mul(120)),
            downloads: Rate::new(kib, SECOND, kib / 10),
            room_bytes: self.max_room_memory / 4,
            listed_rooms: self.listed_per_address,
        }
    }

    /// Returns `--ping-after`, capped at half of `--drop-after` so that a client has time to answer the ping.
    pub(crate) fn ping_after(&self) -> Duration {
        self.ping_after.min(self.drop_after / 2)
    }

    /// How long a player who is waiting for a match may be silent before a ping, and before losing the seat.
    pub(crate) fn seeker_silence(&self) -> (Duration, Duration) {
        (self.ping_after() / 5, self.drop_after / 5)
    }

    /// Cleans and validates a player's name. Returns `None` if the name is absent or has no visible text.
    pub(crate) fn name(&self, name: Option<&str>) -> Result<Option<String>, Refusal> {
        name.map_or(Ok(None), |name| plain_text("name", name, self.max_name))
            .inspect_err(|it| log_if_too_long(it, "the length of a name (--max-name)"))
    }

    /// Returns the name in the player's JWT if there is one, or else the name that the player asked for.
    pub(crate) fn name_of(
        &self,
        from_jwt: Option<&str>,
        asked: Option<&str>,
    ) -> Result<Option<String>, Refusal> {
        from_jwt
            .and_then(|name| self.jwt_name(name))
            .map_or_else(|| self.name(asked), |name| Ok(Some(name)))
    }

    /// Cleans the name from a JWT. A long name is truncated, not refused, as the player cannot change it.
    pub(crate) fn jwt_name(&self, name: &str) -> Option<String> {
        let cleaned = text::clean(name);
        let fitting = cleaned.chars().filter(|c| !c.is_control()).take(self.max_name as usize);
        self.name(Some(&String::from_iter(fitting))).ok().flatten()
    }

    /// Cleans and validates a chat message. Refuses a message with no visible text.
    pub(crate) fn chat_line(&self, text: &str) -> Result<String, Refusal> {
        let line = plain_text("text", text, self.max_chat)
            .inspect_err(|it| log_if_too_long(it, "the length of a line of chat (--max-chat)"))?;
        line.ok_or_else(|| bad_field("text", Why::Blank, "is empty"))
    }
}

fn log_if_too_long(refusal: &Refusal, limit: &'static str) {
    if refusal.why == Some(Why::TooLong) {
        limit_log::reached(limit);
    }
}

/// Cleans and validates a name or other short text. Returns `None` if nothing in it is visible.
pub(crate) fn plain_text(field: &str, given: &str, max: u32) -> Result<Option<String>, Refusal> {
    let cleaned = text::clean(given);
    let (why, problem) = if cleaned.chars().count() > max as usize {
        (Why::TooLong, format!("is longer than {max} characters"))
    } else if cleaned.contains(char::is_control) {
        (Why::ControlCharacter, "holds a control character".to_owned())
    } else {
        return Ok((!text::is_blank(&cleaned)).then_some(cleaned));
    };
    Err(bad_field(field, why, problem))
}

fn parse_positive_integer(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|n| *n > 0).ok_or("expected a whole number from 1 to 4294967295")
}

fn parse_byte_size(text: &str) -> Result<usize, &'static str> {
    let bytes = text.parse::<ByteSize>().ok().and_then(|size| isize::try_from(size.0).ok());
    let bytes = bytes.map(isize::unsigned_abs).filter(|bytes| *bytes >= 1024);
    bytes.ok_or("expected a size of 1KiB or more, such as 64MiB")
}

pub(crate) fn positive_duration(text: &str) -> Result<Duration, &'static str> {
    let range = Duration::from_millis(1)..=Duration::from_secs(100 * 366 * 24 * 60 * 60);
    let duration = humantime::parse_duration(text).ok().filter(|time| range.contains(time));
    duration.ok_or("expected a duration from 1ms to 100years, such as 45s or 30days")
}
