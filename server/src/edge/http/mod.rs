//! The HTTP side: accepting connections, and serving each with the routes in `router.rs`.

mod answer;
mod archive;
mod client;
mod extract;
mod guest_cookie;
mod host;
mod info;
mod monitoring;
mod origin;
mod page;
mod push;
mod redirect;
mod review;
mod rooms;
mod router;
mod social;
mod tcp;
mod tournaments;
mod upgrade;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use futures::TryFutureExt;
use futures::future::OptionFuture;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use self::client::Remote;
use crate::edge::app::App;
use crate::edge::https::Https;

/// The most bytes that a request's line and headers may take.
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// The longest that a plain HTTP connection may stay open, even during a slow download.
const MAX_HTTP_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// The delay after a failed accept, which usually means that descriptors have run out.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);
/// The least time between two warnings about failing to accept.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);
/// What the CPU time of a TLS handshake counts as under `--address-rate`: 16 frames.
const HANDSHAKE_COUNTED_BYTES: usize = 15 * 256;

/// A client's connection, plain or encrypted.
type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

/// Serves `main` for ever, over TLS if the server has a domain. Requests to `redirect` are sent on to https.
pub(crate) async fn serve(main: TcpListener, redirect: Option<TcpListener>, app: Arc<App>) {
    let redirect = redirect.map(|port| accept(port, false, &app, redirect::router(app.clone())));
    tokio::join!(
        accept(main, true, &app, router::new(app.clone())),
        OptionFuture::from(redirect),
        OptionFuture::from(app.https.as_ref().map(Https::keep_renewed)),
    );
}

async fn accept(listener: TcpListener, may_encrypt: bool, app: &Arc<App>, routes: Router) {
    let mut warned: Option<Instant> = None;
    loop {
        match listener.accept().await {
            Ok((stream, from)) => {
                let (ip, routes) = (from.ip().to_canonical(), routes.clone());
                let connection = serve_http_client(stream, ip, may_encrypt, app.clone(), routes);
                tokio::spawn(app.stopped.clone().run_until_cancelled_owned(connection));
            }
            Err(error) => {
                if warned.is_none_or(|then| then.elapsed() >= WARNING_INTERVAL) {
                    warned = Some(Instant::now());
                    tracing::warn!("cannot accept a connection: {error}");
                }
                sleep(ACCEPT_RETRY_DELAY).await;
            }
        }
    }
}

async fn serve_http_client(
    stream: TcpStream,
    ip: IpAddr,
    may_encrypt: bool,
    app: Arc<App>,
    routes: Router,
) {
    let Some(remote) = Remote::admit(&app, ip).map(Arc::new) else { return };
    if tcp::tune_for_http(&stream, app.services.limits.drop_after).is_err() {
        return;
    }
    let stream = match app.https.as_ref().filter(|_| may_encrypt) {
        None => Stream::Left(stream),
        // Boxed, so that a plain connection's task does not grow.
        Some(https) => match Box::pin(handshake(https, stream, ip, &app)).await {
            Some(stream) => Stream::Right(stream),
            None => return,
        },
    };
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(remote.clone());
        let may_keep_alive = remote.permits.may_keep_alive;
        routes.call(request).map_ok(move |mut response| {
            if !may_keep_alive && response.status() != StatusCode::SWITCHING_PROTOCOLS {
                response
                    .headers_mut()
                    .insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            response
        })
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(app.services.limits.header_timeout)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Ok(Err(error)) = timeout(MAX_HTTP_LIFETIME, connection).await {
        tracing::debug!("an HTTP connection failed: {error}");
    }
}

/// Completes a TLS handshake, within the address's rate and `--header-timeout`.
async fn handshake(
    https: &Https,
    stream: TcpStream,
    ip: IpAddr,
    app: &App,
) -> Option<Box<TlsStream<TcpStream>>> {
    let wait = app.gate.address(ip).count_input(HANDSHAKE_COUNTED_BYTES, Instant::now());
    if !wait.is_zero() {
        sleep(wait).await;
    }
    let outcome = timeout(app.services.limits.header_timeout, https.accept(stream)).await.ok()?;
    outcome.inspect_err(|error| tracing::debug!("a TLS handshake failed: {error}")).ok()?
}
