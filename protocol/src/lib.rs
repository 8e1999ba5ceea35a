//! The types of the inarow protocol: game rules, client requests and server messages.
//!
//! Every type serialises to its form on the wire. There is no I/O here.
//!
//! ```
//! use inarow_protocol::{ErrorCode, Request};
//!
//! let message = Request::parse(r#"{"type":"move","id":7,"row":1,"col":2.0}"#);
//! assert_eq!(message.id, Some(7));
//! assert_eq!(message.body, Ok(Request::Move { row: Some(1), col: 2, seen: None }));
//!
//! let refusal = Request::parse(r#"{"type":"move","column":2}"#).body.unwrap_err();
//! assert_eq!(refusal.code, ErrorCode::BadRequest);
//! assert_eq!(refusal.field.as_deref(), Some("column"));
//! ```
//!
//! # Later releases
//!
//! A later release may add variants and fields to any `#[non_exhaustive]` type, and fields to the variants of
//! messages. Deserialising ignores unknown fields, and returns `Unknown` for a new kind of message, error or
//! game ending. Items hidden from this documentation are for inarow's own crates, and may change.

mod error;
mod event;
mod fields;
#[doc(hidden)]
pub mod http;
mod ids;
mod info;
#[cfg(feature = "js")]
mod js;
mod message;
mod parse;
mod player;
mod random_id;
mod request;
mod room_code;
mod rules;
mod rules_spec;
mod state;
mod status;
mod why;

pub use error::{CloseCode, ErrorCode, Refusal};
pub use event::{Event, RetireReason, RoomEvent};
pub use ids::{Cell, Mark, Seat, Seq, Side, Timestamp, Token};
pub use info::{Info, Me};
#[cfg(feature = "js")]
#[doc(hidden)]
pub use js::JsClient;
pub use message::{Envelope, Reply, ServerMessage};
pub use player::{InvalidPlayerId, PlayerId};
pub use random_id::{GameId, InvalidGameId, InvalidTournamentId, TournamentId};
pub use request::{BotLevel, OfferKind, Request};
pub use room_code::{InvalidRoomCode, RoomCode};
pub use rules::{Rules, RulesError};
pub use rules_spec::{Opening, Preset, RulesSpec, TimeControl, Turns, UndoRule};
pub use state::{ChatLine, LineupEntry, Listing, LobbyPage, Offer, Reservation, SeatState, State};
pub use status::{ClockReading, DrawReason, Forbidden, Phase, RenjuBan, Status, WinReason};
pub use why::Why;
