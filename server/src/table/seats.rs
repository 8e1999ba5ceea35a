//! A room's seats, and the people and bots who occupy them.

use std::sync::Arc;

use inarow_engine::Game;
use inarow_protocol::{BotLevel, PlayerId, Seat, Seq, Side, Timestamp};
use serde::{Deserialize, Serialize};

use super::stored::{NodeId, TokenHash};

/// The index of `seat` in a list of all the seats. Seats are numbered from 1.
pub(super) fn index(seat: Seat) -> usize {
    usize::from(seat.0) - 1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeatSet(u64);

impl SeatSet {
    fn bit_mask_for(seat: Seat) -> u64 {
        1 << (seat.0 - 1)
    }

    pub(crate) fn contains(self, seat: Seat) -> bool {
        self.0 & Self::bit_mask_for(seat) != 0
    }

    pub(crate) fn count(self) -> u8 {
        self.0.count_ones() as u8
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn insert(&mut self, seat: Seat) {
        self.0 |= Self::bit_mask_for(seat);
    }

    pub(crate) fn remove(&mut self, seat: Seat) {
        self.0 &= !Self::bit_mask_for(seat);
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().map(Self::bit_mask_for).fold(0, |all, bit| all | bit))
    }
}

/// Whether a seat is occupied by a person or a bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Person { token: TokenHash, presence: Presence },
    Bot(BotLevel),
}

/// Whether a person is connected, and to which node, according to the room's log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    Online {
        node: Option<NodeId>,
        since: Timestamp,
    },
    /// If the person's node failed, no time is deducted from their clock until `excused_until`.
    Offline {
        since: Timestamp,
        excused_until: Option<Timestamp>,
    },
}

impl Presence {
    /// Whether the person is connected to the cluster node `wanted`, which is `None` on a single server.
    pub(super) fn is_online_at(self, wanted: Option<NodeId>) -> bool {
        matches!(self, Self::Online { node, .. } if node == wanted)
    }
}

/// The signed-in player who holds a seat, if there is one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Account {
    None,
    /// A signed-in player, who took the seat at time `since`.
    Player {
        player: PlayerId,
        since: Timestamp,
    },
    Erased,
}

impl Account {
    pub(super) fn player(&self) -> Option<&PlayerId> {
        match self {
            Self::Player { player, .. } => Some(player),
            _ => None,
        }
    }
}

/// The person or bot in a seat.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Occupant {
    pub(super) name: Arc<str>,
    pub(super) holder: Holder,
    pub(super) account: Account,
    /// Whether the occupant said in `hello` that it is a program.
    pub(super) is_program: bool,
    /// The `seated` event that gave the occupant the seat.
    pub(super) seated_by: Seq,
    /// In a hosted room, the token that the player got by joining. The token issued to the host also works.
    pub(super) own_token: Option<Box<TokenHash>>,
    /// Whether this occupant was seated when the latest game started.
    pub(super) is_in_lineup: bool,
    /// How many marks on the board this occupant placed, excluding those of a start position or an opening.
    pub(super) marks: usize,
    pub(super) last_moved: Seq,
    /// How many games this occupant's side has won since anyone last took a seat in the room.
    pub(super) wins: u32,
}

impl Occupant {
    pub(super) fn new(name: &str, holder: Holder, account: Account, seated_by: Seq) -> Self {
        Self {
            name: name.into(),
            holder,
            account,
            is_program: false,
            seated_by,
            own_token: None,
            is_in_lineup: false,
            marks: 0,
            last_moved: Seq(0),
            wins: 0,
        }
    }

    pub(super) fn player(&self) -> Option<&PlayerId> {
        self.account.player()
    }

    fn matches_token_hash(&self, hash: TokenHash) -> bool {
        let is_theirs = matches!(self.holder, Holder::Person { token, .. } if token == hash)
            || self.own_token.as_deref() == Some(&hash);
        is_theirs && self.account != Account::Erased
    }

