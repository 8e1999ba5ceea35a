//! Web Push: the request bodies that start and stop a browser's notifications, and the message that it gets.

use serde::Serialize;

use crate::fields::{Field, Fields, Read};
use crate::parse::string;
use crate::{Refusal, RoomCode};

/// A browser's `PushSubscription`, as its `toJSON()` writes it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct PushRequest {
    /// The address at the browser's push service. Keep it secret.
    pub endpoint: String,
    /// Ignored, because the push service tells the server when a subscription has ended.
    pub expiration_time: Option<f64>,
    /// The keys with which messages are encrypted for the browser.
    pub keys: PushKeys,
}

/// A browser's keys for Web Push, in base64url with or without padding.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PushKeys {
    /// The browser's public key, an uncompressed point of P-256.
    pub p256dh: String,
    /// The browser's authentication secret, of 16 bytes.
    pub auth: String,
}

/// Names the one subscription to end. A whole `PushSubscription` is accepted too.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PushRemoval {
    /// The subscription's address at the browser's push service.
    pub endpoint: String,
}

/// What a browser's service worker gets by Web Push, as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PushMessage {
    /// Why the player is wanted.
    pub what: PushCause,
    /// The room in which the player is wanted.
    pub room: RoomCode,
}

/// Why a player who is not in a room gets a push message about the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PushCause {
    /// It has become the player's turn in a slow or untimed game.
    Turn,
    /// Someone has challenged the player.
    Challenge,
    /// The player's game in a tournament has opened.
    Round,
}

const SUBSCRIPTION_FIELDS: [&str; 3] = ["endpoint", "expirationTime", "keys"];

impl PushRequest {
    /// Reads a request's body. The server checks the endpoint and decodes the keys.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let [endpoint, expiration, keys] =
            Fields::of_request(text)?.exactly(SUBSCRIPTION_FIELDS)?;
        Ok(Self {
            endpoint: endpoint.required(string)?,
            expiration_time: expiration.number()?,
            keys: keys.required(read_keys)?,
        })
    }
}

fn read_keys(field: Field<'_>) -> Read<PushKeys> {
    let Some(fields) = field.object("keys.")? else { return Ok(None) };
    let [p256dh, auth] = fields.exactly(["p256dh", "auth"])?;
    Ok(Some(PushKeys { p256dh: p256dh.required(string)?, auth: auth.required(string)? }))
}

impl PushRemoval {
    /// Reads a request's body. Returns `None` if the body is empty.
    pub fn parse(text: &str) -> Result<Option<Self>, Refusal> {
        if text.trim().is_empty() {
            return Ok(None);
        }
        let [endpoint, ..] = Fields::of_request(text)?.exactly(SUBSCRIPTION_FIELDS)?;
        Ok(Some(Self { endpoint: endpoint.required(string)? }))
    }
}
