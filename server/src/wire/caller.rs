//! Identifies the client of a connection: its IP address and its player ids.

use std::net::IpAddr;
use std::sync::Arc;

use inarow_protocol::PlayerId;
use parking_lot::Mutex;

use crate::base::usage::Usage;

/// Who is behind a connection: the client's IP address, its resource usage and its player ids.
pub(crate) struct Caller {
    pub(crate) ip: IpAddr,
    pub(crate) usage: Arc<Usage>,
    pub(crate) players: Mutex<Players>,
}

/// The player that a connection signed in as, and the player whose seat the connection holds. The two can
/// differ, because anyone who has a seat's token can use the seat.
#[derive(Default)]
pub(crate) struct Players {
    pub(crate) signed_in: Option<PlayerId>,
    pub(crate) seated: Option<PlayerId>,
}

impl Caller {
    pub(crate) fn new(ip: IpAddr, usage: Arc<Usage>) -> Self {
        Self { ip: ip.to_canonical(), usage, players: Mutex::default() }
    }
}
