//! Decides which addresses the server may post to. Clients choose a subscription's endpoint, so without this
//! check they could make the server call any machine that it can reach.

use inarow_protocol::{Refusal, Why};
use url::Url;

use crate::base::refusals::bad_field;

const MAX_ENDPOINT_BYTES: usize = 2048;

/// The hosts of the browsers' own push services. A leading dot stands for any subdomain.
const BROWSERS_HOSTS: [&str; 5] = [
    // Chrome, and most browsers that are built on Chromium.
    "fcm.googleapis.com",
    // Chromium itself, and Chrome outside its stable channel.
    "jmt17.google.com",
    // Firefox.
    "updates.push.services.mozilla.com",
    // Safari.
    ".push.apple.com",
    // Edge.
    ".notify.windows.com",
];

/// Parses an endpoint, wherever it leads. A refusal never quotes the endpoint, which is a secret.
pub(super) fn parse(text: &str) -> Result<Url, Refusal> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "https" | "http")
            && url.username().is_empty()
            && url.password().is_none()
    };
    let url = Url::parse(text).ok().filter(is_plain);
    let url =
        url.ok_or_else(|| bad_field("endpoint", Why::WrongValue, "must be an https address"))?;
    if url.as_str().len() > MAX_ENDPOINT_BYTES {
        let problem = format_args!("is longer than {MAX_ENDPOINT_BYTES} bytes");
        return Err(bad_field("endpoint", Why::TooLong, problem));
    }
    Ok(url)
}

/// Parses an endpoint, and refuses it unless it is at a browser's push service or at one of `other_origins`.
pub(super) fn parse_allowed(text: &str, other_origins: &[String]) -> Result<Url, Refusal> {
    let url = parse(text)?;
    if service_of(&url, other_origins).is_some() {
        return Ok(url);
    }
    let problem = "is neither at a browser's own push service nor in the server's --push-origins";
    Err(bad_field("endpoint", Why::WrongValue, problem))
}

/// Names the push service that an endpoint is at: one of the browsers' hosts, or one of `other_origins`.
pub(super) fn service_of<'a>(url: &Url, other_origins: &'a [String]) -> Option<&'a str> {
    let (host, origin) = (url.domain().unwrap_or_default(), url.origin().ascii_serialization());
    let matches =
        |known: &&str| host == *known || (known.starts_with('.') && host.ends_with(known));
    let is_https = url.scheme() == "https" && url.port().is_none();
    let browsers = BROWSERS_HOSTS.into_iter().find(matches).filter(|_| is_https);
    browsers.or_else(|| other_origins.iter().map(String::as_str).find(|other| *other == origin))
}

/// The names of all the push services that may be posted to.
pub(super) fn services(other_origins: &[String]) -> impl Iterator<Item = String> {
    BROWSERS_HOSTS.into_iter().map(String::from).chain(other_origins.iter().cloned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_browsers_own_services_are_allowed() {
        for endpoint in [
            "https://fcm.googleapis.com/fcm/send/a:b",
            "https://FCM.googleapis.com:443/wp/a",
            "https://jmt17.google.com/fcm/send/a",
            "https://updates.push.services.mozilla.com/wpush/v2/a",
            "https://web.push.apple.com/a",
            "https://wns2-par02p.notify.windows.com/w/?token=a%2b",
        ] {
            assert!(parse_allowed(endpoint, &[]).is_ok(), "{endpoint}");
        }
    }

    #[test]
    fn any_other_address_needs_its_exact_origin_to_be_named() {
        let named = ["https://push.example:8443".to_owned()];
        assert!(parse_allowed("https://push.example:8443/a", &named).is_ok());
        for endpoint in [
            "",
            "https://push.example/a",
            "http://push.example:8443/a",
            "https://a.push.example:8443/a",
            "blob:https://push.example:8443/a",
            "http://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:8443/a",
            "https://a.fcm.googleapis.com/a",
            "https://fcm.googleapis.com.example/a",
            "https://fcm.googleapis.com@other.example/a",
            "https://other.example\\@fcm.googleapis.com/a",
            "https://user:password@fcm.googleapis.com/a",
            "https://other.example/.push.apple.com",
            "https://webpush.apple.com/a",
            &format!("https://web.push.apple.com/{}", "a".repeat(MAX_ENDPOINT_BYTES)),
        ] {
            let refusal = parse_allowed(endpoint, &named).expect_err(endpoint);
            assert_eq!(refusal.field.as_deref(), Some("endpoint"));
        }
    }
}
