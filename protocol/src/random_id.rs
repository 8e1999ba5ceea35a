//! The ids of games and tournaments.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Declares an id type of 24 random hex digits, and the error type for parsing such an id.
macro_rules! random_id {
    ($(#[$doc:meta])* $id:ident, $invalid:ident, $message:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(try_from = "String", into = "String")]
        pub struct $id([u8; 12]);

        #[doc = concat!("Text that is not a [`", stringify!($id), "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
        #[error($message)]
        #[non_exhaustive]
        pub struct $invalid;

        impl $id {
            #[doc(hidden)]
            pub fn new(random: [u8; 12]) -> Self {
                Self(random)
            }
        }

        impl FromStr for $id {
            type Err = $invalid;

            fn from_str(text: &str) -> Result<Self, $invalid> {
                hex::FromHex::from_hex(text.trim()).map(Self).map_err(|_| $invalid)
            }
        }

        impl fmt::Display for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&hex::encode(self.0))
            }
        }

        impl fmt::Debug for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($id))
            }
        }

        impl TryFrom<String> for $id {
            type Error = $invalid;

            fn try_from(text: String) -> Result<Self, $invalid> {
                text.parse()
            }
        }

        impl From<$id> for String {
            fn from(id: $id) -> Self {
                id.to_string()
            }
        }
    };
}

random_id! {
    /// The id of an archived game: 24 random hex digits, unrelated to its room's code.
    GameId, InvalidGameId, "a game's id is 24 hex digits"
}

random_id! {
    /// The id of a tournament: 24 random hex digits.
    TournamentId, InvalidTournamentId, "a tournament's id is 24 hex digits"
}
