//! Who is asking.

use inarow_protocol::PlayerId;

#[derive(Clone, PartialEq)]
pub(crate) enum Viewer {
    Anyone,
    Player(PlayerId),
    Host,
}

impl Viewer {
    /// Whether they may see what is private to `player`.
    pub(crate) fn speaks_for(&self, player: &PlayerId) -> bool {
        matches!(self, Self::Player(own) if own == player) || *self == Self::Host
    }
}
