//! Writes and reads the commonest event, a one-mark move that passes the turn, for much less than the
//! general way costs. A debug build checks that the two ways agree.

use inarow_protocol::{Event, Phase, RoomEvent, Seat, Seq, Status, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;

const BEGINNING: &str = r#"{"type":"moved","seat":"#;

/// Gives `None` and writes nothing for any other event.
pub(super) fn write(public: &RoomEvent, lines: &mut Vec<u8>) -> Option<()> {
    let Event::Moved { seat, row, col, status } = &public.event else { return None };
    let Phase::Playing { turn: Some(turn), marks_left: None } = status.phase else { return None };
    if public.side.or(status.black).is_some() {
        return None;
    }
    let mut put = |text: &str, number: u64| {
        lines.extend_from_slice(text.as_bytes());
        lines.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    };
    put(BEGINNING, seat.0.into());
    put(r#","row":"#, (*row).into());
    put(r#","col":"#, (*col).into());
    put(r#","status":{"state":"playing","turn":"#, turn.0.into());
    for (index, ms) in status.clocks_ms.iter().flatten().enumerate() {
        put(if index == 0 { r#","clocks_ms":["# } else { "," }, *ms);
    }
    status.turn_ms.inspect(|ms| put(r#"],"turn_ms":"#, *ms));
    let ends_in_list = status.clocks_ms.is_some() && status.turn_ms.is_none();
    put(if ends_in_list { r#"]},"seq":"# } else { r#"},"seq":"# }, public.seq.0);
    put(r#","at":"#, public.at.0);
    lines.push(b'}');
    Some(())
}

/// Gives `None` for any other event.
pub(super) fn read(json: &[u8]) -> Option<RoomEvent> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Move<'a> {
        #[serde(rename = "type")]
        _type: IgnoredAny,
        seat: Seat,
        row: u32,
        col: u32,
        #[serde(borrow)]
        status: Turn<'a>,
        seq: Seq,
        at: Timestamp,
    }
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Turn<'a> {
        state: &'a str,
        turn: Option<Seat>,
        clocks_ms: Option<Vec<u64>>,
        turn_ms: Option<u64>,
    }

    let json = str::from_utf8(json).ok().filter(|json| json.starts_with(BEGINNING))?;
    let Move { seat, row, col, status, seq, at, .. } = serde_json::from_str(json).ok()?;
    let Turn { state: "playing", turn, clocks_ms, turn_ms } = status else { return None };
    let mut status = Status::new(Phase::Playing { turn, marks_left: None }, clocks_ms);
    status.turn_ms = turn_ms;
    Some(RoomEvent::new(Event::Moved { seat, row, col, status }, seq, at))
}
