//! Every limit that an operator can set.

use std::time::Duration;

use bytesize::ByteSize;
use clap::value_parser;
use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::base::rate::Rate;
use crate::base::usage::Quota;
use crate::base::{limit_log, text};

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
    /// `off` lifts the rate and per-address limits, for load tests; size limits stay
    #[arg(long, default_value = "on")]
    limits: Switch,

    /// The largest request
    #[arg(long, value_name = "SIZE", default_value = "8KiB", value_parser = size)]
    pub(crate) max_request: usize,

    /// Code points in a name, up to 100
    #[arg(long, value_name = "N", default_value_t = 32,
          value_parser = value_parser!(u32).range(1..=100))]
    pub(crate) max_name: u32,

    /// Code points in a line of chat, up to 1000
    #[arg(long, value_name = "N", default_value_t = 500,
          value_parser = value_parser!(u32).range(1..=1000))]
    pub(crate) max_chat: u32,

    /// Marks in a game, at which it is drawn
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = positive)]
    pub(crate) max_marks: u32,

    /// Events in a room, after which its players can only leave
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = positive)]
    pub(crate) max_events: u32,

    /// Unsent events for one connection, beyond which it is closed as too slow
    #[arg(long, value_name = "SIZE", default_value = "2MiB", value_parser = size)]
    pub(crate) max_backlog: usize,

    /// Memory for loaded rooms; games of 1,000 marks or more stop growing at half of it
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = size)]
    pub(crate) max_room_memory: usize,

    /// Memory for the histories that `--store memory` keeps
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = size)]
    pub(crate) max_memory_store: usize,

    /// The size at which the store takes no more moves; new rooms stop at four fifths of it
    /// [default: none]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(crate) max_store: Option<usize>,

    /// Public rooms of one address that the lobby lists [default: all]
    #[arg(long, value_name = "N")]
    listed_per_address: Option<usize>,

    /// Bytes a second that one address adds to the store, beyond which it is read more slowly
    #[arg(long, value_name = "SIZE", default_value = "200KiB", value_parser = size)]
    write_rate: usize,

    /// WebSocket connections in all
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = positive)]
    pub(crate) max_connections: u32,

    /// WebSocket connections from one address
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = positive)]
    max_connections_per_address: u32,

    /// Requests a second on one connection
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = positive)]
    request_rate: u32,

    /// Requests at once on one connection
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = positive)]
    request_burst: u32,

    /// Lines of chat a second from one seat
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive)]
    chat_rate: u32,

    /// Lines of chat at once from one seat
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive)]
    chat_burst: u32,

    /// Offers a second from one seat
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive)]
    offer_rate: u32,

    /// Offers at once from one seat
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive)]
    offer_burst: u32,

    /// New rooms a minute from one address
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = positive)]
    rooms_per_minute: u32,

    /// HTTP look-ups a second from one address, and as many joins, in bursts of ten times as many
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = positive)]
    lookup_rate: u32,

    /// Frames and HTTP requests a second from one address, beyond which it is read more slowly
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = positive)]
    address_rate: u32,

    /// Bytes a second of large states and histories to one address
    #[arg(long, value_name = "SIZE", default_value = "32MiB", value_parser = size)]
    download_rate: usize,

    /// Silence after which a connection gets a ping frame
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = positive_duration)]
    ping_after: Duration,

    /// Silence after which a connection is dropped
    #[arg(long, value_name = "DURATION", default_value = "45s", value_parser = positive_duration)]
    pub(crate) drop_after: Duration,

    /// Time to send an HTTP request's headers
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = positive_duration)]
    pub(crate) header_timeout: Duration,
}

impl Limits {
    fn rate(&self, tokens: u32, per: Duration, burst: u32) -> Rate {
        match self.limits {
            Switch::On => Rate::new(tokens, per, burst),
            Switch::Off => Rate::UNLIMITED,
        }
    }

