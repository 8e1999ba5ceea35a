//! Forwards one client's requests to the client's room, and answers the requests that need no room.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use inarow_protocol::{
    CloseCode, Envelope, ErrorCode, PlayerId, Refusal, Reply, Request, Rules, RulesSpec, Seat,
    Timestamp, Token, Why,
};
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::app::App;
use super::credentials::Identity;
use super::gate::Address;
use super::seeker::Seeker;
use super::subscription;
use crate::base::refusals::{bad_field, not_allowed};
use crate::rooms::registry::Failure;
use crate::rooms::{
    Command, Join, MailError, Open, Requester, Responder, RoomHandle, Since, no_such_room,
};
use crate::settings::limits::Switch;
use crate::table::{JoinKind, SeatRequest, Setup, banned, playable_rules};
use crate::wire::frame::type_of;
use crate::wire::outbox::Outbox;

/// One WebSocket client's state: the player it has signed in as, and the room it is in.
pub(crate) struct Session<'a> {
    pub(super) app: &'a App,
    pub(super) outbox: &'a Arc<Outbox>,
    address: &'a Address,
    room: Option<RoomHandle>,
    /// Set if matchmaking was filling the room when the client entered it.
    pub(super) seeker: Option<Box<Seeker>>,
    /// The player that the connection has signed in as, with `hello`.
    identity: Option<Box<Identity>>,
    /// Whether the client said in `hello` that it is a program.
    is_program: bool,
    /// The task that sends the lists that the connection has subscribed to.
    subscription: Option<AbortOnDropHandle<()>>,
    /// The id of the request that is being handled.
    pub(super) id: Option<u64>,
    opened_at: Timestamp,
}

impl<'a> Session<'a> {
    pub(crate) fn new(app: &'a App, outbox: &'a Arc<Outbox>, address: &'a Address) -> Self {
        let opened_at = app.services.time.now();
        Self {
            app,
            outbox,
            address,
            room: None,
            seeker: None,
            identity: None,
            is_program: false,
            subscription: None,
            id: None,
            opened_at,
        }
    }

