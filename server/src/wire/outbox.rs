//! The sending half of a connection: a queue of frames, bounded in bytes, and the socket it feeds.
//!
//! The task that queues frames also tries a non-blocking write. The socket nearly always accepts everything,
//! so the connection's own task need not wake. Otherwise the connection's task sends the rest as the client
//! reads.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::{self, IoSlice};
use std::net::Shutdown;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Poll, Waker};
use std::time::Duration;

use bytes::{Buf, Bytes};
use inarow_protocol::CloseCode;
use parking_lot::Mutex;
use socket2::SockRef;
use tokio::net::tcp::OwnedWriteHalf;
use tokio::time::{Instant, sleep_until};

use super::caller::Caller;
use super::frame;
use super::round_trip::RoundTrip;
use super::tls::Tls;
use crate::base::limit_log;

/// The approximate limit on bytes per system call. It bounds how long a room spends writing to one client.
const WRITE_BYTES: usize = 64 * 1024;
/// The most buffers that a system call takes (`IOV_MAX`).
const WRITE_FRAMES: usize = 1024;

/// The sending half of a WebSocket connection: the socket, and a bounded queue of unsent frames.
pub(crate) struct Outbox {
    socket: OwnedWriteHalf,
    pub(crate) tls: Option<Box<Tls>>,
    /// A `usize` here would take every connection's outbox past an allocation of 256 bytes.
    max_backlog: u32,
    /// Whether the client has been active since the ping task last called `take_alive`.
    alive: AtomicBool,
    /// Whether the client is waiting in a room that matchmaking is filling.
    seeking: AtomicBool,
    queue: Mutex<FrameQueue>,
    pub(crate) round_trip: RoundTrip,
    pub(crate) caller: Caller,
}

#[derive(Default)]
struct FrameQueue {
    frames: VecDeque<Bytes>,
    bytes: usize,
    /// How many bytes may be queued beyond `--max-backlog`, until the queue next empties.
    extra_backlog: usize,
    /// Whether the first queued frame is partly sent, or is encrypted. If so, no frame may be inserted before it.
    mid_frame: bool,
    /// A pong to send ahead of the queued frames. Only the client's latest ping needs an answer.
    pong: Option<Bytes>,
    /// Whether the last write left frames unsent, which the connection's task must now send.
    stalled: bool,
    closed: bool,
    /// Whether the connection was cut off before either side had begun to close it.
    aborted: bool,
    task: Option<Waker>,
}

impl FrameQueue {
    fn push(&mut self, frame: Bytes) {
        self.bytes += frame.len();
        self.frames.push_back(frame);
    }

    fn push_or_close_if_full(&mut self, max_backlog: u32, frame: Bytes) {
        if self.closed {
            return;
        }
        if self.stalled && self.bytes + frame.len() > max_backlog as usize + self.extra_backlog {
            limit_log::reached("unsent events for a connection (--max-backlog)");
            self.drop_backlog();
            return self.close(frame::close(CloseCode::TryLater.into(), "too slow a reader"));
        }
        self.push(frame);
    }

    fn flush(&mut self, outbox: &Outbox) {
        if !self.stalled {
            self.write(outbox);
            if self.stalled {
                self.wake_connection_task();
            }
        }
    }

    /// Drops every frame that has not begun to be sent.
    fn drop_backlog(&mut self) {
        self.frames.truncate(self.mid_frame.into());
        self.bytes = self.frames.front().map_or(0, Bytes::len);
    }

    fn close(&mut self, close_frame: Bytes) {
        // Drop the rest of a partly sent large game state, because the client must reload it anyway.
        if self.extra_backlog > WRITE_BYTES {
            self.drop_backlog();
        }
        self.push(close_frame);
        self.closed = true;
        self.wake_connection_task();
    }

    fn abort(&mut self) {
        self.mid_frame = false;
        self.pong = None;
        self.aborted |= !self.closed;
        self.closed = true;
        self.drop_backlog();
        self.wake_connection_task();
    }

    fn set_waker(&mut self, task: &Waker) {
        if !self.task.as_ref().is_some_and(|known| known.will_wake(task)) {
            self.task = Some(task.clone());
        }
    }

    fn wake_connection_task(&mut self) {
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }

