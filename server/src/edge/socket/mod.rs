//! One WebSocket connection, from its upgrade to its close.
//!
//! tungstenite reads the frames. Everything that is written goes through the [`Outbox`].

mod transport;

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use inarow_protocol::{CloseCode, Envelope, ErrorCode, Refusal, Request, Why};
use tokio::net::TcpStream;
use tokio::task::yield_now;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode as Standard;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use self::transport::Transport;
use crate::base::limit_log;
use crate::base::rate::Bucket;
use crate::edge::app::App;
use crate::edge::gate::Address;
use crate::edge::session::Session;
use crate::rooms::Services;
use crate::wire::caller::Caller;
use crate::wire::outbox::Outbox;
use crate::wire::tls::Tls;

/// The size of tungstenite's read buffer, in bytes. It is far below the default of 128 KiB, because
/// tungstenite zero-fills the buffer before every read. Several moves fit; a longer message needs several
/// reads.
const READ_BUFFER: usize = 320;
/// How many frames a connection handles before it yields to other tasks.
const FRAMES_PER_YIELD: u32 = 32;
/// How long to pause after a frame that exceeds the request rate, so that a flood of frames uses little CPU.
const FLOOD_PAUSE: Duration = Duration::from_millis(2);
/// How long a refused connection stays open, so that the client can read the close frame.
const REFUSAL_LINGER: Duration = Duration::from_secs(1);

pub(crate) struct Socket {
    frames: WebSocketStream<Transport>,
    outbox: Arc<Outbox>,
    address: Arc<Address>,
}

impl Socket {
    /// Wraps an upgraded stream. `unread` holds any bytes that the HTTP server read past the upgrade request.
    pub(crate) async fn new(
        app: &App,
        stream: TcpStream,
        tls: Option<Box<Tls>>,
        unread: Vec<u8>,
        ip: IpAddr,
        address: Arc<Address>,
    ) -> Box<Self> {
        let limits = &app.services.limits;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .write_buffer_size(0)
            .max_write_buffer_size(READ_BUFFER)
            .max_frame_size(Some(limits.max_request))
            .max_message_size(Some(limits.max_request));
        let (reader, writer) = stream.into_split();
        let outbox = Arc::new(Outbox::new(
            writer,
            tls,
            limits.max_backlog,
            Caller::new(ip, address.usage.clone()),
        ));
        let transport = Transport::new(reader, outbox.clone(), limits.max_request);
        let frames =
            WebSocketStream::from_partially_read(transport, unread, Role::Server, Some(config));
        Box::new(Self { frames: frames.await, outbox, address })
    }

    /// Serves the connection. `permits` are the connection's slots under the HTTP limits. They are held until
    /// the WebSocket is admitted, so that the connection always counts against some limit.
    pub(crate) async fn run(mut self: Box<Self>, app: Arc<App>, permits: impl Send) {
        let Some(_permit) = app.gate.admit(&self.outbox, &self.address) else {
            return Box::pin(self.linger(REFUSAL_LINGER)).await;
        };
        drop(permits);
        self.read_and_handle_requests(&app).await;
        Box::pin(self.linger(app.services.limits.drop_after)).await;
    }

    async fn read_and_handle_requests(&mut self, app: &App) {
        let Self { frames, outbox, address } = self;
        let mut session = Session::new(app, outbox, address);
        let mut backlog = Backlog { outbox, address, not_before: None };
        let (mut rate, mut handled) = (Bucket::default(), 0u32);
        let mut received = Instant::now();
        loop {
            // A value that is held across an `await` makes every connection's task larger. So the message is
            // dropped before the next `await`, and rarely needed futures are boxed.
            let (unfinished, pause) = {
                let Some(message) = (match session.is_watched_seeker() {
                    true => {
                        Box::pin(session.watch_seeker(next_message(frames, &mut backlog))).await
                    }
                    false => next_message(frames, &mut backlog).await,
                }) else {
                    break;
                };
                received = Instant::now();
                let pause = address.count_input(frames.get_mut().take_count(), received);
                let allowed = check_request_rate(app, address, &mut rate, &message, received);
                let pause = if allowed.is_ok() { pause } else { pause.max(FLOOD_PAUSE) };
                let unfinished = if let Message::Pong(payload) = &message {
                    outbox
                        .round_trip
                        .note_pong(payload, received)
                        .inspect(|ping| outbox.send(ping));
                    session.handle_pong(payload)
                } else {
                    parse(&message).and_then(|mut request| {
                        request.body = allowed.and(request.body);
                        session.handle(request, received)
                    })
                };
                (unfinished, pause)
            };
            if let Some(request) = unfinished {
                request.await;
            }
            handled = handled.wrapping_add(1);
            let pause = pause.max(address.usage.write_delay());
            if !pause.is_zero() {
                Box::pin(outbox.throttle(pause)).await;
            } else if handled.is_multiple_of(FRAMES_PER_YIELD) {
                yield_now().await;
            }
        }
        // What was read after the last whole message counts too.
        address.count_input(frames.get_mut().take_count(), Instant::now());
        Box::pin(session.end(received)).await;
    }

