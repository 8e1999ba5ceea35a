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

use self::client::Remote;
use crate::edge::app::App;
use crate::edge::https::Stream;

/// The most bytes that a request's line and headers may take.
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// The longest that an HTTP connection may stay open, even during a slow download.
const MAX_HTTP_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// The delay after a failed accept, which usually means that descriptors have run out.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);
/// The least time between two warnings about failing to accept.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone)]
struct Routes {
    site: Router,
    /// For a plain request to a server that has `--domain`.
    redirect: Router,
}

/// Serves both ports for ever. With `--domain`, each serves https, and redirects a plain request to it.
pub(crate) async fn serve(main: TcpListener, plain: Option<TcpListener>, app: Arc<App>) {
    let routes = Routes { site: router::new(app.clone()), redirect: redirect::router(app.clone()) };
    tokio::join!(
        accept(main, &app, &routes),
        OptionFuture::from(plain.map(|port| accept(port, &app, &routes))),
        OptionFuture::from(app.https.as_ref().map(|https| https.certificates.keep_renewed())),
    );
}

async fn accept(listener: TcpListener, app: &Arc<App>, routes: &Routes) {
    let mut warned: Option<Instant> = None;
    loop {
        match listener.accept().await {
            Ok((stream, from)) => {
                let (ip, routes) = (from.ip().to_canonical(), routes.clone());
                let connection = serve_http_client(stream, ip, app.clone(), routes);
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

async fn serve_http_client(stream: TcpStream, ip: IpAddr, app: Arc<App>, routes: Routes) {
    let Some(remote) = Remote::admit(&app, ip).map(Arc::new) else { return };
    if tcp::tune_for_http(&stream, app.services.limits.drop_after).is_err() {
        return;
    }
    let (stream, routes) = match &app.https {
        None => (Stream::Left(stream), routes.site),
        Some(https) => {
            // Boxed, so that the task does not grow on a server without https.
            let opening = Box::pin(https.accept(stream, app.gate.address(ip)));
            match timeout(app.services.limits.header_timeout, opening).await {
                Ok(Some(plain @ Stream::Left(_))) => (plain, routes.redirect),
                Ok(Some(encrypted)) => (encrypted, routes.site),
                Ok(None) | Err(_) => return,
            }
        }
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
