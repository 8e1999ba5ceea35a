//! `/v1/rooms`: the lobby, a room's state and a room's history.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use inarow_protocol::http::RoomSnapshot;
use inarow_protocol::{LobbyPage, Refusal, RoomCode};

use super::answer::{Answer, json};
use super::extract::{NoQuery, PathParams, QueryParams, RateChecked};
use crate::edge::app::App;
use crate::edge::gate::{Address, Permit};
use crate::league::bad_cursor;
use crate::rooms::{Control, Open, SEARCH_BYTES, Snapshot, history, no_such_room};
use crate::settings::limits::Switch;

pub(super) async fn lobby(
    State(app): State<Arc<App>>,
    RateChecked(address): RateChecked,
    query: QueryParams,
) -> Answer {
    let [after] = query.exactly(["after"])?;
    let after = after.map(|code| code.parse()).transpose().map_err(|_| bad_cursor("after"))?;
    if app.config.lobby == Switch::Off {
        return json(&address, LobbyPage::new(Vec::new(), None)).await;
    }
    let mut pages = vec![app.services.lobby.page(after)];
    if let Some(cluster) = &app.services.cluster {
        pages.splice(..0, cluster.peers.lobbies(after).await);
    }
    json(&address, crate::rooms::lobby::merge(pages)).await
}

pub(super) async fn state(
    State(app): State<Arc<App>>,
    RateChecked(address): RateChecked,
    PathParams(code): PathParams,
    _: NoQuery,
) -> Answer {
    let (download, room) = Download::start(address, &code)?;
    let mail = |respond| Control::GetSnapshot { by: download.address.usage.clone(), respond };
    let (snapshot, _) = app.registry.ask(room, &Open::Existing, mail).await?;
    Ok(download
        .send("application/json", stream::iter(state_parts(room, *snapshot).map(Ok)).boxed()))
}

/// The answer's JSON, in parts. A huge game's further pages of marks are already encoded, so they are
/// spliced into the list of marks, which is the last field.
fn state_parts(room: RoomCode, snapshot: Snapshot) -> impl Iterator<Item = Bytes> {
    const END: &[u8] = b"]}}";
    let Snapshot { seq, at, state, pages } = snapshot;
    let json = serde_json::to_vec(&RoomSnapshot { room, seq, at, state }).expect("valid JSON");
    let start = Bytes::copy_from_slice(json.strip_suffix(END).expect("`moves` is the last field"));
    let more_marks = pages.into_iter().flat_map(|page| [Bytes::from(","), page.marks()]);
    [start].into_iter().chain(more_marks).chain([Bytes::from(END)])
}

pub(super) async fn history(
    State(app): State<Arc<App>>,
    RateChecked(address): RateChecked,
    PathParams(code): PathParams,
    _: NoQuery,
) -> Answer {
    let (download, room) = Download::start(address, &code)?;
    let events =
        history::whole(&app.registry, &app.services, room, &download.address.usage).await?;
    Ok(download.send("application/x-ndjson", events))
}

/// An answer that may be large, and so is counted and paced for its address.
struct Download {
    address: Arc<Address>,
    _permit: Permit,
}

impl Download {
    fn start(address: Arc<Address>, code: &str) -> Result<(Self, RoomCode), Refusal> {
        let permit = address.allow_download()?;
        let room = code.parse().map_err(|_| no_such_room())?;
        Ok((Self { address, _permit: permit }, room))
    }

    fn send(
        self,
        format: &'static str,
        parts: BoxStream<'static, anyhow::Result<Bytes>>,
    ) -> Response {
        let paced = stream::try_unfold((self, parts), async |(download, mut parts)| {
            let Some(part) = parts.try_next().await? else { return anyhow::Ok(None) };
            // A store returns empty parts while it looks for the room's start. That work is charged too.
            let bytes = if part.is_empty() { SEARCH_BYTES } else { part.len() };
            download.address.usage.pace(bytes).await;
            Ok(Some((part, (download, parts))))
        });
        ([(header::CONTENT_TYPE, format)], Body::from_stream(paced)).into_response()
    }
}