    /// Makes one attempt to write, and returns how many bytes the socket took.
    fn write(&mut self, Outbox { socket, tls, .. }: &Outbox) -> usize {
        if let Some(pong) = self.pong.take() {
            self.bytes += pong.len();
            self.frames.insert(self.mid_frame.into(), pong);
        }
        let written = match (self.frames.len(), tls) {
            (0, _) => Ok(0),
            (_, Some(tls)) => self.encrypt_next_write(tls).and_then(|it| socket.try_write(it)),
            (1, None) => socket.try_write(&self.frames[0]),
            _ => socket.try_write_vectored(&self.slices_for_next_write()),
        };
        match written {
            Ok(count) => self.remove_sent_bytes(count),
            Err(ref error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => self.abort(),
        }
        self.stalled = !self.frames.is_empty();
        if !self.stalled {
            self.extra_backlog = 0;
            // Most frames are written without being queued, so an idle connection keeps no space for them.
            self.frames.shrink_to_fit();
        }
        written.unwrap_or(0)
    }

    /// Replaces the first frames with their encrypted form, unless some of that is still unsent, and returns it.
    /// Frames are encrypted this late so that they can be dropped, or passed by a pong, until then.
    fn encrypt_next_write(&mut self, tls: &Tls) -> io::Result<&[u8]> {
        if !self.mid_frame {
            let slices = self.slices_for_next_write();
            let records = tls.encrypt(&slices)?;
            self.remove_sent_bytes(slices.iter().map(|slice| slice.len()).sum());
            self.bytes += records.len();
            self.frames.push_front(records);
            self.mid_frame = true;
        }
        Ok(&self.frames[0])
    }

    fn slices_for_next_write(&self) -> Vec<IoSlice<'_>> {
        let mut total = 0;
        let within_bound = |frame: &&Bytes| {
            total += frame.len();
            total - frame.len() < WRITE_BYTES
        };
        let frames = self.frames.iter().take(WRITE_FRAMES).take_while(within_bound);
        frames.map(|frame| IoSlice::new(frame)).collect()
    }

    fn remove_sent_bytes(&mut self, mut count: usize) {
        self.bytes -= count;
        while let Some(first) = self.frames.front_mut().filter(|_| count > 0) {
            self.mid_frame = count < first.len();
            if self.mid_frame {
                return first.advance(count);
            }
            count -= first.len();
            self.frames.pop_front();
        }
    }
}

impl Outbox {
    pub(crate) fn new(
        socket: OwnedWriteHalf,
        tls: Option<Box<Tls>>,
        max_backlog: usize,
        caller: Caller,
    ) -> Self {
        Self {
            caller,
            socket,
            tls,
            max_backlog: max_backlog.try_into().unwrap_or(u32::MAX),
            alive: AtomicBool::new(true),
            seeking: AtomicBool::new(false),
            queue: Mutex::default(),
            round_trip: RoundTrip::default(),
        }
    }

