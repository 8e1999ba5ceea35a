//! Decides which seat a connection gets when it joins a room.

use std::fmt::Display;

use inarow_protocol::{ErrorCode, Event, PlayerId, Refusal, Rules, Seat, Token, Why};

use super::stored::{StoredEvent, TokenHash};
use super::{Challenged, Context, Table};
use crate::base::refusals::not_allowed;

/// The ways to join a room.
#[derive(Clone)]
pub(crate) enum JoinKind {
    Watch,
    /// Takes the seat that the token belongs to, or else the signed-in player's seat, or else a free seat.
    Sit(SeatRequest),
    /// Takes the first seat of a new room, and reserves the next seats for these players.
    Challenge(SeatRequest, Vec<Challenged>),
    /// Like `Sit`, but refused unless matchmaking is still filling the room.
    Match(SeatRequest),
    /// Returns to the seat that the token belongs to.
    Return(Token),
}

#[derive(Clone)]
pub(crate) struct SeatRequest {
    /// The token that the client will use to return to its seat.
    pub(crate) token: Token,
    pub(crate) name: Option<String>,
    pub(crate) player: Option<PlayerId>,
    /// Whether the server runs with `--require-jwt` and this connection has not presented a JWT.
    pub(crate) lacks_required_jwt: bool,
    /// The seat that a room's creator chose. Anyone else gets the lowest free seat.
    pub(crate) wanted: Option<Seat>,
}

impl SeatRequest {
    /// Refuses a new seat to a client that has not signed in, if the server or a rated game requires that.
    pub(crate) fn check_eligible(&self, rules: &Rules) -> Result<(), Refusal> {
        if self.lacks_required_jwt {
            let message = "only this site's users may play here; say `hello` with a JWT first";
            return Err(Refusal::new(ErrorCode::Unauthorized, message));
        }
        if rules.rated() && self.player.is_none() {
            let message = "a rated game needs a player; say `hello` with a credential first";
            return Err(Refusal::new(ErrorCode::Unauthorized, message).because(Why::Rated));
        }
        Ok(())
    }
}

/// The seat that a joining client gets (`None` for a spectator), and any event that must be stored first.
type Admission = Result<(Option<Seat>, Option<StoredEvent>), Refusal>;

/// The name of a person who gives none. `label` is their seat, or in a tournament four hex digits.
pub(crate) fn default_name(label: impl Display) -> String {
    format!("Player {label}")
}

/// Whether `name` could have come from [`default_name`].
pub(crate) fn is_default_name(name: &str) -> bool {
    name.strip_prefix("Player ").is_some_and(|label| match label.len() {
        4 => label.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')),
        _ => label.parse::<u8>().is_ok_and(|seat| seat <= 64),
    })
}

/// The error that is sent to a banned player or IP address.
pub(crate) fn banned() -> Refusal {
    not_allowed(Why::Banned, "the host has banned this player or address")
}

impl Table {
    pub(crate) fn has_seat_for(&self, token: &Token) -> bool {
        self.seats.held_by(token.into()).is_some()
    }

    /// Decides which seat, if any, a joining client gets, and which event must be stored for that.
    pub(super) fn admit(&self, kind: &JoinKind, context: &Context<'_>) -> Admission {
        match kind {
            JoinKind::Watch => Ok((None, None)),
            JoinKind::Match(_) if !self.is_matching() => {
                Err(Refusal::new(ErrorCode::RoomFull, "this match has started")
                    .because(Why::SeatsTaken))
            }
            // Matchmaking may have moved on to another room, and would then never send anyone here.
            JoinKind::Sit(_)
                if self.seek && self.is_matching() && self.seats.taken().next().is_none() =>
            {
                Err(Refusal::new(ErrorCode::NoSuchRoom, "nobody is waiting in that room any more"))
            }
            // The session then checks the player's walkouts, and asks again with `Match`.
            JoinKind::Sit(_) if self.is_matching() && self.rules().rated() => {
                Err(not_allowed(Why::MatchOnly, "this seat is in a rated match"))
            }
            JoinKind::Sit(request) | JoinKind::Challenge(request, _) | JoinKind::Match(request) => {
                self.pick_seat(request, context)
            }
            JoinKind::Return(token) => {
                let no_seat =
                    || Refusal::new(ErrorCode::BadToken, "that token holds no seat in this room");
                self.return_to(self.seats.held_by(token.into()).ok_or_else(no_seat)?, context)
            }
        }
    }

    fn pick_seat(&self, request: &SeatRequest, context: &Context<'_>) -> Admission {
        let SeatRequest { token, name, player, .. } = request.clone();
        let token = (&token).into();
        if let Some(seat) = self.seats.held_by(token) {
            return self.return_to(seat, context);
        }
        if let Some(seat) = player.as_ref().and_then(|player| self.seats.seat_of(player)) {
            self.check_history(context)?;
            if self.is_invited(seat) {
                request.check_eligible(self.rules())?;
                let name = name.or_else(|| Some(self.seats.get(seat)?.name.to_string()));
                let seated = self.seat_person(seat, name, player, token, context);
                return Ok((Some(seat), Some(seated)));
            }
            let mut arrival = self.arrival(seat, context);
            if let Some(StoredEvent { private, .. }) = &mut arrival {
                let replaced =
                    if self.is_hosted() { &mut private.own_token } else { &mut private.token };
                *replaced = Some(token);
            }
            return Ok((Some(seat), arrival));
        }
        request.check_eligible(self.rules())?;
        let wanted = request.wanted.filter(|&seat| self.seats.get(seat).is_none());
        let seat = wanted.map_or_else(|| self.free_seat(), Ok)?;
        Ok((Some(seat), Some(self.seat_person(seat, name, player, token, context))))
    }

    /// Readmits a player to their seat. In a cluster this always appends an event, which fails if the player has
    /// just connected to another node.
    fn return_to(&self, seat: Seat, context: &Context<'_>) -> Admission {
        if self.player_in(seat).is_some_and(|player| context.environment.is_banned(player)) {
            return Err(banned());
        }
        let presence = self.seats.get(seat).and_then(|occupant| occupant.presence());
        let is_logged_as_online =
            context.this_node.is_none() && presence.is_some_and(|it| it.is_online_at(None));
        Ok((Some(seat), if is_logged_as_online { None } else { self.arrival(seat, context) }))
    }

    /// The lowest free seat, for a new player. Refuses if every seat is taken or a game is running.
    pub(super) fn free_seat(&self) -> Result<Seat, Refusal> {
        let (why, message) = match self.seats.lowest_free() {
            Some(seat) if !self.phase.is_playing() => return Ok(seat),
            Some(_) => (Why::GameNotOver, "no seat can be taken until this game is over"),
            None => (Why::SeatsTaken, "every seat is taken"),
        };
        Err(Refusal::new(ErrorCode::RoomFull, message).because(why))
    }

    /// The event that seats a person who is connected to this node.
    pub(super) fn seat_person(
        &self,
        seat: Seat,
        name: Option<String>,
        player: Option<PlayerId>,
        token: TokenHash,
        context: &Context<'_>,
    ) -> StoredEvent {
        let name = name.unwrap_or_else(|| default_name(seat));
        // A reserved seat that a program had stays marked as a program's.
        let program = self.seats.get(seat).is_some_and(|reserved| reserved.is_program);
        let mut stored =
            self.next_event(Event::Seated { seat, name, bot: None, player, program }, context);
        stored.private.token = Some(token);
        stored
    }
}
