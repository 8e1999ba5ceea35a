//! Tracks which players and addresses are banned, and which players' data has been erased.
//!
//! Every join checks these restrictions, and they must be enforced even while the index is being rebuilt. So
//! they are kept in memory, and loaded directly from the ledger.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;

use inarow_protocol::{PlayerId, Refusal, Timestamp, Why};
use ipnet::IpNet;

use crate::base::damage::DamageReporter;
use crate::base::refusals::bad_field;
use crate::league::model::facts::{BAN, Ban, ERASED, FOREVER, Fact, digest};
use crate::store::ledger::{FactNumber, Ledger};
use crate::wire::caller::Caller;

/// The banned players and addresses, and the players whose data has been erased.
#[derive(Default)]
pub(crate) struct Restrictions {
    bans: BTreeMap<FactNumber, Ban>,
    players: HashMap<String, FactNumber>,
    networks: HashMap<IpNet, FactNumber>,
    /// The prefix lengths in `networks`. An address is looked up once for each length.
    prefix_lengths: BTreeSet<u8>,
    /// Maps an erased player's id hash to a cut-off time. Seats that the player took up to that time are erased.
    erased: HashMap<u128, Timestamp>,
    /// The number of the last ledger entry read, of any kind. During a rebuild, the SQL index is further behind.
    pub(super) last_fact: FactNumber,
    /// The ledger entry number of the latest ban, or 0 if there is none. `last_erasure` is the same for erasures.
    pub(crate) last_ban: FactNumber,
    pub(crate) last_erasure: FactNumber,
}

fn parse_player_id_hash(digest: &str) -> Option<u128> {
    u128::from_str_radix(digest, 16).ok()
}

impl Restrictions {
    /// Loads the bans and erasures up to ledger entry `end`, without reading any other kind of entry.
    pub(super) async fn load(
        ledger: &dyn Ledger,
        end: FactNumber,
        damage: &DamageReporter,
    ) -> anyhow::Result<Self> {
        let mut restrictions = Self { last_fact: end, ..Self::default() };
        let mut bans = BTreeMap::new();
        for kind in [BAN, ERASED] {
            let mut page = ledger.of_kind(kind, None).await?;
            while !page.is_empty() {
                for stored in page.iter().filter(|stored| stored.number <= end) {
                    match Fact::parse(stored)? {
                        // Bans and unbans arrive unordered, so sort them by number before applying them.
                        Some(fact) if kind == BAN => drop(bans.insert(stored.number, fact)),
                        Some(fact) => restrictions.apply(stored.number, &fact),
                        None => damage.report_fact(&stored.key),
                    }
                }
                page = ledger.of_kind(kind, page.pop()).await?;
            }
        }
        bans.iter().for_each(|(number, fact)| restrictions.apply(*number, fact));
        Ok(restrictions)
    }

    /// Applies a ledger entry if it is a ban, an unban or the erasure of a player's data.
    pub(super) fn apply(&mut self, number: FactNumber, fact: &Fact) {
        match fact {
            Fact::Banned { ban } => self.add_ban(number, ban),
            Fact::Unbanned { ban } => {
                let lifted = match ban {
                    Ban::Player(player) => self.players.remove(player),
                    Ban::Address(text) => {
                        text.parse().ok().and_then(|it| self.networks.remove(&it))
                    }
                };
                lifted.and_then(|number| self.bans.remove(&number));
            }
            Fact::Erased { digest, .. } => {
                let Some(digest) = parse_player_id_hash(digest) else { return };
                let until = self.erased.entry(digest).or_default();
                *until = fact.erased_until().max(*until);
                self.last_erasure = self.last_erasure.max(number);
            }
            _ => {}
        }
    }

    fn add_ban(&mut self, number: FactNumber, ban: &Ban) {
        let first = match ban {
            Ban::Player(player) => self.players.entry(player.clone()).or_insert(number),
            Ban::Address(text) => {
                let Ok(network) = text.parse::<IpNet>() else { return };
                self.prefix_lengths.insert(network.prefix_len());
                self.networks.entry(network).or_insert(number)
            }
        };
        self.bans.insert(*first, ban.clone());
        self.last_ban = number;
    }

    pub(crate) fn ban_count(&self) -> usize {
        self.bans.len()
    }

    /// Returns up to `count` bans whose ledger entry number is above `after`, oldest first.
    pub(crate) fn bans_after(&self, after: FactNumber, count: usize) -> Vec<(FactNumber, Ban)> {
        self.bans.range(after + 1..).take(count).map(|(at, ban)| (*at, ban.clone())).collect()
    }

    pub(crate) fn bans_player(&self, player: &PlayerId) -> bool {
        self.players.contains_key(player.as_str())
    }

    fn is_address_banned(&self, ip: IpAddr) -> bool {
        let ip = ip.to_canonical();
        let mut networks =
            self.prefix_lengths.iter().filter_map(|length| IpNet::new(ip, *length).ok());
        networks.any(|network| self.networks.contains_key(&network.trunc()))
    }

    pub(crate) fn bans(&self, ip: IpAddr, player: Option<&PlayerId>) -> bool {
        self.is_address_banned(ip) || player.is_some_and(|player| self.bans_player(player))
    }

    /// Whether the connection's address, or any player who is using the connection, is banned.
    pub(crate) fn bans_caller(&self, caller: &Caller) -> bool {
        let players = caller.players.lock();
        self.is_address_banned(caller.ip)
            || players
                .signed_in
                .iter()
                .chain(&players.seated)
                .any(|player| self.bans_player(player))
    }

    /// Whether an erasure of `player`'s data covers a seat that they took at time `since`.
    pub(crate) fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool {
        let until = || self.erased.get(&parse_player_id_hash(&digest(player))?);
        !self.erased.is_empty() && until().is_some_and(|until| since <= *until)
    }

    pub(crate) fn is_erased_permanently(&self, player: &PlayerId) -> bool {
        self.is_erased(player, FOREVER)
    }

    /// Returns an error for `field` if `player` is an erased guest, so that the id is never stored again.
    pub(crate) fn refuse_erased(&self, field: &str, player: &PlayerId) -> Result<(), Refusal> {
        if !self.is_erased_permanently(player) {
            return Ok(());
        }
        Err(bad_field(field, Why::Erased, "is a guest who has been erased"))
    }
}
