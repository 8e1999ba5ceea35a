//! `/v1/info` and `/v1/openapi.json`: what a client must know about this server.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use inarow_protocol::http::OPENAPI;
use inarow_protocol::{Info, Preset};

use super::extract::NoParameters;
use crate::edge::app::App;
use crate::settings::limits::Switch;

pub(super) async fn info(State(app): State<Arc<App>>, _: NoParameters) -> Json<Info> {
    let name_and_rules = |&preset: &Preset| {
        let name = serde_json::to_value(preset).ok()?.as_str()?.to_owned();
        Some((name, preset.into()))
    };
    let (config, limits) = (&app.config, &app.config.limits);
    let mut info = Info::default();
    info.version = env!("CARGO_PKG_VERSION").into();
    info.presets = Preset::ALL.iter().filter_map(name_and_rules).collect();
    (info.chat, info.require_jwt) = (config.chat == Switch::On, config.keys.require_jwt);
    info.lobby = config.lobby == Switch::On;
    info.away_grace_ms = config.away_grace.as_millis() as u64;
    info.max_lag_ms = config.max_lag.as_millis() as u64;
    (info.max_name, info.max_chat) = (limits.max_name, limits.max_chat);
    info.max_marks = limits.max_marks;
    Json(info)
}

pub(super) async fn openapi(_: NoParameters) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], OPENAPI)
}
