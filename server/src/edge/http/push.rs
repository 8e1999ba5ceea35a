//! `/v1/players/{player}/push`: starts and stops a player's notifications in a browser.

use axum::http::{HeaderMap, header};
use inarow_protocol::http::{PushRemoval, PushRequest};
use url::Url;

use super::answer::{Answer, no_content};
use super::extract::{Call, NoQuery, Text, Writer};

/// The longest that a host's name can be in the DNS.
const MAX_HOST_BYTES: usize = 253;

/// `PUT /v1/players/{player}/push`: sends the player's push messages to a browser.
pub(super) async fn subscribe(
    Writer(call): Writer,
    _: NoQuery,
    headers: HeaderMap,
    Text(body): Text,
) -> Answer {
    let (player, request) = (call.own_player()?, PushRequest::parse(&body)?);
    call.check_may_play()?;
    call.app.push.subscribe(player, request, site_of(&headers), &call.address.usage).await?;
    no_content()
}

/// `DELETE /v1/players/{player}/push`: ends the subscription that the body names, or with no body all of them.
pub(super) async fn unsubscribe(call: Call, _: NoQuery, Text(body): Text) -> Answer {
    call.app.push.unsubscribe(call.own_player()?, PushRemoval::parse(&body)?).await?;
    no_content()
}

/// The https address of the site that a request came from. Push services want a way to reach the sender, and
/// Apple's refuses a made-up one, but the server is not told its own public name.
fn site_of(headers: &HeaderMap) -> String {
    let text = |name| headers.get(name)?.to_str().ok();
    let page = text(header::ORIGIN).and_then(|origin| Url::parse(origin).ok());
    let url = page
        .filter(|page| page.scheme() == "https")
        .or_else(|| Url::parse(&format!("https://{}", text(header::HOST)?)).ok());
    let host = url.as_ref().and_then(Url::host_str).filter(|host| host.len() <= MAX_HOST_BYTES);
    format!("https://{}", host.unwrap_or("localhost"))
}
