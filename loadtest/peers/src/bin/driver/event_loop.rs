//! The event loop over all rooms.

use std::io::ErrorKind;
use std::mem;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use inarow_peers::socket::READ_BUFFER_SIZE;
use mio::{Events, Poll, Token, Waker};

use crate::adapter::Client;
use crate::room::{Room, Stats};
use crate::schedule::Schedule;

const WAKER: Token = Token(usize::MAX);

pub(crate) struct EventLoop {
    /// Interrupts [`Self::poll_once`].
    pub(crate) waker: Arc<Waker>,
    poll: Poll,
    events: Events,
    rooms: Vec<Room>,
    /// For each token, the index of a room and the index of a client in that room.
    clients_by_token: Vec<(usize, usize)>,
    schedule: Option<Schedule>,
    stats: Stats,
    read_buffer: Vec<u8>,
    message: Vec<u8>,
}

impl EventLoop {
    pub(crate) fn new() -> Result<Self> {
        let poll = Poll::new()?;
        Ok(Self {
            waker: Arc::new(Waker::new(poll.registry(), WAKER)?),
            poll,
            events: Events::with_capacity(1024),
            rooms: Vec::new(),
            clients_by_token: Vec::new(),
            schedule: None,
            stats: Stats::default(),
            read_buffer: vec![0; READ_BUFFER_SIZE],
            message: Vec::new(),
        })
    }

    pub(crate) fn add_room(&mut self, clients: Vec<Client>) -> Result<()> {
        let number = self.rooms.len();
        for (index, client) in clients.iter().enumerate() {
            client.connection.register(self.poll.registry(), Token(self.clients_by_token.len()))?;
            self.clients_by_token.push((number, index));
        }
        self.rooms.push(Room::new(number, clients));
        // The clients of earlier rooms must answer pings while later rooms are filled.
        self.poll_once(Some(Duration::ZERO))
    }

    pub(crate) fn play(&mut self, rate: Option<NonZeroU32>) -> Result<()> {
        match rate {
            Some(rate) => self.schedule = Some(Schedule::start(rate, Arc::clone(&self.waker))),
            None => self.rooms.iter_mut().try_for_each(Room::play_at_full_speed)?,
        }
        Ok(())
    }

    /// Returns the statistics and resets them. Fails if a room has stalled.
    pub(crate) fn take_stats(&mut self) -> Result<Stats> {
        self.rooms.iter().try_for_each(Room::check_not_stalled)?;
        Ok(mem::take(&mut self.stats))
    }

    /// Waits for input, handles it, and sends the moves that are due.
    pub(crate) fn poll_once(&mut self, timeout: Option<Duration>) -> Result<()> {
        match self.poll.poll(&mut self.events, timeout) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        }
        for event in self.events.iter().filter(|event| event.token() != WAKER) {
            let (number, index) = self.clients_by_token[event.token().0];
            let room = &mut self.rooms[number];
            let name = || format!("client {index} of room {number}");
            room.clients[index]
                .connection
                .read_available(&mut self.read_buffer)
                .with_context(name)?;
            while room.clients[index]
                .connection
                .next_message(&mut self.message)
                .with_context(name)?
            {
                room.handle_message(index, &self.message, &mut self.stats).with_context(name)?;
            }
        }
        while let Some((count, time)) = self.schedule.as_mut().and_then(Schedule::take_due) {
            let number = count % self.rooms.len();
            self.rooms[number].queue_move(time)?;
        }
        Ok(())
    }
}
