//! Who is kept out, in a form that can be asked on every join.

use std::collections::HashSet;
use std::net::IpAddr;

use inarow_protocol::PlayerId;
use inarow_protocol::http::Ban;
use ipnet::IpNet;

use crate::wire::caller::Caller;

#[derive(Default)]
pub(super) struct Bans {
    players: HashSet<PlayerId>,
    networks: HashSet<IpNet>,
    /// The lengths of those networks' prefixes, so that an address is looked up once for each.
    lengths: HashSet<u8>,
}

impl FromIterator<Ban> for Bans {
    fn from_iter<I: IntoIterator<Item = Ban>>(all: I) -> Self {
        let mut bans = Self::default();
        for ban in all {
            match ban {
                Ban::Player(player) => bans.players.extend([player]),
                Ban::Address(network) => bans.networks.extend(network.parse::<IpNet>()),
            }
        }
        bans.lengths = bans.networks.iter().map(IpNet::prefix_len).collect();
        bans
    }
}

impl Bans {
    pub(super) fn count(&self) -> usize {
        self.players.len() + self.networks.len()
    }

    pub(super) fn has_player(&self, player: &PlayerId) -> bool {
        self.players.contains(player)
    }

    pub(super) fn has_address(&self, ip: IpAddr) -> bool {
        let mut networks = self.lengths.iter().filter_map(|length| IpNet::new(ip, *length).ok());
        networks.any(|network| self.networks.contains(&network.trunc()))
    }

    pub(super) fn has_caller(&self, caller: &Caller) -> bool {
        let players = caller.players.lock();
        self.has_address(caller.ip)
            || players.greeted.iter().chain(&players.seated).any(|player| self.has_player(player))
    }
}
