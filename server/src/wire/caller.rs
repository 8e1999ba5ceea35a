//! Who is at the other end of a connection.

use std::net::IpAddr;
use std::sync::Arc;

use inarow_protocol::PlayerId;
use parking_lot::Mutex;

use crate::base::usage::Usage;

pub(crate) struct Caller {
    pub(crate) ip: IpAddr,
    pub(crate) usage: Arc<Usage>,
    pub(crate) players: Mutex<Players>,
}

/// The players that a connection speaks for. A token can hold another's seat, so they may differ.
#[derive(Default)]
pub(crate) struct Players {
    pub(crate) greeted: Option<PlayerId>,
    pub(crate) seated: Option<PlayerId>,
}

impl Caller {
    pub(crate) fn new(ip: IpAddr, usage: Arc<Usage>) -> Self {
        Self { ip: ip.to_canonical(), usage, players: Mutex::default() }
    }
}
