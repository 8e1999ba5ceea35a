//! Checks the `Origin` header, to decide which websites may use the server.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use inarow_protocol::{Reply, Why};
use url::{Host, Url};

use crate::base::refusals::not_allowed;
use crate::edge::app::App;
use crate::settings::config::without_default_port;

const MAX_LOGGED_ORIGIN_BYTES: usize = 200;

/// Refuses a request whose `Origin` is not allowed. A request with no `Origin`, as from a program other than
/// a browser, is accepted.
pub(super) async fn check(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    match is_origin_allowed(&app.config.allowed_origins, request.headers()) {
        true => next.run(request).await,
        false => refuse_origin(&app, request.headers()),
    }
}

fn refuse_origin(app: &App, headers: &HeaderMap) -> Response {
    if app.gate.may_warn_of_origin() {
        let origin = headers.get(header::ORIGIN).map_or(&[][..], HeaderValue::as_bytes);
        let origin = origin[..origin.len().min(MAX_LOGGED_ORIGIN_BYTES)].escape_ascii();
        tracing::warn!("refusing a page from \"{origin}\", which is not in --allowed-origins");
    }
    let message = "this page's origin is not in the server's --allowed-origins";
    let refusal = not_allowed(Why::Origin, message);
    (StatusCode::FORBIDDEN, Json(Reply::Error(refusal))).into_response()
}

fn is_origin_allowed(allowed: &[String], headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(header::ORIGIN) else { return true };
    let host = text(header::HOST).unwrap_or_default();
    if is_at_host(origin, host) || allowed.iter().any(|named| named.eq_ignore_ascii_case(origin)) {
        return true;
    }
    // Refuse a public site that calls a local server, or any site could reach into its visitors' networks.
    allowed.is_empty() && (is_local(origin) || !is_local(&format!("http://{host}")))
}

/// Returns the request's `Origin` if the server's own page sent the request, whatever origins are allowed.
pub(super) fn own_page_origin(headers: &HeaderMap) -> Option<&str> {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let origin = text("origin")?;
    // Browsers send `Sec-Fetch-Site` only over https and to localhost.
    let is_own = match text("sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => is_at_host(origin, text("host")?),
    };
    is_own.then_some(origin)
}

/// Whether `origin` has the name and port that are in a `Host` header.
fn is_at_host(origin: &str, host: &str) -> bool {
    origin.split_once("://").is_some_and(|(scheme, at)| without_default_port(scheme, host) == at)
}

/// Whether an origin is local rather than a public site. The origin `null` counts as public, because any site
/// can send `null` from a sandboxed iframe.
fn is_local(origin: &str) -> bool {
    const LOCAL_DOMAINS: [&str; 5] = [".localhost", ".local", ".lan", ".internal", ".home.arpa"];
    let Ok(url) = Url::parse(origin) else { return false };
    match (url.scheme(), url.host()) {
        ("http" | "https", Some(Host::Domain(name))) => {
            let name = name.trim_end_matches('.');
            !name.contains('.') || LOCAL_DOMAINS.iter().any(|domain| name.ends_with(domain))
        }
        ("http" | "https", Some(Host::Ipv4(ip))) => is_private_ip(ip.into()),
        ("http" | "https", Some(Host::Ipv6(ip))) => is_private_ip(ip.to_canonical()),
        // Any other scheme is an app or a browser extension. The user installed it, so it counts as local.
        _ => true,
    }
}

fn is_private_ip(ip: IpAddr) -> bool {
    let is_on_a_lan = match ip {
        // VPNs such as Tailscale use 100.64.0.0/10.
        IpAddr::V4(ip) => {
            ip.is_private() || ip.is_link_local() || matches!(ip.octets(), [100, 64..128, ..])
        }
        IpAddr::V6(ip) => ip.is_unique_local() || ip.is_unicast_link_local(),
    };
    is_on_a_lan || ip.is_loopback() || ip.is_unspecified()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOCAL_HOSTS: [&str; 14] = [
        "localhost:8080",
        "LOCALHOST.",
        "app.localhost",
        "127.0.0.1:8080",
        "0.0.0.0:8080",
        "[::1]:8080",
        "[::ffff:10.0.0.1]",
        "[fd00::1]",
        "192.168.1.20",
        "172.16.0.1",
        "169.254.1.1",
        "100.100.1.1",
        "club.local:8080",
        "laptop:8080",
    ];
    const PUBLIC_HOSTS: [&str; 6] = [
        "games.example.org",
        "localhost.example.org",
        "10.0.0.1.example.org",
        "192.0.2.1:8080",
        "172.32.0.1",
        "[2001:db8::1]",
    ];

    fn allows(allowed: &[&str], host: &str, origin: &str) -> bool {
        let headers = [(header::HOST, host), (header::ORIGIN, origin)];
        let headers = headers.map(|(name, value)| (name, value.parse().unwrap()));
        let allowed = Vec::from_iter(allowed.iter().map(|origin| origin.to_string()));
        is_origin_allowed(&allowed, &HeaderMap::from_iter(headers))
    }

    #[test]
    fn by_default_only_a_public_page_at_a_local_address_is_refused() {
        for host in LOCAL_HOSTS.into_iter().chain(PUBLIC_HOSTS) {
            for site in LOCAL_HOSTS.into_iter().chain(PUBLIC_HOSTS) {
                let expected = LOCAL_HOSTS.contains(&site) || PUBLIC_HOSTS.contains(&host);
                assert_eq!(allows(&[], host, &format!("http://{site}")), expected, "{site} {host}");
            }
            assert_eq!(allows(&[], host, "null"), PUBLIC_HOSTS.contains(&host), "{host}");
            assert!(allows(&[], host, "chrome-extension://abcdef"), "{host}");
        }
    }

    #[test]
    fn a_list_lets_in_what_it_names_and_the_servers_own_page() {
        let allows = |origin| allows(&["null", "https://a.example"], "localhost:8080", origin);
        assert!(["null", "https://a.example", "http://localhost:8080"].into_iter().all(allows));
        assert!(!["https://b.example", "http://localhost:3000"].into_iter().any(allows));
    }
}
