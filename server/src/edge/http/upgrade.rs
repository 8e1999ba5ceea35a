//! `/v1/ws`: the WebSocket handshake.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use inarow_protocol::{ErrorCode, Refusal};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::client::{Client, Remote};
use super::tcp;
use crate::edge::app::App;
use crate::edge::https::{self, Stream};
use crate::edge::socket::Socket;
use crate::rooms::registry::Failure;

/// `GET /v1/ws`: upgrades a request to a WebSocket. A connection over a limit is upgraded and then closed
/// with a close code, because a browser's script cannot read the HTTP error of a failed handshake.
pub(super) async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(remote): Extension<Arc<Remote>>,
    Client { ip, address }: Client,
    request: Request,
) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => {
            let message = format!("this address takes WebSocket connections: {error}");
            let refusal = Failure::from(Refusal::new(ErrorCode::BadRequest, message));
            return ([(header::SEC_WEBSOCKET_VERSION, "13")], refusal).into_response();
        }
    };
    let upgrade = hyper::upgrade::on(request);
    tokio::spawn(async move {
        let Ok(upgraded) = upgrade.await else { return };
        // Unwrap the raw TCP stream, so that the HTTP server's buffers are freed.
        let parts = upgraded.downcast::<TokioIo<Stream>>().expect("we serve no other stream");
        let (stream, tls) = https::into_parts(parts.io.into_inner());
        if tcp::tune_for_websocket(&stream).is_err() {
            return;
        }
        let socket = Socket::new(&app, stream, tls, parts.read_buf.to_vec(), ip, address);
        app.sockets.spawn(socket.await.run(app.clone(), remote));
    });
    response
}
