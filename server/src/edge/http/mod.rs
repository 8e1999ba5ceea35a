//! The HTTP side: accepting connections, and the table of routes.

mod answer;
mod archive;
mod client;
mod extract;
mod host;
mod info;
mod monitoring;
mod origin;
mod page;
mod rooms;
mod tcp;
mod tournaments;
mod upgrade;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::routing::{any, get, post, put};
use futures::TryFutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::Instant;

use self::client::Remote;
use crate::edge::app::App;

/// The most that a request's line and headers may take.
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// How long a connection may last without becoming a WebSocket, slow downloads included.
const MAX_HTTP_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// The pause after a failed accept, which usually means that descriptors have run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How often failing to accept is logged while it goes on.
const WARN_EVERY: Duration = Duration::from_secs(60);

fn routes(app: Arc<App>) -> Router {
    Router::new()
        .route("/v1/ws", get(upgrade::upgrade))
        .route("/v1/info", get(info::info))
        .route("/v1/me", get(info::me))
        .route("/v1/rooms", get(rooms::lobby).post(host::open_room))
        .route("/v1/rooms/{code}", get(rooms::state).delete(host::close_room))
        .route("/v1/rooms/{code}/events", get(rooms::history))
        .route("/v1/rooms/{code}/games/{number}", get(archive::room_game))
        .route("/v1/games", get(archive::feed))
        .route("/v1/games/{game}", get(archive::game))
        .route("/v1/players/{player}", get(archive::profile).delete(archive::erase))
        .route("/v1/players/{player}/games", get(archive::player_games))
        .route("/v1/players/{player}/rooms", get(archive::player_rooms))
        .route("/v1/players/{player}/tournaments", get(tournaments::of_player))
        .route("/v1/leaderboards", get(archive::pools))
        .route("/v1/leaderboards/{pool}", get(archive::leaderboard))
        .route("/v1/tournaments", get(tournaments::public).post(tournaments::create))
        .route("/v1/tournaments/{id}", get(tournaments::show).delete(tournaments::end))
        .route("/v1/tournaments/{id}/start", post(tournaments::start))
        .route(
            "/v1/tournaments/{id}/players/{player}",
            put(tournaments::enter).delete(tournaments::withdraw),
        )
        .route("/v1/admin/rooms", get(host::rooms))
        .route("/v1/admin/bans", get(host::bans).put(host::ban).delete(host::unban))
        .route("/v1/openapi.json", get(info::openapi))
        .route("/v1", any(answer::no_such_route))
        .route("/v1/", any(answer::no_such_route))
        .route("/v1/{*unknown}", any(answer::no_such_route))
        .method_not_allowed_fallback(answer::wrong_method)
        .layer(axum::middleware::from_fn_with_state(app.clone(), origin::check))
        .merge(
            page::routes(&app.config.frame_ancestors)
                .method_not_allowed_fallback(answer::wrong_method),
        )
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(monitoring::readiness))
        .route("/metrics", get(monitoring::metrics))
        .layer(axum::middleware::from_fn_with_state(app.clone(), client::pace))
        .layer(axum::middleware::map_response(with_date))
        .with_state(app)
}

/// hyper's own `Date` stands still once the system's date has been set back.
async fn with_date(mut response: axum::response::Response) -> axum::response::Response {
    let date = httpdate::fmt_http_date(std::time::SystemTime::now());
    response.headers_mut().insert(header::DATE, date.parse().expect("a date is a valid header"));
    response
}

/// Accepts connections for ever.
pub(crate) async fn accept(listener: TcpListener, app: Arc<App>) {
    let routes = routes(app.clone());
    let mut warned: Option<Instant> = None;
    loop {
        match listener.accept().await {
            Ok((stream, from)) => {
                let connection = serve(stream, from, app.clone(), routes.clone());
                tokio::spawn(app.stopped.clone().run_until_cancelled_owned(connection));
            }
            Err(error) => {
                if warned.is_none_or(|then| then.elapsed() >= WARN_EVERY) {
                    warned = Some(Instant::now());
                    tracing::warn!("cannot accept a connection: {error}");
                }
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, from: SocketAddr, app: Arc<App>, routes: Router) {
    let Some(remote) = Remote::admit(&app, from.ip()).map(Arc::new) else { return };
    if tcp::tune_for_http(&stream, app.services.limits.drop_after).is_err() {
        return;
    }
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(remote.clone());
        let may_idle = remote.permits.may_idle;
        routes.call(request).map_ok(move |mut response| {
            if !may_idle && response.status() != StatusCode::SWITCHING_PROTOCOLS {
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
    if let Ok(Err(error)) = tokio::time::timeout(MAX_HTTP_LIFETIME, connection).await {
        tracing::debug!("an HTTP connection failed: {error}");
    }
}
