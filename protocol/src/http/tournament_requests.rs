//! The request bodies of the tournament routes, with parsers whose errors name the faulty field.

use std::ops::Range;

use serde::Serialize;

use super::PairingSystem;
use super::requests::read_count_in_range;
use crate::fields::{Field, Fields, Read};
use crate::parse::{rules, string};
use crate::rules::DAY_MS;
use crate::{Refusal, RulesSpec, Timestamp, TournamentId, Why};

const MAX_ROUNDS: u32 = 20;
/// The numbers that are this century's dates in Unix seconds, and so were not meant as milliseconds.
const DATES_IN_SECONDS: Range<u64> = 1_000_000_000..5_000_000_000;
/// The latest start time, which is in the year 2286.
const MAX_DATE_MS: u64 = 10_000_000_000_000;
const ALLOWED_POINTS: [[f64; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5], [0.0, 0.0]];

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
    /// When the tournament starts by itself, or as soon afterwards as it has two entrants.
    pub starts_at: Option<Timestamp>,
    /// A tournament that the caller organises. The new tournament becomes the next of that one's series.
    pub follows: Option<TournamentId>,
}

/// Changes a tournament. A field that is left out keeps its value.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TournamentChange {
    /// The tournament's name. No other field can change once the tournament has finished.
    pub name: Option<String>,
    /// When the tournament starts by itself. With null, the tournament waits for its organiser.
    pub starts_at: Option<Option<Timestamp>>,
    /// The pause between a round's last result and the next round.
    #[cfg_attr(feature = "schema", schemars(range(max = DAY_MS)))]
    pub break_ms: Option<u32>,
    /// The number of rounds to pair, counting those already paired. Ignored for a round robin.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = MAX_ROUNDS)))]
    pub rounds: Option<u32>,
    /// Whether to pair no new round for now. Games that are running go on.
    pub paused: Option<bool>,
}

/// Enters a tournament.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct EntryRequest {
    /// The entrant's display name; by default, the player's public name. A name in the JWT overrides this
    /// field.
    pub name: Option<String>,
    /// Whether to put a number after `name` if another entrant has that name, instead of refusing the entry.
    pub add_number: Option<bool>,
}

/// Renames an entrant, or sets a public name.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RenameRequest {
    /// The new name.
    pub name: String,
}

/// Sets the result of a tournament's game.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// Each player's points, in seat order: `[1,0]`, `[0,1]`, `[0.5,0.5]` or `[0,0]`.
    pub points: [f64; 2],
}

fn read_start_time(field: Field<'_>) -> Read<Timestamp> {
    match field.safe_integer()? {
        Some(date) if DATES_IN_SECONDS.contains(&date) || date > MAX_DATE_MS => {
            Err(field.refuse(Why::OutOfRange, "must be a date in Unix milliseconds"))
        }
        date => Ok(date.map(Timestamp)),
    }
}

fn read_rounds(field: Field<'_>) -> Read<u32> {
    read_count_in_range(field, 1..=MAX_ROUNDS)
}

fn read_tournament_id(field: Field<'_>) -> Read<TournamentId> {
    let refuse = |_| field.refuse(Why::WrongValue, "must be a tournament's id");
    field.text()?.map(|text| text.trim().parse().map_err(refuse)).transpose()
}

impl TournamentRequest {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [name, system, spec, rounds, games, within, pause, public, starts_at, follows] =
            Fields::of_request(text)?.exactly([
                "name",
                "system",
                "rules",
                "rounds",
                "games_per_pairing",
                "start_within_ms",
                "break_ms",
                "public",
                "starts_at",
                "follows",
            ])?;
        let (name, system) = (name.required(string)?, system.required(Field::word)?);
        Ok(Self {
            name,
            system,
            rules: spec.required(rules)?,
            rounds: match system {
                PairingSystem::Swiss => Some(rounds.required(read_rounds)?),
                PairingSystem::RoundRobin => None,
            },
            games_per_pairing: read_count_in_range(games, 1..=2)?,
            start_within_ms: read_count_in_range(within, 1..=DAY_MS)?,
            break_ms: read_count_in_range(pause, 0..=DAY_MS)?,
            public: public.boolean()?,
            starts_at: read_start_time(starts_at)?,
            follows: read_tournament_id(follows)?,
        })
    }
}

impl TournamentChange {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [name, starts_at, break_ms, rounds, paused] = Fields::of_request(text)?.exactly([
            "name",
            "starts_at",
            "break_ms",
            "rounds",
            "paused",
        ])?;
        Ok(Self {
            name: string(name)?,
            starts_at: starts_at.is_given().then_some(read_start_time(starts_at)?),
            break_ms: read_count_in_range(break_ms, 0..=DAY_MS)?,
            rounds: read_rounds(rounds)?,
            paused: paused.boolean()?,
        })
    }
}

impl EntryRequest {
    /// Reads a request's body, which may be empty.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let fields = Fields::of_request(if text.is_empty() { "{}" } else { text })?;
        let [name, add_number] = fields.exactly(["name", "add_number"])?;
        Ok(Self { name: string(name)?, add_number: add_number.boolean()? })
    }
}

impl RenameRequest {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [name] = Fields::of_request(text)?.exactly(["name"])?;
        Ok(Self { name: name.required(string)? })
    }
}

impl Correction {
    /// Reads a request's body.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [field] = Fields::of_request(text)?.exactly(["points"])?;
        let given = field.required(|field| field.list(Field::number))?;
        let refuse = || field.refuse(Why::WrongValue, "must be [1,0], [0,1], [0.5,0.5] or [0,0]");
        let points = ALLOWED_POINTS.into_iter().find(|points| given == points);
        Ok(Self { points: points.ok_or_else(refuse)? })
    }
}
