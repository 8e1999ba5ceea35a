//! The request bodies of the host's routes, with parsers whose errors name the faulty field.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::fields::{Field, Fields, Read};
use crate::parse::{read_player_id, rules, string};
use crate::rules::DAY_MS;
use crate::{BotLevel, PlayerId, Refusal, RulesSpec, Why};

/// Opens a room for one game, whose seats are all reserved.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HostRequest {
    /// The game to play; tic-tac-toe if left out. `undo` is always `off`.
    pub rules: Option<Box<RulesSpec>>,
    /// Who sits in each seat, in seat order. At least one seat must be for a human.
    pub seats: Vec<HostedSeat>,
    /// A label of up to 128 characters for the game. The `/v1/games` feed can be filtered by this label.
    pub tag: Option<String>,
    /// How long to wait for all players to join: ten minutes if left out, and a day at most.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = DAY_MS)))]
    pub start_within_ms: Option<u32>,
    /// Whether the lobby lists the room, and whether the game is public in its players' lists of games.
    pub public: Option<bool>,
}

/// The player or bot for one seat of a room that is opened with the API key.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HostedSeat {
    /// The player who may take the seat.
    pub player: Option<PlayerId>,
    /// The name to show.
    pub name: Option<String>,
    /// Seats a bot of this level. Cannot be combined with `player`.
    pub bot: Option<BotLevel>,
}

/// A player or an address that is banned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Ban {
    /// A player.
    Player(PlayerId),
    /// An address, or a network such as `192.0.2.0/24`.
    Address(String),
}

pub(super) fn read_count_in_range(field: Field<'_>, range: RangeInclusive<u32>) -> Read<u32> {
    match field.count()? {
        Some(count) if !range.contains(&count) => {
            let problem = format_args!("must be from {} to {}", range.start(), range.end());
            Err(field.refuse(Why::OutOfRange, problem))
        }
        count => Ok(count),
    }
}

impl HostRequest {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [spec, seats, tag, within, public] = Fields::of_request(text)?.exactly([
            "rules",
            "seats",
            "tag",
            "start_within_ms",
            "public",
        ])?;
        Ok(Self {
            rules: rules(spec)?,
            seats: seats.required(|seats| seats.list(read_reserved_seat))?,
            tag: string(tag)?,
            start_within_ms: read_count_in_range(within, 1..=DAY_MS)?,
            public: public.boolean()?,
        })
    }
}

fn read_reserved_seat(field: Field<'_>) -> Read<HostedSeat> {
    let Some(fields) = field.object("seats.")? else { return Ok(None) };
    let [id, name, level] = fields.exactly(["player", "name", "bot"])?;
    let player = read_player_id(id, PlayerId::parse_new)?;
    let seat = HostedSeat { player, name: string(name)?, bot: level.word()? };
    if seat.player.is_some() && seat.bot.is_some() {
        return Err(level.refuse(Why::Conflicting, "cannot be given beside `player`"));
    }
    Ok(Some(seat))
}

impl Ban {
    /// Parses a request's body. An IP address is not validated here; the server does that.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [id, address] = Fields::of_request(text)?.exactly(["player", "address"])?;
        match (read_player_id(id, str::parse)?, string(address)?) {
            (Some(player), None) => Ok(Self::Player(player)),
            (None, Some(address)) => Ok(Self::Address(address)),
            (None, None) => Err(id.refuse(Why::Missing, "or `address` is required")),
            _ => Err(address.refuse(Why::Conflicting, "cannot be given beside `player`")),
        }
    }
}

/// The body of `POST /guest`, which only the server's own page may send.
pub struct GuestCookieRequest {
    /// The page's path, which the server cannot know behind a proxy that strips a prefix.
    pub path: String,
    /// The credential to store, if the cookie has none.
    pub credential: Option<String>,
    /// A credential to remove from the cookie first. A guest is never overwritten without being named here.
    pub replaces: Option<String>,
}

impl GuestCookieRequest {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [path, credential, replaces] =
            Fields::of_request(text)?.exactly(["path", "credential", "replaces"])?;
        Ok(Self {
            path: path.required(string)?,
            credential: string(credential)?,
            replaces: string(replaces)?,
        })
    }
}
