//! One client's requests: which room they go to, and the answers that need no room.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use inarow_protocol::{
    CloseCode, Envelope, ErrorCode, PlayerId, Refusal, Reply, Request, RoomCode, Rules, RulesSpec,
    Timestamp, Token, Why,
};
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::app::App;
use super::credentials::Identity;
use super::gate::Address;
use crate::rooms::history::Since;
use crate::rooms::registry::Failure;
use crate::rooms::{Asker, Bounce, Done, Join, Mail, Mailbox, Open, no_such_room};
use crate::settings::limits::Switch;
use crate::table::{Applicant, Entrance, Setup, banned, playable_rules};
use crate::wire::outbox::Outbox;

pub(crate) struct Session<'a> {
    app: &'a App,
    outbox: &'a Arc<Outbox>,
    address: &'a Address,
    room: Option<Mailbox>,
    /// Who the connection has said that it is.
    identity: Option<Box<Identity>>,
    has_greeted: bool,
    /// The id of the request in hand.
    id: Option<u64>,
    opened_at: Timestamp,
}

impl<'a> Session<'a> {
    pub(crate) fn new(app: &'a App, outbox: &'a Arc<Outbox>, address: &'a Address) -> Self {
        Self {
            app,
            outbox,
            address,
            room: None,
            identity: None,
            has_greeted: false,
            id: None,
            opened_at: app.services.time.now(),
        }
    }

