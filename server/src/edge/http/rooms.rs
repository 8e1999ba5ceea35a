//! `/v1/rooms`: the lobby, a room's state and a room's history.

use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use bytes::Bytes;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use inarow_protocol::http::RoomSnapshot;
use inarow_protocol::{LobbyPage, RoomCode};

use super::answer::Answer;
use super::extract::{Call, NoQuery, Public};
use crate::cluster::LobbyQuery;
use crate::edge::app::App;
use crate::edge::gate::Permit;
use crate::league::Viewer;
use crate::rooms::{Control, Open, SEARCH_BYTES, Snapshot, history};
use crate::settings::limits::Switch;

/// `GET /v1/rooms`: lists the public rooms, one page at a time.
pub(super) async fn lobby(Public(call): Public) -> Answer {
    let (services, after) = (&call.app.services, call.after()?);
    if call.app.config.lobby == Switch::Off {
        return call.json(LobbyPage::new(Vec::new(), None)).await;
    }
    call.json(
        services.lobby.page_of_all(services.cluster.as_deref(), LobbyQuery::After(after)).await,
    )
    .await
}

/// `GET /v1/rooms/{code}`: returns a room's current state, with every mark on the board.
pub(super) async fn state(Public(call): Public, _: NoQuery) -> Answer {
    let (permit, room) = (call.address.allow_download()?, call.room()?);
    let mail = |respond| Control::GetSnapshot { by: call.address.usage.clone(), respond };
    let (snapshot, _) = call.app.registry.ask(room, &Open::Existing, mail).await?;
    download(call, permit, "application/json", stream::iter(state_parts(room, *snapshot)).map(Ok))
}

/// Returns a room's state as chunks of JSON. A huge game's extra pages of marks are already encoded, so they
/// are spliced into `moves`, which is the JSON's last field.
fn state_parts(room: RoomCode, snapshot: Snapshot) -> impl Iterator<Item = Bytes> {
    const JSON_END: &[u8] = b"]}}";
    let Snapshot { seq, at, state, pages } = snapshot;
    let json = serde_json::to_vec(&RoomSnapshot { room, seq, at, state }).expect("valid JSON");
    let start =
        Bytes::copy_from_slice(json.strip_suffix(JSON_END).expect("`moves` is the last field"));
    let more_marks = pages.into_iter().flat_map(|page| [Bytes::from(","), page.marks()]);
    [start].into_iter().chain(more_marks).chain([Bytes::from(JSON_END)])
}

/// `GET /v1/rooms/{code}/events`: streams a room's events, as one JSON object per line.
pub(super) async fn history(Public(call): Public, _: NoQuery) -> Answer {
    let (permit, room) = (call.address.allow_download()?, call.room()?);
    let (App { registry, services, .. }, is_host) = (&*call.app, call.viewer == Viewer::Host);
    let events = history::whole(registry, services, room, &call.address.usage, is_host).await?;
    download(call, permit, "application/x-ndjson", events)
}

/// Streams `parts` no faster than the address's download rate, and holds `permit` until the stream ends.
fn download(
    call: Call,
    permit: Permit,
    content_type: &'static str,
    parts: impl Stream<Item = anyhow::Result<Bytes>> + Send + 'static,
) -> Answer {
    let paced = parts.and_then(move |part| {
        let (_permit, usage) = (&permit, call.address.usage.clone());
        // An empty part means that the store is searching for the room's first event. The search counts
        // against the address's download rate too.
        let bytes = if part.is_empty() { SEARCH_BYTES } else { part.len() };
        async move {
            usage.throttle_download(bytes).await;
            Ok(part)
        }
    });
    Ok(([(header::CONTENT_TYPE, content_type)], Body::from_stream(paced)).into_response())
}
