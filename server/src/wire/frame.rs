//! Whole WebSocket frames, ready for the socket.
//!
//! WebSocket frames from a server are not masked, so the same bytes can be sent to every member of a room.

use bytes::Bytes;
use inarow_protocol::{Envelope, Reply};
use serde::Serialize;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

fn encode_frame(opcode: OpCode, parts: &[&[u8]]) -> Bytes {
    let header = FrameHeader { opcode, ..FrameHeader::default() };
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut frame = Vec::with_capacity(header.len(length as u64) + length);
    header.format(length as u64, &mut frame).expect("writing to a Vec cannot fail");
    parts.iter().for_each(|part| frame.extend_from_slice(part));
    frame.into()
}

/// A text frame holding `parts`, one after another.
pub(crate) fn text(parts: &[&[u8]]) -> Bytes {
    encode_frame(OpCode::Data(Data::Text), parts)
}

/// Builds the frame for the client whose request caused `event`: the event's JSON plus the request's `id`.
pub(crate) fn answer(event: &[u8], id: u64) -> Bytes {
    let unclosed = &event[..event.len() - 1];
    text(&[unclosed, b",\"id\":", itoa::Buffer::new().format(id).as_bytes(), b"}"])
}

pub(crate) fn reply(message: &Envelope<Reply>) -> Bytes {
    text(&[&serde_json::to_vec(message).expect("a reply is valid JSON")])
}

/// Returns the `type` of a request or event, for logging. Other fields could hold names, chat or secrets.
pub(crate) fn type_of(message: &impl Serialize) -> String {
    serde_json::json!(message)["type"].as_str().unwrap_or_default().to_owned()
}

pub(crate) fn ping(payload: &[u8]) -> Bytes {
    encode_frame(OpCode::Control(Control::Ping), &[payload])
}

/// Builds a close frame. `reason` must be at most 123 bytes, to fit in a control frame.
pub(crate) fn close(code: u16, reason: &str) -> Bytes {
    encode_frame(OpCode::Control(Control::Close), &[&code.to_be_bytes(), reason.as_bytes()])
}
