//! inarow's hosted rooms. Each holds one game, so the next is a new room that both players move to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use ureq::Agent;

use super::inarow::Inarow;
use super::{Client, Event, Status};
use crate::games::Cell;
use crate::link::Link;

static HOST: LazyLock<Agent> = LazyLock::new(|| {
    Agent::config_builder().proxy(None).max_idle_connections_per_host(10).build().into()
});

/// Each member's `join`.
type Joins = [Value; 2];

/// A site does not stop all its games to open one room, so each is opened during the game before it.
struct Pair {
    next: JoinHandle<Result<Joins>>,
    /// The room that only one member has moved to so far.
    half_taken: Option<Joins>,
}

thread_local! {
    static PAIRS: RefCell<HashMap<String, Pair>> = RefCell::default();
}

pub(super) struct Hosted {
    inner: Inarow,
    server: SocketAddr,
    pair: String,
    member: usize,
    /// The member who has seat 1, and so opens.
    opener: usize,
}

pub(super) fn enter(server: SocketAddr, pair: &str, member: usize) -> Result<Hosted> {
    let inner = Inarow(Link::open(server, "/v1/ws")?);
    let mut hosted = Hosted { inner, server, pair: pair.into(), member, opener: 0 };
    hosted.join()?;
    hosted.link().wait_for_message()?;
    Ok(hosted)
}

impl Hosted {
    fn join(&mut self) -> Result<()> {
        let joins = PAIRS.with_borrow_mut(|pairs| {
            let first = || Pair { next: self.host(self.opener), half_taken: None };
            let pair = pairs.entry(self.pair.clone()).or_insert_with(first);
            if let Some(joins) = pair.half_taken.take() {
                return anyhow::Ok(joins);
            }
            let opened = mem::replace(&mut pair.next, self.host(1 - self.opener)).join();
            Ok(pair.half_taken.insert(opened.expect("hosting does not panic")?).clone())
        })?;
        self.inner.link().send_text(&joins[self.member].to_string())
    }

    fn host(&self, opener: usize) -> JoinHandle<Result<Joins>> {
        let seats =
            [0, 1].map(|seat| json!({"player": format!("{}.{}", self.pair, seat ^ opener)}));
        let body = json!({"rules": {"preset": "gomoku"}, "seats": seats}).to_string();
        let request = HOST.post(format!("http://{}/v1/rooms", self.server));
        thread::spawn(move || {
            let key = std::env::var("INAROW_API_KEY").context("hosting needs INAROW_API_KEY")?;
            let mut answer = request.header("Authorization", format!("Bearer {key}")).send(body)?;
            let room: Value = serde_json::from_str(&answer.body_mut().read_to_string()?)?;
            let token = |member: usize| &room["seats"][member ^ opener]["token"];
            Ok([0, 1].map(
                |member| json!({"type": "join", "room": room["room"], "token": token(member)}),
            ))
        })
    }
}

impl Client for Hosted {
    fn link(&mut self) -> &mut Link {
        self.inner.link()
    }

    fn play(&mut self, cell: Cell) -> Result<()> {
        self.inner.play(cell)
    }

    fn ask_for_rematch(&mut self) -> Result<()> {
        self.opener ^= 1;
        self.link().send_text(r#"{"type":"leave"}"#)?;
        self.join()
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Event> {
        let by_member = |status| match status {
            Status::Turn(seat) => Status::Turn(seat ^ self.opener),
            Status::Won(seat) => Status::Won(seat ^ self.opener),
        };
        Ok(match self.inner.decode(bytes)? {
            Event::Moved(cell, status) => Event::Moved(cell, status.map(by_member)),
            other => other,
        })
    }
}
