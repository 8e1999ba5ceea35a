//! Who gets which seat on entering a room.

use inarow_protocol::{ErrorCode, PlayerId, Refusal, Rules, Seat, Token, Why};

use super::stored::StoredEvent;
use super::{Context, Table, not_allowed};

/// How a connection asks to enter.
#[derive(Clone)]
pub(crate) enum Entrance {
    Watch,
    /// Takes the seat that the token holds, or else the player's own, or else a free one.
    Sit(Applicant),
    /// As `Sit`, in a room that `match` is still filling.
    Match(Applicant),
    Return {
        token: Token,
        has_greeted: bool,
    },
}

#[derive(Clone)]
pub(crate) struct Applicant {
    /// What is to hold the seat from now on.
    pub(crate) token: Token,
    pub(crate) name: Option<String>,
    pub(crate) player: Option<PlayerId>,
    /// Whether the connection has said `hello`, with or without a credential.
    pub(crate) has_greeted: bool,
    /// Why they may not take a new seat, if they may not.
    pub(crate) objection: Option<Box<Refusal>>,
}

impl Applicant {
    /// Refuses someone who may not take a new seat under these rules.
    pub(crate) fn check_eligible(&self, rules: &Rules) -> Result<(), Refusal> {
        self.objection.as_deref().cloned().map_or(Ok(()), Err)?;
        if rules.rated() && self.player.is_none() {
            let message = "a rated game needs a player; say `hello` with a credential first";
            return Err(Refusal::new(ErrorCode::Unauthorized, message).because(Why::Rated));
        }
        check_greeted(self.has_greeted, rules)
    }
}

/// A client from before `hello` knows no openings either, and would draw the wrong board.
fn check_greeted(has_greeted: bool, rules: &Rules) -> Result<(), Refusal> {
    if rules.opening().is_some() && !has_greeted {
        let message =
            "sides change in this game's opening; say `hello` first, to show that you know";
        return Err(not_allowed(Why::NeedsHello, message));
    }
    Ok(())
}

/// The seat that someone gets, and the event that must be stored first.
type Admission = Result<(Option<Seat>, Option<StoredEvent>), Refusal>;

pub(crate) fn banned() -> Refusal {
    not_allowed(Why::Banned, "the host has banned this player or address")
}

impl Table {
    pub(crate) fn has_seat_for(&self, token: &Token) -> bool {
        self.seats.held_by(token.into()).is_some()
    }

    pub(super) fn admit(&self, entrance: &Entrance, context: &Context<'_>) -> Admission {
        match entrance {
            Entrance::Watch => Ok((None, None)),
            Entrance::Match(_) if !self.is_matching() => {
                Err(Refusal::new(ErrorCode::RoomFull, "this match has started")
                    .because(Why::SeatsTaken))
            }
            Entrance::Sit(applicant) | Entrance::Match(applicant) => {
                self.apply_for(applicant, context)
            }
            Entrance::Return { token, has_greeted } => {
                let no_seat =
                    || Refusal::new(ErrorCode::BadToken, "that token holds no seat in this room");
                let seat = self.seats.held_by(token.into()).ok_or_else(no_seat)?;
                check_greeted(*has_greeted, self.rules())?;
                self.take_back(seat, context)
            }
        }
    }

    fn apply_for(&self, applicant: &Applicant, context: &Context<'_>) -> Admission {
        let Applicant { token, name, player, has_greeted, .. } = applicant.clone();
        check_greeted(has_greeted, self.rules())?;
        let token = (&token).into();
        if let Some(seat) = self.seats.held_by(token) {
            return self.take_back(seat, context);
        }
        if let Some(seat) = player.as_ref().and_then(|player| self.seats.seat_of(player)) {
            self.check_history(context)?;
            let mut arrival = self.arrival(seat, context);
            if let Some(StoredEvent { private, .. }) = &mut arrival {
                let replaced =
                    if self.is_hosted() { &mut private.own_token } else { &mut private.token };
                *replaced = Some(token);
            }
            return Ok((Some(seat), arrival));
        }
        applicant.check_eligible(self.rules())?;
        let seat = self.free_seat()?;
        Ok((Some(seat), Some(self.seating(seat, name, player, token, context))))
    }

    /// In a cluster a return is always logged: the player may have been at another node a moment
    /// ago, which only an append can rule out.
    fn take_back(&self, seat: Seat, context: &Context<'_>) -> Admission {
        if self.player_in(seat).is_some_and(|player| context.surroundings.is_banned(player)) {
            return Err(banned());
        }
        let presence = self.seats.get(seat).and_then(|occupant| occupant.presence());
        let is_known = context.here.is_none() && presence.is_some_and(|at| at.is_online_at(None));
        Ok((Some(seat), if is_known { None } else { self.arrival(seat, context) }))
    }
}
