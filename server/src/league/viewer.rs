//! Who made a request, which decides what they may see.

use inarow_protocol::PlayerId;

#[derive(Clone, PartialEq)]
pub(crate) enum Viewer {
    Anyone,
    Player(PlayerId),
    Host,
}

impl Viewer {
    /// Whether the viewer is `player` or the host.
    pub(crate) fn can_act_for(&self, player: &PlayerId) -> bool {
        matches!(self, Self::Player(own) if own == player) || *self == Self::Host
    }
}
