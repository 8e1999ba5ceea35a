//! Opens a room for the host (the API key's holder). Every stage is idempotent, so a retry is safe.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::anyhow;
use inarow_protocol::http::{HostRequest, HostedRoom, HostedSeat, SeatToken};
use inarow_protocol::{ErrorCode, GameId, Refusal, RoomCode, Rules, Seat, Token, UndoRule, Why};
use ring::hmac;
use sha2::{Digest, Sha256};

use crate::base::refusals::bad_field;
use crate::league::League;
use crate::league::model::facts::{Fact, game_key};
use crate::league::refusals::unavailable;
use crate::rooms::registry::Failure;
use crate::rooms::{Archive, Control, Open};
use crate::settings::keys::Secret;
use crate::settings::limits::plain_text;
use crate::table::{Hosting, Invitee, Setup, playable_rules};

/// How long invited players have by default to join a room that was created for them.
pub(crate) const DEFAULT_START_WITHIN_MS: u32 = 10 * 60 * 1000;
const MAX_TAG_CHARS: u32 = 128;

/// The first 128 bits of the HMAC of `text`, in hex.
fn hmac_hex(key: &Secret, text: &str) -> String {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key.0), text.as_bytes());
    hex::encode(&tag.as_ref()[..16])
}

/// Derives a seat's token from the API key, so that a retried request gets the same token on any node.
fn token(key: &Secret, room: RoomCode, seat: Seat) -> Token {
    Token(hmac_hex(key, &format!("seat {seat} of {room}")))
}

fn validate_requested_seats(seats: &[HostedSeat], rules: &Rules) -> Result<(), Refusal> {
    let mut seen = HashSet::new();
    let repeated = seats.iter().flat_map(|seat| &seat.player).find(|id| !seen.insert(*id));
    if seats.len() != usize::from(rules.players()) {
        Err(bad_field("seats", Why::OutOfRange, format!("must list all {} seats", rules.players())))
    } else if seats.iter().all(|seat| seat.bot.is_some()) {
        Err(bad_field("seats", Why::WrongValue, "must have at least one person"))
    } else if rules.rated() && seats.iter().any(|seat| seat.player.is_none()) {
        Err(bad_field("seats.player", Why::Rated, "is needed for every seat of a rated game"))
    } else if let Some(player) = repeated {
        Err(bad_field("seats.player", Why::Conflicting, format!("has {player} in two seats")))
    } else {
        Ok(())
    }
}

impl League {
    /// Creates a room with reserved seats for the API key's holder, and returns each seat's token.
    pub(crate) async fn host_room(
        &self,
        key: &Secret,
        mut request: HostRequest,
        idempotency_key: Option<&[u8]>,
    ) -> Result<HostedRoom, Failure> {
        let spec = request.rules.clone().unwrap_or_default().undo(UndoRule::Off);
        let rules = playable_rules(spec, &self.services.policy)?;
        validate_requested_seats(&request.seats, &rules)?;
        for HostedSeat { name, .. } in &mut request.seats {
            let clean = |name: &str| plain_text("seats.name", name, self.services.limits.max_name);
            *name = name.as_deref().map_or(Ok(None), clean)?;
        }
        request.tag =
            request.tag.as_deref().map_or(Ok(None), |tag| plain_text("tag", tag, MAX_TAG_CHARS))?;

        let mut ids = (self.services.log.new_code(), GameId::new(rand::random()));
        let mut is_open = false;
        if let Some(idempotency_key) = idempotency_key {
            let request_hash = hmac_hex(key, &serde_json::json!(request).to_string());
            (ids, is_open) = self.claim_idempotency_key(ids, idempotency_key, request_hash).await?;
        }
        let (room, game_id) = ids;
        let seat_token = |(seat, asked): (Seat, &HostedSeat)| SeatToken {
            seat,
            token: asked.bot.is_none().then(|| token(key, room, seat)),
        };
        let seats = rules.seats().zip(&request.seats).map(seat_token).collect();
        if is_open {
            return Ok(HostedRoom { room, game_id, seats });
        }
        for player in request.seats.iter().flat_map(|seat| &seat.player) {
            self.index.restrictions().refuse_erased("seats.player", player)?;
        }
        let invitee = |(seat, HostedSeat { player, name, bot })| match bot {
            Some(level) => Invitee::Bot { name, level },
            None => Invitee::Person { name, player, token: (&token(key, room, seat)).into() },
        };
        let hosting = Hosting {
            game_id,
            tag: request.tag,
            tournament: None,
            start_within_ms: request.start_within_ms.unwrap_or(DEFAULT_START_WITHIN_MS),
            seats: rules.seats().zip(request.seats).map(invitee).collect(),
        };
        self.open_hosted_room(room, rules, request.public.unwrap_or(false), hosting).await?;
        Ok(HostedRoom { room, game_id, seats })
    }

    /// Returns the room code and game id of the first request with this idempotency key, and whether that room
    /// was opened. A room that was opened must not be opened again, even if it has since been deleted.
    async fn claim_idempotency_key(
        &self,
        (room, id): (RoomCode, GameId),
        idempotency_key: &[u8],
        digest: String,
    ) -> Result<((RoomCode, GameId), bool), Refusal> {
        let key = format!("hosted.{}", hex::encode(&Sha256::digest(idempotency_key)[..16]));
        self.index.write(&key, &Fact::Hosted { request: digest.clone(), room, id }).await?;
        let Some(Fact::Hosted { request, room, id: first }) =
            self.index.internal().fact(&key).await?
        else {
            return Err(unavailable(anyhow!("a fact that was just stored cannot be found")));
        };
        if request != digest {
            let problem = "was used for another request";
            return Err(Refusal::of_field(ErrorCode::Conflict, "Idempotency-Key", problem));
        }
        let is_open = first != id && self.index.internal().fact(&game_key(first)).await?.is_some();
        Ok(((room, first), is_open))
    }

    /// Stores the room, and then registers its game in the ledger. A crash between the two steps is harmless,
    /// because no client knows the room's code yet.
    pub(crate) async fn open_hosted_room(
        &self,
        room: RoomCode,
        rules: Rules,
        public: bool,
        hosting: Hosting,
    ) -> Result<(), Failure> {
        let setup =
            Setup { rules, public, matching: false, seek: false, hosting: Some(Arc::new(hosting)) };
        let mail = |respond| Control::GetProgress { by: None, respond };
        let (progress, _) = self.registry.ask(room, &Open::OrCreate(setup.into()), mail).await?;
        if progress.seq.0 == 0 {
            return Err(unavailable(anyhow!("a hosted room could not be stored")).into());
        }
        // Register only an unfinished game. A game that has ended was already registered when it started.
        if let Some(game) = &progress.unfinished_game {
            self.registrar.register(room, progress.seq, game).await?;
            // If the room was unloaded before the registration, its check for ended games missed this game.
            // Check again.
            if !self.registry.is_loaded(room) {
                self.registrar.schedule_check(room, self.services.time.now());
            }
        }
        Ok(())
    }
}
