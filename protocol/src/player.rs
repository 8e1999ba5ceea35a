//! A player's id.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

const MAX_ID_CHARS: usize = 128;

/// A player's id: `guest:` followed by 20 hex digits, or the `sub` claim of a site's JWT.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("pattern" = "^[A-Za-z0-9_.:@|-]{1,128}$")))]
#[serde(try_from = "String", into = "String")]
pub struct PlayerId(Arc<str>);

/// The error for text that is not a valid player id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("must be 1 to 128 characters from A-Z, a-z, 0-9 and _.:@|-, and not `.` or `..`")]
#[non_exhaustive]
pub struct InvalidPlayerId;

impl PlayerId {
    /// Parses an id for new use. Unlike `parse`, which must accept every id already stored, this function
    /// refuses `.` and `..`, because in a URL's path those ids would lead to a different route.
    pub fn parse_new(text: &str) -> Result<Self, InvalidPlayerId> {
        if matches!(text, "." | "..") { Err(InvalidPlayerId) } else { text.parse() }
    }

    /// The id as it is written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the id belongs to a guest, rather than to a user who signed in with a site's JWT.
    pub fn is_guest(&self) -> bool {
        self.0.starts_with("guest:")
    }
}

impl FromStr for PlayerId {
    type Err = InvalidPlayerId;

    fn from_str(text: &str) -> Result<Self, InvalidPlayerId> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.:@|-".contains(&byte);
        let is_valid = (1..=MAX_ID_CHARS).contains(&text.len()) && text.bytes().all(is_allowed);
        is_valid.then(|| Self(text.into())).ok_or(InvalidPlayerId)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl TryFrom<String> for PlayerId {
    type Error = InvalidPlayerId;

    fn try_from(text: String) -> Result<Self, InvalidPlayerId> {
        text.parse()
    }
}

impl From<PlayerId> for String {
    fn from(player: PlayerId) -> Self {
        player.to_string()
    }
}
