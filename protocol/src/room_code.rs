//! Room codes: hard to guess, easy to read aloud.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Crockford's base 32, which leaves out I, L, O and U.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The number of random characters in a code. In a cluster, an extra first character names the room's shard.
const LENGTH: usize = 10;
const BITS_PER_CHARACTER: usize = 5;
const RANDOM_BITS: usize = LENGTH * BITS_PER_CHARACTER;

/// The name of a room, such as `7KQ2M9XD4T`.
///
/// Parsing ignores letter case, spaces and punctuation. It reads the letter O as 0, and I or L as 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct RoomCode(u64);

/// The error for text that is not a valid room code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room code is 10 or 11 letters and digits")]
pub struct InvalidRoomCode;

impl RoomCode {
    /// The highest shard number that fits in a room code. A shard is a partition of a cluster's store.
    #[doc(hidden)]
    pub const MAX_SHARD: u8 = 31;

    /// Builds a code from the low 5 bits of `shard` and the low 50 bits of `random`. A server outside a
    /// cluster uses shard 0, which is omitted from the code's text.
    #[doc(hidden)]
    pub fn new(shard: u8, random: u64) -> Self {
        Self::from_bits(u64::from(shard) << RANDOM_BITS | random & ((1 << RANDOM_BITS) - 1))
    }

    /// The number of the partition of a cluster's store that holds the room; 0 outside a cluster.
    #[doc(hidden)]
    pub fn shard(self) -> u8 {
        (self.0 >> RANDOM_BITS) as u8
    }

    /// The code for the low 55 bits of `bits`.
    #[doc(hidden)]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits & ((1 << (RANDOM_BITS + BITS_PER_CHARACTER)) - 1))
    }

    fn text_len(self) -> usize {
        LENGTH + usize::from(self.shard() > 0)
    }

    /// The code as a number.
    #[doc(hidden)]
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

impl FromStr for RoomCode {
    type Err = InvalidRoomCode;

    fn from_str(text: &str) -> Result<Self, InvalidRoomCode> {
        let (mut bits, mut length) = (0, 0);
        for character in text.chars().filter(|c| c.is_alphanumeric()) {
            let meant = match character.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            };
            let digit = ALPHABET.iter().position(|c| char::from(*c) == meant);
            bits = bits << BITS_PER_CHARACTER | digit.ok_or(InvalidRoomCode)? as u64;
            length += 1;
        }
        Some(Self::from_bits(bits)).filter(|code| code.text_len() == length).ok_or(InvalidRoomCode)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.text_len()).rev().try_for_each(|place| {
            let digit = (self.0 >> (place * BITS_PER_CHARACTER)) % 32;
            f.write_char(char::from(ALPHABET[digit as usize]))
        })
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RoomCode({self})")
    }
}

impl TryFrom<String> for RoomCode {
    type Error = InvalidRoomCode;

    fn try_from(text: String) -> Result<Self, InvalidRoomCode> {
        text.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.to_string()
    }
}