    pub(super) fn bot(&self) -> Option<BotLevel> {
        match self.holder {
            Holder::Bot(level) => Some(level),
            Holder::Person { .. } => None,
        }
    }

    pub(super) fn is_offline(&self) -> bool {
        matches!(self.presence(), Some(Presence::Offline { .. }))
    }

    pub(super) fn presence(&self) -> Option<Presence> {
        match self.holder {
            Holder::Person { presence, .. } => Some(presence),
            Holder::Bot(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Seats(Box<[Option<Occupant>]>);

impl Seats {
    pub(super) fn new(count: u8) -> Self {
        Self(vec![None; count.into()].into())
    }

    pub(super) fn get(&self, seat: Seat) -> Option<&Occupant> {
        self.0.get(usize::from(seat.0).checked_sub(1)?)?.as_ref()
    }

    pub(super) fn get_mut(&mut self, seat: Seat) -> Option<&mut Occupant> {
        self.slot(seat)?.as_mut()
    }

    /// Mutable access to a seat, whether it is empty or taken. Returns `None` if the room has no such seat.
    pub(super) fn slot(&mut self, seat: Seat) -> Option<&mut Option<Occupant>> {
        self.0.get_mut(usize::from(seat.0).checked_sub(1)?)
    }

    pub(super) fn taken(&self) -> impl Iterator<Item = (Seat, &Occupant)> {
        self.0.iter().zip(1..).filter_map(|(slot, number)| Some((Seat(number), slot.as_ref()?)))
    }

    pub(super) fn names_and_accounts(
        &mut self,
    ) -> impl Iterator<Item = (&mut Arc<str>, &mut Account)> {
        self.0.iter_mut().flatten().map(|occupant| (&mut occupant.name, &mut occupant.account))
    }

    pub(super) fn lowest_free(&self) -> Option<Seat> {
        self.0.iter().position(Option::is_none).map(|index| Seat(index as u8 + 1))
    }

    /// The seat whose secret token has this hash, if there is one.
    pub(super) fn held_by(&self, hash: TokenHash) -> Option<Seat> {
        self.taken().find(|(_, occupant)| occupant.matches_token_hash(hash)).map(|(seat, _)| seat)
    }

    pub(super) fn seat_of(&self, player: &PlayerId) -> Option<Seat> {
        self.taken().find(|(_, occupant)| occupant.player() == Some(player)).map(|(seat, _)| seat)
    }

    /// The people who are online, in seat order. Bots run on the node of the first such person.
    pub(super) fn online(&self) -> impl Iterator<Item = (Seat, Presence)> {
        let people = self.taken().filter_map(|(seat, who)| Some((seat, who.presence()?)));
        people.filter(|(_, presence)| matches!(presence, Presence::Online { .. }))
    }

    pub(super) fn anyone_offline(&self) -> bool {
        self.taken().any(|(_, occupant)| occupant.is_offline())
    }

    pub(super) fn start_game(&mut self) {
        for occupant in self.0.iter_mut().flatten() {
            occupant.is_in_lineup = true;
            occupant.marks = 0;
        }
    }

    pub(super) fn reset_wins(&mut self) {
        self.0.iter_mut().flatten().for_each(|occupant| occupant.wins = 0);
    }

    /// Adds `change`, which is 1 or -1, to the wins of everyone who is seated on `side`.
    pub(super) fn add_wins(&mut self, game: &Game, side: Side, change: i32) {
        for seat in game.rules().seats().filter(|&seat| game.side_of(seat) == Some(side)) {
            if let Some(occupant) = self.get_mut(seat) {
                occupant.wins = occupant.wins.saturating_add_signed(change);
            }
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        const TYPICAL_NAME_BYTES: usize = 32;
        self.0.len() * (size_of::<Option<Occupant>>() + TYPICAL_NAME_BYTES)
    }
}