    pub(crate) fn requests(&self) -> Rate {
        self.rate(self.request_rate, SECOND, self.request_burst)
    }

    pub(crate) fn chat(&self) -> Rate {
        self.rate(self.chat_rate, SECOND, self.chat_burst)
    }

    pub(crate) fn offers(&self) -> Rate {
        self.rate(self.offer_rate, SECOND, self.offer_burst)
    }

    pub(crate) fn new_rooms(&self) -> Rate {
        self.rate(self.rooms_per_minute, MINUTE, self.rooms_per_minute)
    }

    pub(crate) fn lookups(&self) -> Rate {
        self.rate(self.lookup_rate, SECOND, self.lookup_rate.saturating_mul(10))
    }

    /// The rate limit on frames and requests from one address. `None` if limits are off, to skip locking.
    pub(crate) fn input(&self) -> Option<Rate> {
        let rate = || Rate::new(self.address_rate, SECOND, self.address_rate / 10);
        (self.limits == Switch::On).then(rate)
    }

    /// Returns each address's limits. Writes may burst to two minutes of the write rate, and downloads to a
    /// tenth of a second of the download rate. An address's rooms may use a quarter of `--max-room-memory`.
    pub(crate) fn quota(&self) -> Quota {
        let bytes = u32::try_from(self.write_rate).unwrap_or(u32::MAX);
        let kib = u32::try_from(self.download_rate / 1024).unwrap_or(u32::MAX);
        let is_on = self.limits == Switch::On;
        Quota {
            writes: is_on.then(|| Rate::new(bytes, SECOND, bytes.saturating_mul(120))),
            downloads: self.rate(kib, SECOND, kib / 10),
            room_bytes: is_on.then_some(self.max_room_memory / 4),
            listed_rooms: self.listed_per_address,
        }
    }

    pub(crate) fn connections_per_address(&self) -> Option<u32> {
        (self.limits == Switch::On).then_some(self.max_connections_per_address)
    }

    /// Returns `--ping-after`, capped at half of `--drop-after` so that a client has time to answer the ping.
    pub(crate) fn ping_after(&self) -> Duration {
        self.ping_after.min(self.drop_after / 2)
    }

    /// Cleans and validates a player's name. Returns `None` if the name is absent or has no visible text.
    fn name(&self, name: Option<&str>) -> Result<Option<String>, Refusal> {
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
    fn jwt_name(&self, name: &str) -> Option<String> {
        let cleaned = text::clean(name);
        let fitting = cleaned.chars().filter(|c| !c.is_control()).take(self.max_name as usize);
        self.name(Some(&String::from_iter(fitting))).ok().flatten()
    }

    /// Cleans and validates a chat message. Refuses a message with no visible text.
    pub(crate) fn chat_line(&self, text: &str) -> Result<String, Refusal> {
        let line = plain_text("text", text, self.max_chat)
            .inspect_err(|it| log_if_too_long(it, "the length of a line of chat (--max-chat)"))?;
        line.ok_or_else(|| {
            Refusal::of_field(ErrorCode::BadRequest, "text", "is empty").because(Why::Blank)
        })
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
    Err(Refusal::of_field(ErrorCode::BadRequest, field, problem).because(why))
}

fn positive(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|n| *n > 0).ok_or("expected a whole number from 1 to 4294967295")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = text.parse::<ByteSize>().ok().and_then(|size| isize::try_from(size.0).ok());
    let bytes = bytes.map(isize::unsigned_abs).filter(|bytes| *bytes >= 1024);
    bytes.ok_or("expected a size of 1KiB or more, such as 64MiB")
}

pub(crate) fn positive_duration(text: &str) -> Result<Duration, &'static str> {
    let range = Duration::from_millis(1)..=Duration::from_secs(100 * 366 * 24 * 60 * 60);
    let duration = humantime::parse_duration(text).ok().filter(|time| range.contains(time));
    duration.ok_or("expected a duration from 1ms to 100years, such as 45s or 30days")
}
