//! The request bodies of the HTTP routes, with parsers whose errors name the faulty field.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::PairingSystem;
use crate::fields::{Field, Fields, Read};
use crate::parse::{rules, string};
use crate::{BotLevel, InvalidPlayerId, PlayerId, Refusal, RulesSpec, Why};

const DAY_MS: u32 = 24 * 60 * 60 * 1000;
const MAX_ROUNDS: u32 = 20;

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

/// Creates a tournament.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TournamentRequest {
    /// The tournament's name, of up to 64 characters.
    pub name: String,
    /// How the entrants are paired.
    pub system: PairingSystem,
    /// The game to play, for two players and with a clock. `undo` is always `off`.
    pub rules: Box<RulesSpec>,
    /// The number of rounds to pair. Required for a Swiss tournament, and ignored for a round robin.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = MAX_ROUNDS)))]
    pub rounds: Option<u32>,
    /// How many games each pair plays: 1 (the default), or 2 with the seats swapped for the second game.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2)))]
    pub games_per_pairing: Option<u32>,
    /// How long each game waits for its players: ten minutes if left out. Under 10 s needs the API key.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = DAY_MS)))]
    pub start_within_ms: Option<u32>,
    /// The pause between a round's last result and the next round: 10 s if left out.
    #[cfg_attr(feature = "schema", schemars(range(max = DAY_MS)))]
    pub break_ms: Option<u32>,
    /// Whether the tournament and its games' rooms are listed in public.
    pub public: Option<bool>,
}

/// Enters a tournament.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct EntryRequest {
    /// The entrant's display name; by default, the player's latest name. A name in the JWT overrides this
    /// field.
    pub name: Option<String>,
}

fn read_count_in_range(field: Field<'_>, range: RangeInclusive<u32>) -> Read<u32> {
    match field.count()? {
        Some(count) if !range.contains(&count) => {
            let problem = format_args!("must be from {} to {}", range.start(), range.end());
            Err(field.refuse(Why::OutOfRange, problem))
        }
        count => Ok(count),
    }
}

impl TournamentRequest {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        #[rustfmt::skip]
        let [name, system, spec, rounds, games, within, pause, public] = Fields::of_request(text)?.exactly([
            "name", "system", "rules", "rounds", "games_per_pairing", "start_within_ms", "break_ms", "public",
        ])?;
        let (name, system) = (name.required(string)?, system.required(Field::word)?);
        Ok(Self {
            name,
            system,
            rules: spec.required(rules)?,
            rounds: match system {
                PairingSystem::Swiss => {
                    Some(rounds.required(|field| read_count_in_range(field, 1..=MAX_ROUNDS))?)
                }
                PairingSystem::RoundRobin => None,
            },
            games_per_pairing: read_count_in_range(games, 1..=2)?,
            start_within_ms: read_count_in_range(within, 1..=DAY_MS)?,
            break_ms: read_count_in_range(pause, 0..=DAY_MS)?,
            public: public.boolean()?,
        })
    }
}

impl EntryRequest {
    /// Reads a request's body, which may be empty.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [name] =
            Fields::of_request(if text.is_empty() { "{}" } else { text })?.exactly(["name"])?;
        Ok(Self { name: string(name)? })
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

fn read_player_id(
    field: Field<'_>,
    parse: fn(&str) -> Result<PlayerId, InvalidPlayerId>,
) -> Read<PlayerId> {
    let parse = |text: String| parse(text.trim()).map_err(|why| field.refuse(Why::WrongValue, why));
    string(field)?.map(parse).transpose()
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