    /// A number that identifies this connection, for as long as the outbox exists.
    pub(crate) fn key(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Queues a frame for the next [`Outbox::flush`]. If the queue would exceed its limit, closes the
    /// connection instead. The client can then resume from the last event that it received.
    pub(crate) fn push(&self, frame: Bytes) {
        self.queue.lock().push_or_close_if_full(self.max_backlog, frame);
    }

    /// Queues one frame of a large game state, and raises the queue's limit by twice the frame's size. A
    /// client that downloads faster than new events arrive can then catch up without being disconnected.
    pub(crate) fn push_state(&self, frame: Bytes) {
        let mut queue = self.queue.lock();
        // Cap the old allowance at twice the queued bytes, or each rejoin would raise the limit further.
        queue.extra_backlog = queue.extra_backlog.min(2 * queue.bytes) + 2 * frame.len();
        queue.push_or_close_if_full(self.max_backlog, frame);
    }

    /// Writes as much of the queue as the socket takes, without waiting.
    pub(crate) fn flush(&self) {
        self.queue.lock().flush(self);
    }

    /// Queues a frame and flushes. On a plain connection with an empty queue, the frame is written directly.
    pub(crate) fn send(&self, frame: &Bytes) {
        let mut queue = self.queue.lock();
        if queue.frames.is_empty()
            && !queue.closed
            && self.tls.is_none()
            && let Ok(count) = self.socket.try_write(frame)
        {
            if count == frame.len() {
                return;
            }
            queue.push(frame.clone());
            queue.remove_sent_bytes(count);
        } else {
            queue.push_or_close_if_full(self.max_backlog, frame.clone());
        }
        queue.flush(self);
    }

    /// Sends a pong ahead of the queued frames, so that the client's pings are answered during a long download.
    pub(crate) fn send_pong(&self, pong: Bytes) {
        let mut queue = self.queue.lock();
        if !queue.closed {
            queue.pong = Some(pong);
        }
        queue.flush(self);
    }

    /// Ends the connection once what is queued has been sent. Later calls change nothing.
    pub(crate) fn close(&self, code: impl Into<u16>, reason: &str) {
        let mut queue = self.queue.lock();
        if !queue.closed {
            queue.close(frame::close(code.into(), reason));
        }
    }

    /// Ends the connection at once, in both directions.
    pub(crate) fn abort(&self) {
        self.queue.lock().abort();
        self.shut_down(Shutdown::Both);
    }

    /// Whether the connection was lost, rather than closed by either side.
    pub(crate) fn is_aborted(&self) -> bool {
        self.queue.lock().aborted
    }

    fn shut_down(&self, how: Shutdown) {
        // This fails only if the connection has already gone.
        let _ = SockRef::from(self.socket.as_ref()).shutdown(how);
    }

    pub(crate) fn mark_alive(&self) {
        self.alive.store(true, Ordering::Relaxed);
    }

    /// Returns whether the client has been active since the last call, and resets that flag.
    pub(crate) fn take_alive(&self) -> bool {
        self.alive.swap(false, Ordering::Relaxed)
    }

    pub(crate) fn set_seeking(&self, is_seeking: bool) {
        self.seeking.store(is_seeking, Ordering::Relaxed);
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.seeking.load(Ordering::Relaxed)
    }

    /// Whether so much output is queued that the client's next request should wait until the client reads.
    pub(crate) fn is_backed_up(&self) -> bool {
        let queue = self.queue.lock();
        queue.stalled && queue.bytes > WRITE_BYTES
    }

    /// Waits until a write has left frames unsent. Returns `None` once the outbox is closed.
    pub(crate) async fn wait_for_backlog(&self) -> Option<()> {
        poll_fn(|context| {
            let mut queue = self.queue.lock();
            if queue.closed || queue.stalled {
                return Poll::Ready((!queue.closed).then_some(()));
            }
            queue.set_waker(context.waker());
            Poll::Pending
        })
        .await
    }

    /// Sleeps for `time`, or until the outbox closes. The server does not read the connection meanwhile, so
    /// this method keeps marking the client as alive, to stop the ping task from dropping it.
    pub(crate) async fn throttle(&self, time: Duration) {
        let end = Instant::now() + time;
        let waiting = async {
            while Instant::now() < end {
                self.mark_alive();
                sleep_until(end.min(Instant::now() + Duration::from_secs(1))).await;
            }
        };
        self.unless_closed(waiting).await;
    }

    /// Waits for `work` in the connection's task. Returns `None` if the outbox is closed first.
    pub(crate) async fn unless_closed<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let closed = poll_fn(|context| {
            let mut queue = self.queue.lock();
            queue.set_waker(context.waker());
            if queue.closed { Poll::Ready(()) } else { Poll::Pending }
        });
        tokio::select! {
            biased;
            () = closed => None,
            outcome = work => Some(outcome),
        }
    }

    /// Waits until some queued bytes can be written, and returns how many were written.
    pub(crate) async fn write_some(&self) -> usize {
        loop {
            let ready = self.socket.writable().await;
            let mut queue = self.queue.lock();
            if ready.is_err() {
                queue.abort();
            }
            let written = queue.write(self);
            if written > 0 || queue.frames.is_empty() {
                // The socket was full and now accepts data, which proves that the client is reading.
                self.mark_alive();
                return written;
            }
        }
    }

    /// Sends the frames that remain in a closed outbox, and then shuts down the socket for writing.
    pub(crate) async fn finish(&self) {
        while !self.queue.lock().frames.is_empty() {
            self.write_some().await;
        }
        if let Some(tls) = &self.tls {
            // The close frame has told the client already, so this need not wait for room in the socket.
            let _ = tls.close().and_then(|record| self.socket.try_write(&record));
        }
        self.shut_down(Shutdown::Write);
    }
}