    /// Makes sure that a request gets exactly one answer, after the answers to earlier requests.
    ///
    /// Nearly every request goes straight into the room's mailbox. If a request must wait, this method
    /// returns a future, which the caller must finish before handling the next request. The future is boxed
    /// so that it does not add to the size of every connection's task.
    pub(crate) fn handle(
        &mut self,
        Envelope { id, body: request, .. }: Envelope<Result<Request, Refusal>>,
        received: Instant,
    ) -> Option<BoxFuture<'_, ()>> {
        self.id = id;
        match request {
            request if self.is_withdrawn() => {
                Some(self.handle_withdrawn(request, received).boxed())
            }
            Ok(
                request @ (Request::Create { .. }
                | Request::Join { .. }
                | Request::Match { .. }
                | Request::Hello { .. }
                | Request::Subscribe { .. }
                | Request::Leave),
            ) => Some(self.handle_waiting(request).boxed()),
            request => self.send_to_room(request.and_then(|it| self.check_chat(it)), received),
        }
    }

    /// Sends a request, or its refusal, through the room's mailbox, so that answers stay in order. Returns a
    /// future if the mailbox is full. A connection that is in no room is answered at once.
    pub(super) fn send_to_room(
        &self,
        request: Result<Request, Refusal>,
        received: Instant,
    ) -> Option<BoxFuture<'_, ()>> {
        let (from, time) = (self.current_requester(), &self.app.services.time);
        let Some(RoomHandle { code, mailbox }) = &self.room else {
            let reply = match request {
                Ok(Request::Ping) => Reply::Pong { at: time.date_of(time.at(received)) },
                Ok(_) => Reply::Error(not_in_room_refusal()),
                Err(refusal) => Reply::Error(refusal),
            };
            self.app.services.reply(&from, reply);
            return None;
        };
        if let Ok(request) = &request {
            tracing::trace!(room = %code, request = %type_of(request), "sent to the mailbox");
        }
        let mail = mailbox.try_send(Command::Request { from, request, received }.into());
        let sending = mailbox.send(mail.err()?.into_inner());
        Some(sending.unwrap_or_else(|_| self.close_after_room_fault()).boxed())
    }

    /// Tells the room that this connection has ended. `last_heard` is when its last frame arrived.
    pub(crate) async fn end(self, last_heard: Instant) {
        if let Some(room) = self.room {
            let silent_since = self.outbox.is_aborted().then_some(last_heard);
            let notice = Command::Disconnected { outbox: self.outbox.clone(), silent_since };
            // Sending fails only if the room's task has ended, and then the room needs no notice.
            let _ = room.mailbox.send(notice.into()).await;
        }
    }

    /// Handles a request that changes the connection's player, subscription or room.
    async fn handle_waiting(&mut self, request: Request) {
        let outcome = match request {
            Request::Hello { credential, program } => {
                self.hello(credential, program.unwrap_or(false)).await.map_err(Failure::from)
            }
            Request::Subscribe { lobby } => {
                self.subscribe(lobby == Some(true)).map_err(Failure::from)
            }
            Request::Leave => {
                let from = self.current_requester();
                self.leave_room(|respond| Command::Leave { from, respond }).await
            }
            request => self.enter_room(request).await,
        };
        match outcome {
            Ok(()) => {}
            Err(Failure::Lost) => self.close_after_room_fault(),
            Err(Failure::Refused(refusal)) => {
                if let Some(sending) = self.send_to_room(Err(refusal), Instant::now()) {
                    sending.await;
                }
            }
        }
    }

    /// Signs the connection in as a player. If the `hello` is refused, the previous sign-in stays.
    async fn hello(&mut self, credential: Option<Token>, is_program: bool) -> Result<(), Refusal> {
        self.check_not_in_room()?;
        if self.app.credentials.key_set().is_some() {
            self.address.count_signature_check();
        }
        let identity = match credential {
            Some(Token(text)) => Some(self.app.identify(&text).await?),
            None => None,
        };
        let player = identity.as_ref().map(|identity| identity.player.clone());
        if self.app.league.index.restrictions().bans(self.outbox.caller.ip, player.as_ref()) {
            return Err(banned());
        }
        if let Some(Identity { player, name }) = &identity {
            self.app.adopt_jwt_name(player, name.as_deref(), &self.address.usage).await;
        }
        self.outbox.caller.players.lock().signed_in.clone_from(&player);
        self.identity = identity.map(Box::new);
        self.is_program = is_program;
        self.subscription = None;
        self.app.services.reply(&self.current_requester(), Reply::Welcome { player });
        Ok(())
    }

    fn subscribe(&mut self, wants_lobby: bool) -> Result<(), Refusal> {
        self.check_not_in_room()?;
        self.address.allow_lookup()?;
        self.subscription = None;
        self.app.services.reply(&self.current_requester(), Reply::Subscribed);
        let lobby = wants_lobby.then(|| self.app.live_lobby.subscribe());
        let player = self.identity.as_ref().map(|identity| identity.player.clone());
        self.subscription =
            Some(subscription::start(self.outbox.clone(), &self.app.league, lobby, player));
        Ok(())
    }

    /// Takes the connection out of its room, with the command that `make_leave` builds.
    pub(super) async fn leave_room(
        &mut self,
        make_leave: impl FnOnce(Responder<()>) -> Command,
    ) -> Result<(), Failure> {
        let room = self.room.as_ref().ok_or_else(not_in_room_refusal)?;
        let (respond, response) = oneshot::channel();
        room.mailbox.send(make_leave(respond).into()).await.map_err(|_| Failure::Lost)?;
        match response.await {
            Ok(Ok(())) => {
                self.room = None;
                self.outbox.set_seeking(false);
                self.outbox.caller.players.lock().seated = None;
                Ok(())
            }
            Ok(Err(MailError::Refused(refusal))) => Err(refusal.into()),
            Ok(Err(MailError::Unread)) | Err(_) => Err(Failure::Lost),
        }
    }

    /// Puts the connection in a room, for a `create`, `join` or `match` (matchmaking) request.
    pub(super) async fn enter_room(&mut self, request: Request) -> Result<(), Failure> {
        let App { league, services, registry, matchmaker, .. } = self.app;
        self.check_not_in_room()?;
        if league.index.restrictions().bans_caller(&self.outbox.caller) {
            return Err(banned().into());
        }
        if let Some(identity) = &self.identity {
            league.check_credential(&identity.player).await?;
        }
        let asked_at = services.downtime.earliest_send_time(self.opened_at);
        // Joining writes to the store, so the join is delayed if the address has exceeded its write rate.
        let usage = &self.address.usage;
        let throttle_delay = usage.write_delay();
        if !throttle_delay.is_zero() {
            self.outbox.throttle(throttle_delay).await;
        }
        let join = |kind: &JoinKind, since, respond| {
            let (from, kind) = (self.current_requester(), kind.clone());
            Command::Join(Join {
                from,
                kind,
                since,
                is_program: self.is_program,
                asked_at,
                respond,
            })
        };
        let room = match request.clone() {
            Request::Create { rules, name, public, invite, seat: wanted } => {
                let (rules, invite) =
                    (self.check_rules(rules)?, invite.filter(|ids| !ids.is_empty()));
                check_wanted_seat(wanted, &rules, invite.is_some())?;
                let seat = SeatRequest { wanted, ..self.seat_request(name, random_token())? };
                seat.check_eligible(&rules)?;
                self.address.allow_new_room()?;
                let (code, seat) = (services.log.new_code(), self.with_name(seat).await);
                let kind = match invite {
                    Some(ids) => {
                        let players =
                            league.send_challenge(code, &rules, &seat, ids, usage).await?;
                        JoinKind::Challenge(seat, players)
                    }
                    None => JoinKind::Sit(seat),
                };
                let public = public.unwrap_or(false);
                let open = Open::New(
                    Setup { rules, public, matching: false, seek: false, hosting: None }.into(),
                );
                let outcome = registry.ask(code, &open, |it| join(&kind, None, it)).await;
                if let (Err(Failure::Refused(_)), JoinKind::Challenge(..)) = (&outcome, &kind) {
                    league.end_challenges(&[code]).await?;
                }
                outcome?.1
            }
            Request::Join { room, name, key, token, watch, since, since_at } => {
                let seat = self.seat_request(name, key.unwrap_or_else(random_token))?;
                self.address.allow_join()?;
                let kind = &match (token, watch) {
                    (Some(token), _) => JoinKind::Return(token),
                    (None, Some(true)) => JoinKind::Watch,
                    (None, _) => JoinKind::Sit(self.with_name(seat.clone()).await),
                };
                let code = room.parse().map_err(|_| no_such_room())?;
                let ask =
                    |since| registry.ask(code, &Open::Existing, move |it| join(kind, since, it));
                match ask(since.map(|seq| Since { seq, at: since_at })).await {
                    // The client has events that the log lacks (after a restore, say), so send the whole state.
                    Err(Failure::Refused(it)) if it.code == ErrorCode::Stale => ask(None).await?.1,
                    // A seat in a rated seek is a rated match like any other.
                    Err(Failure::Refused(it)) if it.why == Some(Why::MatchOnly) => {
                        if let Some(player) = &seat.player {
                            league.check_walkouts(player).await?;
                        }
                        let kind = JoinKind::Match(self.with_name(seat).await);
                        registry.ask(code, &Open::Existing, |it| join(&kind, None, it)).await?.1
                    }
                    outcome => outcome?.1,
                }
            }
            Request::Match { rules, name } => {
                let (rules, seat) =
                    (self.check_rules(rules)?, self.seat_request(name, random_token())?);
                seat.check_eligible(&rules)?;
                self.address.allow_join()?;
                if let Some(player) = seat.player.as_ref().filter(|_| rules.rated()) {
                    league.check_walkouts(player).await?;
                }
                let (kind, allow_new_room) =
                    (JoinKind::Match(self.with_name(seat).await), || self.address.allow_new_room());
                matchmaker.seat(&rules, allow_new_room, |it| join(&kind, None, it)).await?
            }
            _ => unreachable!("only create, join and match enter a room"),
        };
        self.room = Some(room);
        self.note_entered(request);
        Ok(())
    }

    fn check_not_in_room(&self) -> Result<(), Refusal> {
        match self.room {
            Some(_) => Err(Refusal::new(ErrorCode::AlreadyInRoom, "leave this room first")),
            None => Ok(()),
        }
    }

    /// Builds a request for a seat. If the player's JWT contains a name, that name overrides `name`.
    fn seat_request(&self, name: Option<String>, token: Token) -> Result<SeatRequest, Refusal> {
        let (limits, identity) = (&self.app.services.limits, self.identity.as_deref());
        let name = limits.name_of(identity.and_then(|it| it.name.as_deref()), name.as_deref())?;
        let player = identity.map(|identity| identity.player.clone());
        let lacks_required_jwt =
            self.app.config.jwt.require_jwt && player.as_ref().is_none_or(PlayerId::is_guest);
        Ok(SeatRequest { token, name, player, lacks_required_jwt, wanted: None })
    }

    /// Gives the player's public name to a request for a seat that has no name.
    async fn with_name(&self, mut seat: SeatRequest) -> SeatRequest {
        if let (None, Some(player)) = (&seat.name, &seat.player) {
            seat.name = self.app.league.name_for_seat(player).await;
        }
        seat
    }

    fn check_rules(&self, spec: Option<Box<RulesSpec>>) -> Result<Rules, Refusal> {
        let spec = *spec.unwrap_or_default();
        // Checking a start position costs CPU, so even a refused one counts against the address's join rate.
        if spec.start.is_some() {
            self.address.allow_join()?;
        }
        playable_rules(spec, &self.app.services.policy)
    }

    /// Cleans the text of a `chat` request, or refuses it. Other requests pass unchanged.
    fn check_chat(&self, mut request: Request) -> Result<Request, Refusal> {
        if let Request::Chat { text } = &mut request {
            if self.app.config.chat == Switch::Off {
                return Err(not_allowed(Why::ChatOff, "this server allows no chat"));
            }
            *text = self.app.services.limits.chat_line(text)?;
        }
        Ok(request)
    }

    pub(super) fn current_requester(&self) -> Requester {
        Requester { outbox: self.outbox.clone(), id: self.id }
    }

    fn close_after_room_fault(&self) {
        self.outbox.close(CloseCode::Fault, "internal fault in this room");
    }
}

fn not_in_room_refusal() -> Refusal {
    Refusal::new(ErrorCode::NotInRoom, "create or join a room first")
}

fn random_token() -> Token {
    Token(hex::encode(rand::random::<[u8; 16]>()))
}

/// Checks the seat that a room's creator asks for.
fn check_wanted_seat(seat: Option<Seat>, rules: &Rules, invites: bool) -> Result<(), Refusal> {
    match seat {
        Some(_) if invites => {
            Err(bad_field("seat", Why::Conflicting, "cannot be given beside `invite`"))
        }
        Some(seat) if rules.side_of(seat).is_none() => Err(bad_field(
            "seat",
            Why::OutOfRange,
            format_args!("must be from 1 to {}", rules.players()),
        )),
        _ => Ok(()),
    }
}
