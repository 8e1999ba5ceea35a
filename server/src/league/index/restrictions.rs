//! Who is banned and who is erased.
//!
//! These are asked about on every join and must hold from the first connection, even while the
//! index's tables are being built. So they are in memory, and are read straight from the ledger.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;

use futures::TryStreamExt;
use inarow_protocol::{ErrorCode, PlayerId, Refusal, Timestamp, Why};
use ipnet::IpNet;

use crate::base::damage::Damage;
use crate::league::model::facts::{BAN, Ban, ERASED, FOR_GOOD, Fact, digest};
use crate::store::ledger::{Ledger, Position};
use crate::wire::caller::Caller;

#[derive(Default)]
pub(crate) struct Restrictions {
    bans: BTreeMap<Position, Ban>,
    players: HashMap<String, Position>,
    networks: HashMap<IpNet, Position>,
    /// The lengths of those networks' prefixes, so that an address is looked up once for each.
    lengths: BTreeSet<u8>,
    /// By a player's digest, the last time at which a seat that they took is erased.
    erased: HashMap<u128, Timestamp>,
    /// The position of the latest ban, and of the latest erasure.
    pub(super) last_ban: Position,
    pub(super) last_erasure: Position,
}

fn as_number(digest: &str) -> Option<u128> {
    u128::from_str_radix(digest, 16).ok()
}

impl Restrictions {
    /// The restrictions as of `end`, from only the facts that concern them.
    pub(super) async fn load(
        ledger: &dyn Ledger,
        end: Position,
        damage: &Damage,
    ) -> anyhow::Result<Self> {
        let (mut restrictions, mut bans) = (Self::default(), BTreeMap::new());
        for kind in [BAN, ERASED] {
            let mut pages = ledger.of_kind(kind);
            while let Some(page) = pages.try_next().await? {
                for filed in page.iter().filter(|filed| filed.position <= end) {
                    match Fact::read(filed)? {
                        // Only the order of bans and their liftings matters.
                        Some(fact) if kind == BAN => drop(bans.insert(filed.position, fact)),
                        Some(fact) => restrictions.apply(filed.position, &fact),
                        None => damage.note_fact(&filed.key),
                    }
                }
            }
        }
        bans.iter().for_each(|(position, fact)| restrictions.apply(*position, fact));
        Ok(restrictions)
    }

    pub(super) fn apply(&mut self, position: Position, fact: &Fact) {
        match fact {
            Fact::Banned { ban } => self.ban(position, ban),
            Fact::Unbanned { ban } => {
                let lifted = match ban {
                    Ban::Player(player) => self.players.remove(player),
                    Ban::Address(text) => {
                        text.parse().ok().and_then(|it| self.networks.remove(&it))
                    }
                };
                lifted.and_then(|position| self.bans.remove(&position));
            }
            Fact::Erased { digest, .. } => {
                let Some(digest) = as_number(digest) else { return };
                let until = self.erased.entry(digest).or_default();
                *until = fact.erases_until().max(*until);
                self.last_erasure = self.last_erasure.max(position);
            }
            _ => {}
        }
    }

    fn ban(&mut self, position: Position, ban: &Ban) {
        let first = match ban {
            Ban::Player(player) => self.players.entry(player.clone()).or_insert(position),
            Ban::Address(text) => {
                let Ok(network) = text.parse::<IpNet>() else { return };
                self.lengths.insert(network.prefix_len());
                self.networks.entry(network).or_insert(position)
            }
        };
        self.bans.insert(*first, ban.clone());
        self.last_ban = position;
    }

    pub(crate) fn ban_count(&self) -> usize {
        self.bans.len()
    }

    /// Oldest first.
    pub(crate) fn bans_after(&self, after: Position, count: usize) -> Vec<(Position, Ban)> {
        self.bans.range(after + 1..).take(count).map(|(at, ban)| (*at, ban.clone())).collect()
    }

    pub(crate) fn bans_player(&self, player: &PlayerId) -> bool {
        self.players.contains_key(player.as_str())
    }

    fn bans_address(&self, ip: IpAddr) -> bool {
        let ip = ip.to_canonical();
        let mut networks = self.lengths.iter().filter_map(|length| IpNet::new(ip, *length).ok());
        networks.any(|network| self.networks.contains_key(&network.trunc()))
    }

    pub(crate) fn bans(&self, ip: IpAddr, player: Option<&PlayerId>) -> bool {
        self.bans_address(ip) || player.is_some_and(|player| self.bans_player(player))
    }

    /// Whether a connection's address is banned, or a player that it speaks for.
    pub(crate) fn bans_caller(&self, caller: &Caller) -> bool {
        let players = caller.players.lock();
        self.bans_address(caller.ip)
            || players.greeted.iter().chain(&players.seated).any(|player| self.bans_player(player))
    }

    /// A number that changes with each erasure, and is 0 before the first.
    pub(crate) fn last_erasure(&self) -> Position {
        self.last_erasure
    }

    /// Whether a seat that `player` took at `since` is erased.
    pub(crate) fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool {
        let until = || self.erased.get(&as_number(&digest(player))?);
        !self.erased.is_empty() && until().is_some_and(|until| since <= *until)
    }

    pub(crate) fn is_erased_for_good(&self, player: &PlayerId) -> bool {
        self.is_erased(player, FOR_GOOD)
    }

    /// Keeps the host from storing an erased guest's id, which `field` holds, all over again.
    pub(crate) fn refuse_erased(&self, field: &str, player: &PlayerId) -> Result<(), Refusal> {
        if !self.is_erased_for_good(player) {
            return Ok(());
        }
        let problem = "is a guest who has been erased";
        Err(Refusal::of_field(ErrorCode::BadRequest, field, problem).because(Why::Erased))
    }
}