    /// Sees to it that a request gets its one answer, after the answers to those before it.
    ///
    /// Nearly every request goes straight into the room's mailbox. The few that must wait give a
    /// future, which has to finish before the next request. It is boxed so that they do not set the
    /// size of every connection's task.
    pub(crate) fn handle(
        &mut self,
        Envelope { id, since_at, body: request, .. }: Envelope<Result<Request, Refusal>>,
        received: Instant,
    ) -> Option<BoxFuture<'_, ()>> {
        self.id = id;
        let mail = match request {
            Ok(
                request @ (Request::Create { .. }
                | Request::Join { .. }
                | Request::Match { .. }
                | Request::Leave),
            ) => return Some(self.change_room(request, since_at).boxed()),
            Ok(Request::Hello { credential }) => return Some(self.hello(credential).boxed()),
            Ok(Request::Ping) => {
                let time = &self.app.services.time;
                self.relay(Reply::Pong { at: time.date_of(time.at(received)) })
            }
            Ok(request) => match self.check(request) {
                Ok(Request::Clocks) => Mail::Clocks { from: self.asker() },
                Ok(request) => Mail::Request { from: self.asker(), request, received },
                Err(refusal) => self.relay(Reply::Error(refusal)),
            },
            Err(refusal) => self.relay(Reply::Error(refusal)),
        };
        self.post(mail)
    }

    /// Tells the room that this connection has ended.
    pub(crate) async fn end(self) {
        if let Some(room) = self.room {
            // A room that has ended need not be told.
            let _ = room.send(Box::new(Mail::Gone { outbox: self.outbox.clone() })).await;
        }
    }

    async fn hello(&mut self, credential: Option<Token>) {
        let player = self.greet(credential).await;
        self.answer(player.map_or_else(Reply::Error, |player| Reply::Welcome { player })).await;
    }

    /// A `hello` that is refused leaves the connection as it was.
    async fn greet(&mut self, credential: Option<Token>) -> Result<Option<PlayerId>, Refusal> {
        self.check_outside()?;
        let identity = match credential {
            Some(Token(text)) => Some(self.app.identify(&text).await?),
            None => None,
        };
        let player = identity.as_ref().map(|identity| identity.player.clone());
        if self.app.league.index.restrictions().bans(self.outbox.caller.ip, player.as_ref()) {
            return Err(banned());
        }
        self.outbox.caller.players.lock().greeted.clone_from(&player);
        (self.identity, self.has_greeted) = (identity.map(Box::new), true);
        Ok(player)
    }

    fn check_outside(&self) -> Result<(), Refusal> {
        match self.room {
            Some(_) => Err(Refusal::new(ErrorCode::AlreadyInRoom, "leave this room first")),
            None => Ok(()),
        }
    }

    /// Someone who asks for a seat under `name`. A name from their site comes first.
    fn applicant(&self, name: Option<String>, token: Token) -> Result<Applicant, Refusal> {
        let (limits, identity) = (&self.app.services.limits, self.identity.as_deref());
        let name = limits.name_of(identity.and_then(|it| it.name.as_deref()), name.as_deref())?;
        let player = identity.map(|identity| identity.player.clone());
        let is_stranger =
            self.app.config.keys.require_jwt && player.as_ref().is_none_or(PlayerId::is_guest);
        let objection = is_stranger.then(|| {
            let message = "only this site's users may play here; say `hello` with a JWT first";
            Box::new(Refusal::new(ErrorCode::Unauthorized, message))
        });
        Ok(Applicant { token, name, player, has_greeted: self.has_greeted, objection })
    }

    fn rules(&self, spec: Option<Box<RulesSpec>>) -> Result<Rules, Refusal> {
        let spec = *spec.unwrap_or_default();
        // Trying out a start position is work, even if it is then refused.
        if spec.start.is_some() {
            self.address.allow_join()?;
        }
        playable_rules(spec, self.app.services.limits.max_marks)
    }

    /// A request that is fit to send to the room.
    fn check(&self, mut request: Request) -> Result<Request, Refusal> {
        if let Request::Chat { text } = &mut request {
            if self.app.config.chat == Switch::Off {
                let refusal = Refusal::new(ErrorCode::NotAllowed, "this server allows no chat");
                return Err(refusal.because(Why::ChatOff));
            }
            *text = self.app.services.limits.chat_line(text)?;
        }
        self.room.as_ref().map(|_| request).ok_or_else(not_in_room)
    }

    fn asker(&self) -> Asker {
        Asker { outbox: self.outbox.clone(), id: self.id }
    }

    fn relay(&self, reply: Reply) -> Mail {
        Mail::Relay { to: self.asker(), reply }
    }

    /// Gives a future if the mailbox is full. Outside a room no earlier answer is awaited, so a
    /// reply goes out at once.
    fn post(&self, mail: Mail) -> Option<BoxFuture<'_, ()>> {
        let Some(room) = &self.room else {
            if let Mail::Relay { to, reply } = mail {
                self.app.services.reply(&to, reply);
            }
            return None;
        };
        let mail = room.try_send(Box::new(mail)).err()?.into_inner();
        Some(room.send(mail).unwrap_or_else(|_| self.lose_room()).boxed())
    }

    async fn answer(&self, reply: Reply) {
        if let Some(posted) = self.post(self.relay(reply)) {
            posted.await;
        }
    }

    fn lose_room(&self) {
        self.outbox.close(CloseCode::Fault, "internal fault in this room");
    }

    async fn change_room(&mut self, request: Request, since_at: Option<Timestamp>) {
        let outcome = match request {
            Request::Leave => self.leave().await,
            request => self.enter(request, since_at).await,
        };
        match outcome {
            Ok(()) => {}
            Err(Failure::Lost) => self.lose_room(),
            Err(Failure::Refused(refusal)) => self.answer(Reply::Error(refusal)).await,
        }
    }

    async fn leave(&mut self) -> Result<(), Failure> {
        let (done, outcome) = oneshot::channel();
        let mail = Box::new(Mail::Leave { from: self.asker(), done });
        self.room.as_ref().ok_or_else(not_in_room)?.send(mail).await.map_err(|_| Failure::Lost)?;
        match outcome.await {
            Ok(Ok(())) => {
                self.room = None;
                self.outbox.caller.players.lock().seated = None;
            }
            Ok(Err(Bounce::Refused(refusal))) => return Err(refusal.into()),
            Ok(Err(Bounce::Unread)) | Err(_) => return Err(Failure::Lost),
        }
        Ok(())
    }

    async fn enter(
        &mut self,
        request: Request,
        since_at: Option<Timestamp>,
    ) -> Result<(), Failure> {
        self.check_outside()?;
        if self.app.league.index.restrictions().bans_caller(&self.outbox.caller) {
            return Err(banned().into());
        }
        if let Some(identity) = &self.identity {
            self.app.league.erasures.check_credential(&identity.player).await?;
        }
        let asked_at = self.app.services.downtime.earliest_sending(self.opened_at);
        // Entering is stored too, and a new connection has not yet waited for its address's writes.
        let debt = self.address.usage.write_debt();
        if !debt.is_zero() {
            self.outbox.hold(debt).await;
        }
        match request {
            Request::Create { rules, name, public } => {
                let (rules, applicant) = (self.rules(rules)?, self.applicant(name, new_token())?);
                applicant.check_eligible(&rules)?;
                let public = public.unwrap_or(false);
                let setup = Setup { rules, public, matching: false, hosting: None };
                self.address.allow_new_room()?;
                let entrance = (Entrance::Sit(applicant), asked_at);
                self.join(
                    self.app.services.log.new_code(),
                    &Open::New(setup.into()),
                    &entrance,
                    None,
                )
                .await
            }
            Request::Join { room, name, key, token, watch, since } => {
                let applicant = self.applicant(name, key.unwrap_or_else(new_token))?;
                self.address.allow_join()?;
                let entrance = match (token, watch) {
                    (Some(token), _) => Entrance::Return { token, has_greeted: self.has_greeted },
                    (None, Some(true)) => Entrance::Watch,
                    (None, _) => Entrance::Sit(applicant),
                };
                let entrance = (entrance, asked_at);
                let room = room.parse().map_err(|_| no_such_room())?;
                let since = since.map(|seq| Since { seq, at: since_at });
                match self.join(room, &Open::Existing, &entrance, since).await {
                    // The client has events that the log does not, as after restoring a backup.
                    Err(Failure::Refused(refusal)) if refusal.code == ErrorCode::Stale => {
                        self.join(room, &Open::Existing, &entrance, None).await
                    }
                    outcome => outcome,
                }
            }
            Request::Match { rules, name } => {
                self.find_match(&self.rules(rules)?, self.applicant(name, new_token())?, asked_at)
                    .await
            }
            _ => unreachable!("only create, join and match enter a room"),
        }
    }

    async fn find_match(
        &mut self,
        rules: &Rules,
        applicant: Applicant,
        asked_at: Timestamp,
    ) -> Result<(), Failure> {
        applicant.check_eligible(rules)?;
        self.address.allow_join()?;
        let entrance = (Entrance::Match(applicant), asked_at);
        let allow_new_room = || self.address.allow_new_room();
        let mail = |done| self.join_mail(&entrance, None, done);
        self.room = Some(self.app.matchmaker.seat(rules, allow_new_room, mail).await?);
        Ok(())
    }

    async fn join(
        &mut self,
        room: RoomCode,
        open: &Open,
        entrance: &(Entrance, Timestamp),
        since: Option<Since>,
    ) -> Result<(), Failure> {
        let mail = |done| self.join_mail(entrance, since, done);
        let ((), mailbox) = self.app.registry.ask(room, open, mail).await?;
        self.room = Some(mailbox);
        Ok(())
    }

    fn join_mail(
        &self,
        (entrance, asked_at): &(Entrance, Timestamp),
        since: Option<Since>,
        done: Done<()>,
    ) -> Mail {
        Mail::Join(Join {
            from: self.asker(),
            entrance: entrance.clone(),
            since,
            asked_at: *asked_at,
            done,
        })
    }
}

fn not_in_room() -> Refusal {
    Refusal::new(ErrorCode::NotInRoom, "create or join a room first")
}

fn new_token() -> Token {
    Token(hex::encode(rand::random::<[u8; 16]>()))
}