    /// Sends the close frame and waits for the client to disconnect. If the server disconnected first with
    /// input unread, TCP would reset the connection, and the client might never get the close frame.
    async fn linger(&mut self, limit: Duration) {
        let closing = async {
            self.outbox.finish().await;
            while let Some(bytes) = self.frames.get_mut().discard().await {
                self.address.usage.throttle_download(bytes).await;
            }
        };
        let _ = timeout(limit, closing).await;
    }
}

/// Waits for the client's next message, sending queued frames meanwhile. Returns `None` once the outbox closes.
async fn next_message(
    frames: &mut WebSocketStream<Transport>,
    backlog: &mut Backlog<'_>,
) -> Option<Message> {
    let outbox = backlog.outbox;
    let send_backlog = async { while backlog.send_some().await.is_some() {} };
    let message = tokio::select! {
        biased;
        () = send_backlog => return None,
        read = frames.next() => message_or_close(read, outbox)?,
    };
    outbox.mark_alive();
    // If a client sends requests faster than it reads the answers, delay its requests instead of dropping it.
    while (message.is_text() || message.is_binary()) && outbox.is_backed_up() {
        backlog.send_some().await?;
    }
    Some(message)
}

/// Returns the message that was read. On a close frame, an error or end of stream, closes the connection.
fn message_or_close(read: Option<Result<Message, Error>>, outbox: &Outbox) -> Option<Message> {
    match read {
        Some(Ok(Message::Close(frame))) => {
            outbox.close(frame.map_or(Standard::Normal, |frame| frame.code), "");
        }
        Some(Ok(message)) => return Some(message),
        Some(Err(Error::Capacity(_))) => close_as_too_large(outbox, "message too large"),
        Some(Err(Error::Io(error))) if error.kind() == io::ErrorKind::FileTooLarge => {
            close_as_too_large(outbox, "message in too many fragments");
        }
        Some(Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => outbox.abort(),
        Some(Err(Error::Utf8(_))) => outbox.close(Standard::Invalid, "text must be UTF-8"),
        Some(Err(Error::Protocol(_))) => outbox.close(Standard::Protocol, "malformed frame"),
        Some(Err(_)) | None => outbox.abort(),
    }
    None
}

fn close_as_too_large(outbox: &Outbox, reason: &str) {
    limit_log::reached("the size of a request (--max-request)");
    outbox.close(CloseCode::TooLarge, reason);
}

/// Sends the frames that could not be written immediately, no faster than the address's download rate.
struct Backlog<'a> {
    outbox: &'a Outbox,
    address: &'a Address,
    /// The earliest time for the next write. It is stored here because an incoming message cancels the future
    /// that is sleeping until then.
    not_before: Option<Instant>,
}

impl Backlog<'_> {
    /// Waits until frames are queued, and sends some of them. Returns `None` once the outbox is closed.
    async fn send_some(&mut self) -> Option<()> {
        let outbox = self.outbox;
        outbox.wait_for_backlog().await?;
        let send = async {
            if let Some(instant) = self.not_before {
                sleep_until(instant).await;
            }
            let wait = self.address.usage.count_download(outbox.write_some().await);
            self.not_before = (!wait.is_zero()).then(|| Instant::now() + wait);
            yield_now().await;
        };
        Box::pin(outbox.unless_closed(send)).await
    }
}

fn check_request_rate(
    app: &App,
    address: &Address,
    rate: &mut Bucket,
    message: &Message,
    at: Instant,
) -> Result<(), Refusal> {
    let Services { time, limits, .. } = &*app.services;
    match message {
        // Pongs are not rate-limited: the server asks for them, and sends many pings with a large game.
        Message::Pong(_) => Ok(()),
        _ => rate.take(
            address.usage.rate(limits.requests()),
            time.at(at),
            (Why::TooManyRequests, "requests on this connection"),
        ),
    }
}

/// Parses a WebSocket message as a request. Returns `None` for a control frame, such as a ping.
fn parse(message: &Message) -> Option<Envelope<Result<Request, Refusal>>> {
    (message.is_text() || message.is_binary()).then(|| match message.to_text() {
        Ok(text) => Request::parse(text),
        Err(_) => {
            let refusal = Refusal::new(ErrorCode::BadRequest, "the request is not UTF-8 text");
            Envelope::new(Err(refusal.because(Why::NotJson)), None)
        }
    })
}
