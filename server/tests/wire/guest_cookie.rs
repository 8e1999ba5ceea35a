//! The cookie in which the page keeps a copy of its guest's credential.

use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::harness::{KEY_FLAGS, Server, TIMEOUT, until, user_jwt};

const ANN: &str = "g_ann-0123456789-0123456789";
const BO: &str = "g_bo-0123456789-0123456789";

#[track_caller]
fn send(server: &Server, method: &str, headers: &[(&str, &str)], body: &Value) -> Response<Value> {
    let mut request =
        Request::builder().method(method).uri(format!("http://{}/guest", server.address()));
    for &(name, value) in headers {
        request = request.header(name, value);
    }
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(TIMEOUT));
    let response = config.build().new_agent().run(request.body(body.to_string()).unwrap()).unwrap();
    assert_eq!(response.headers()["cache-control"], "no-store");
    assert!(!response.headers().keys().any(|name| name.as_str().starts_with("access-control")));
    response.map(|mut body| serde_json::from_str(&body.read_to_string().unwrap()).unwrap())
}

/// Sends a request as the page does on plain http. Returns the credential, and any `Set-Cookie`.
#[track_caller]
fn sync(server: &Server, cookie: &str, mut body: Value) -> (Value, Option<String>) {
    body.as_object_mut().unwrap().entry("path").or_insert("/".into());
    let origin = format!("http://{}", server.address());
    let cookies = format!("other=1; {}", cookie.split(';').next().unwrap());
    let response = send(server, "POST", &[("origin", &origin), ("cookie", &cookies)], &body);
    assert_eq!(response.status(), 200, "{}", response.body());
    let set_cookie = response.headers().get("set-cookie").map(|it| it.to_str().unwrap().to_owned());
    (response.body()["credential"].clone(), set_cookie)
}

#[test]
fn a_guest_is_stored_renewed_and_replaced_only_by_name() {
    let server = Server::start();
    assert_eq!(sync(&server, "", json!({})), (Value::Null, None));
    let cookie = sync(&server, "", json!({"credential": ANN})).1.unwrap();
    let (name, rest) = cookie.split_once('=').unwrap();
    assert_eq!(rest, format!("{ANN}; Max-Age=34560000; Path=/; HttpOnly; SameSite=Strict"));
    for body in [json!({}), json!({"credential": BO}), json!({"credential": BO, "replaces": BO})] {
        assert_eq!(sync(&server, &cookie, body), (ANN.into(), Some(cookie.clone())));
    }
    let replaced = sync(&server, &cookie, json!({"credential": BO, "replaces": ANN}));
    assert_eq!(replaced, (BO.into(), Some(cookie.replace(ANN, BO))));

    let deleted = format!("{name}=; Max-Age=0; Path=/; HttpOnly; SameSite=Strict");
    let deleted = (Value::Null, Some(deleted));
    assert_eq!(sync(&server, &cookie, json!({"replaces": ANN})), deleted);
    assert_eq!(sync(&server, &format!("{name}=nonsense"), json!({})), deleted);
    assert_eq!(sync(&server, &cookie, json!({"path": "/games/"})), (Value::Null, None));
    assert_eq!(sync(&Server::start(), &cookie, json!({})), (Value::Null, None));

    server.connect_as(ANN).ask(json!({"type": "create", "rules": {"players": 1}}));
    let player = server.call_as(ANN, "GET /v1/me", Value::Null).1["player"].clone();
    let erase = format!("DELETE /v1/players/{}", player.as_str().unwrap());
    until("Ann is erased", || server.call_as(ANN, &erase, Value::Null).0 == 204);
    assert_eq!(sync(&server, &cookie, json!({"credential": ANN})), deleted);
}

#[test]
fn only_the_servers_own_page_reaches_the_cookie_and_it_authorises_nothing() {
    let server = Server::with(&["--allowed-origins", "https://friend.example"]);
    let set_cookie = sync(&server, "", json!({"credential": ANN})).1.unwrap();
    let cookie = ("cookie", set_cookie.split(';').next().unwrap());
    let own = format!("http://{}", server.address());
    for (method, headers, status) in [
        ("POST", vec![cookie], 403),
        ("POST", vec![cookie, ("origin", "null")], 403),
        ("POST", vec![cookie, ("origin", "https://friend.example")], 403),
        ("POST", vec![cookie, ("origin", "http://127.0.0.1:1")], 403),
        ("POST", vec![cookie, ("origin", &own), ("sec-fetch-site", "same-site")], 403),
        ("GET", vec![cookie, ("origin", &own)], 405),
        ("OPTIONS", vec![("origin", "https://friend.example")], 405),
    ] {
        let response = send(&server, method, &headers, &json!({"path": "/", "credential": BO}));
        assert_eq!(response.status(), status, "{method} {headers:?}");
        assert!(!response.headers().contains_key("set-cookie"));
        assert_eq!(response.body()["credential"], Value::Null);
    }
    assert_eq!(server.call("GET /v1/me", &[cookie], "").0, 401);
}

#[test]
fn the_cookie_is_secure_on_https_and_holds_only_a_guest() {
    let server = Server::with(&KEY_FLAGS);
    let headers = [("origin", "https://games.example"), ("sec-fetch-site", "same-origin")];
    for (path, prefix) in [("/", "__Host-"), ("/games/", "__Secure-")] {
        let response = send(&server, "POST", &headers, &json!({"path": path, "credential": ANN}));
        let cookie = response.headers()["set-cookie"].to_str().unwrap();
        assert!(cookie.starts_with(prefix), "{cookie}");
        assert!(cookie.ends_with(&format!("Path={path}; HttpOnly; SameSite=Strict; Secure")));
    }
    for (field, value) in [
        ("credential", user_jwt("ann")),
        ("credential", format!("{ANN}\n")),
        ("credential", format!("{ANN}; Domain=example")),
        ("path", "/; Domain=example".into()),
        ("path", "games".into()),
        ("path", "/".repeat(257)),
    ] {
        let mut body = json!({"path": "/"});
        body[field] = value.into();
        let response = send(&server, "POST", &headers, &body);
        assert_eq!((response.status().as_u16(), &response.body()["field"]), (400, &json!(field)));
    }
}
