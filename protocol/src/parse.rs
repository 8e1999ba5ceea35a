//! Turns a client's text into a request, or into a refusal that names the fault.

use std::ops::RangeInclusive;

use crate::fields::{Field, Fields, Read, excerpt};
use crate::{
    Cell, Envelope, InvalidPlayerId, PlayerId, Refusal, Request, RulesSpec, Seat, Seq, Side,
    TimeControl, Timestamp, Token, Why,
};

const SEAT_KEY_LENGTHS: RangeInclusive<usize> = 22..=128;
/// The most characters accepted for a room code or a token, including any spaces and punctuation.
const MAX_CODE_CHARS: usize = 128;

impl Request {
    /// Parses one message. Its `id` is returned even if the request is invalid, for use in the error reply.
    pub fn parse(text: &str) -> Envelope<Result<Self, Refusal>> {
        if let Some(message) = valid_move(text) {
            return message;
        }
        let opened = Fields::of_request(text)
            .and_then(|fields| Ok((fields.peek("id").safe_integer()?, fields)));
        match opened {
            Ok((id, fields)) => Envelope::new(read_request(&fields), id),
            Err(refusal) => Envelope::new(Err(refusal), None),
        }
    }
}

/// Parses an ordinary move, the commonest request, in one pass. Returns `None` for anything else.
/// The general parser gives the same result, more slowly.
fn valid_move(text: &str) -> Option<Envelope<Result<Request, Refusal>>> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Move<'a> {
        r#type: &'a str,
        id: Option<u32>,
        row: Option<i64>,
        col: i64,
        seen: Option<u32>,
    }

    // Check for `{`, because a derived parser would also accept the fields as a JSON array.
    let Move { r#type, id, row, col, seen } =
        serde_json::from_str(text.starts_with('{').then_some(text)?).ok()?;
    let request = Request::Move { row, col, seen: seen.map(|seen| Seq(seen.into())) };
    (r#type == "move").then(|| Envelope::new(Ok(request), id.map(u64::from)))
}

fn read_request(fields: &Fields<'_>) -> Result<Request, Refusal> {
    let without_fields = |request| fields.exactly(["type", "id"]).map(|_| request);
    let named_seat =
        || fields.exactly(["type", "id", "seat"]).and_then(|[.., of]| of.required(read_seat));
    let kind = fields.peek("type");
    Ok(match &*kind.required(Field::text)? {
        "move" => {
            let [.., row, col, seen] = fields.exactly(["type", "id", "row", "col", "seen"])?;
            let (row, col) = (row.integer()?, col.required(Field::integer)?);
            Request::Move { row, col, seen: read_seq(seen)? }
        }
        "choose" => {
            let [.., chosen, seen] = fields.exactly(["type", "id", "side", "seen"])?;
            Request::Choose { side: chosen.required(read_side)?, seen: read_seq(seen)? }
        }
        "create" => {
            let [.., spec, name, public, invite, seat] =
                fields.exactly(["type", "id", "rules", "name", "public", "invite", "seat"])?;
            Request::Create {
                rules: rules(spec)?,
                name: string(name)?,
                public: public.boolean()?,
                invite: invite.list(|player| read_player_id(player, str::parse))?,
                seat: read_seat(seat)?,
            }
        }
        "join" => read_join_request(fields)?,
        "match" => {
            let [.., spec, name] = fields.exactly(["type", "id", "rules", "name"])?;
            Request::Match { rules: rules(spec)?, name: string(name)? }
        }
        "add_bot" => {
            let [.., level] = fields.exactly(["type", "id", "level"])?;
            Request::AddBot { level: level.word()? }
        }
        "offer" => {
            let [.., what, seen] = fields.exactly(["type", "id", "what", "seen"])?;
            Request::Offer { what: what.required(Field::word)?, seen: read_seq(seen)? }
        }
        "chat" => {
            let [.., text] = fields.exactly(["type", "id", "text"])?;
            Request::Chat { text: text.required(string)? }
        }
        "hello" => {
            let [.., credential, program] =
                fields.exactly(["type", "id", "credential", "program"])?;
            Request::Hello {
                credential: string(credential)?.map(Token),
                program: program.boolean()?,
            }
        }
        "subscribe" => {
            let [.., lobby] = fields.exactly(["type", "id", "lobby"])?;
            Request::Subscribe { lobby: lobby.boolean()? }
        }
        "claim" => Request::Claim { seat: named_seat()? },
        "unseat" => Request::Unseat { seat: named_seat()? },
        "decline" => without_fields(Request::Decline)?,
        "resign" => without_fields(Request::Resign)?,
        "leave" => without_fields(Request::Leave)?,
        "ping" => without_fields(Request::Ping)?,
        "clocks" => without_fields(Request::Clocks)?,
        other => {
            return Err(kind.refuse(
                Why::WrongValue,
                format_args!("{:?} is not a known request", excerpt(other)),
            ));
        }
    })
}

fn read_join_request(fields: &Fields<'_>) -> Result<Request, Refusal> {
    let [.., room, name, key_field, token_field, watch, since, since_time] = fields
        .exactly(["type", "id", "room", "name", "key", "token", "watch", "since", "since_at"])?;
    let room = room.required(code_or_token)?;
    let since_at = since_time.safe_integer()?.map(Timestamp);
    if since_at.is_some() && read_seq(since)?.is_none() {
        return Err(since.refuse(Why::Missing, "is required beside `since_at`"));
    }
    let (key, token, watch) = (string(key_field)?, code_or_token(token_field)?, watch.boolean()?);
    if key.as_ref().is_some_and(|key| !SEAT_KEY_LENGTHS.contains(&key.chars().count())) {
        let (least, most) = SEAT_KEY_LENGTHS.into_inner();
        return Err(key_field
            .refuse(Why::OutOfRange, format_args!("must be {least} to {most} characters long")));
    }
    match (&key, &token, watch) {
        (Some(_), Some(_), _) => {
            Err(key_field.refuse(Why::Conflicting, "cannot be given beside `token`"))
        }
        (Some(_), _, Some(true)) => {
            Err(key_field.refuse(Why::Conflicting, "cannot be given beside `watch`"))
        }
        (_, Some(_), Some(true)) => {
            Err(token_field.refuse(Why::Conflicting, "cannot be given beside `watch`"))
        }
        _ => {
            let (key, token) = (key.map(Token), token.map(Token));
            let (name, since) = (string(name)?, read_seq(since)?);
            Ok(Request::Join { room, name, key, token, watch, since, since_at })
        }
    }
}

/// Reads a request's `rules` object, without checking that the rules make a valid game.
pub(crate) fn rules(field: Field<'_>) -> Read<Box<RulesSpec>> {
    let Some(fields) = field.object("rules.")? else { return Ok(None) };
    #[rustfmt::skip]
    let [
        preset, size, rows, cols, players, win_length, turns, teams, overline, gravity,
        marks_per_turn, undo, time, wait_for_all, start, renju, opening, rated, away_grace,
    ] = fields.exactly([
        "preset", "size", "rows", "cols", "players", "win_length", "turns", "teams", "overline",
        "gravity", "marks_per_turn", "undo", "clock", "wait_for_all", "start", "renju", "opening",
        "rated", "away_grace_ms",
    ])?;
    Ok(Some(Box::new(RulesSpec {
        preset: preset.word()?,
        size: size.count()?,
        rows: rows.count()?,
        cols: cols.count()?,
        players: players.count()?,
        win_length: win_length.count()?,
        turns: turns.word()?,
        teams: teams.list(|team| team.list(read_seat))?,
        overline: overline.boolean()?,
        gravity: gravity.boolean()?,
        marks_per_turn: marks_per_turn.count()?,
        undo: undo.word()?,
        clock: read_time_control(time)?,
        wait_for_all: wait_for_all.boolean()?,
        away_grace_ms: away_grace.count()?,
        start: start.list(read_cell)?,
        renju: renju.boolean()?,
        opening: opening.word()?,
        rated: rated.boolean()?,
    })))
}

fn read_time_control(field: Field<'_>) -> Read<TimeControl> {
    let Some(fields) = field.object("rules.clock.")? else { return Ok(None) };
    let [initial, increment, first_turn, turn] =
        fields.exactly(["initial_ms", "increment_ms", "first_turn_ms", "turn_ms"])?;
    Ok(Some(TimeControl {
        initial_ms: initial.count()?,
        increment_ms: increment.count()?.unwrap_or(0),
        first_turn_ms: first_turn.count()?,
        turn_ms: turn.count()?,
    }))
}

fn read_seat(field: Field<'_>) -> Read<Seat> {
    let seat = |number| match number {
        1..=64 => Ok(Seat(number as u8)),
        _ => Err(field.refuse(Why::OutOfRange, "takes seat numbers from 1 to 64")),
    };
    field.integer()?.map(seat).transpose()
}

fn read_side(field: Field<'_>) -> Read<Side> {
    let side = |number| match number {
        1 | 2 => Ok(Side(number as u8)),
        _ => Err(field.refuse(Why::OutOfRange, "must be 1 or 2")),
    };
    field.integer()?.map(side).transpose()
}

pub(crate) fn read_cell(field: Field<'_>) -> Read<Cell> {
    let cell = |numbers: Vec<u32>| match numbers[..] {
        [row, col] => Ok(Cell { row, col }),
        _ => Err(field.refuse(Why::WrongValue, "takes cells written as [row, col]")),
    };
    field.list(Field::count)?.map(cell).transpose()
}

pub(crate) fn read_player_id(
    field: Field<'_>,
    parse: fn(&str) -> Result<PlayerId, InvalidPlayerId>,
) -> Read<PlayerId> {
    let parse = |text: String| parse(text.trim()).map_err(|why| field.refuse(Why::WrongValue, why));
    string(field)?.map(parse).transpose()
}

fn read_seq(field: Field<'_>) -> Read<Seq> {
    Ok(field.safe_integer()?.map(Seq))
}

pub(crate) fn string(field: Field<'_>) -> Read<String> {
    Ok(field.text()?.map(String::from))
}

/// Reads a room code or a token, and checks only its length. The server checks that the room or token exists.
fn code_or_token(field: Field<'_>) -> Read<String> {
    match string(field)? {
        Some(text) if text.chars().count() > MAX_CODE_CHARS => {
            Err(field
                .refuse(Why::TooLong, format_args!("is longer than {MAX_CODE_CHARS} characters")))
        }
        text => Ok(text),
    }
}
