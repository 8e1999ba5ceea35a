//! The static files: the page and the JavaScript client.

use ureq::http::Response;

use crate::harness::{Server, TIMEOUT};

#[track_caller]
fn get_with(server: &Server, path: &str, (name, value): (&str, &str)) -> Response<String> {
    let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(TIMEOUT));
    let request = config.build().new_agent().get(format!("http://{}{path}", server.address()));
    let response = request.header(name, value).call().unwrap();
    response.map(|mut body| body.read_to_string().unwrap())
}

#[test]
fn each_file_has_its_type_and_the_protective_headers() {
    let server = Server::start();
    for (path, content_type) in [
        ("/", "text/html"),
        ("/?room=7KQ2M9XD4T", "text/html"),
        ("/at/any/server/web/ui/base.css", "text/css"),
        ("/at/any/server/web/main.js", "text/javascript"),
        ("/icon.svg", "image/svg+xml"),
        ("/manifest.webmanifest", "application/manifest+json"),
        ("/service-worker.js", "text/javascript"),
        ("/v1/inarow.js", "text/javascript"),
    ] {
        let response = server.get(path);
        assert_eq!(response.status(), 200, "{path}");
        let headers = response.headers();
        assert_eq!(headers["content-type"], content_type);
        assert_eq!(headers["x-content-type-options"], "nosniff");
        assert_eq!(headers["referrer-policy"], "no-referrer");
        let policy = headers["content-security-policy"].to_str().unwrap();
        assert!(
            policy.starts_with("default-src 'none';") && !policy.contains("unsafe"),
            "{policy}"
        );
    }
}

#[test]
fn the_page_loads_its_files_from_under_their_digest() {
    let server = Server::start();
    let page = server.get("/").into_body();
    let digest = page.split("src=\"at/").nth(1).unwrap().split('/').next().unwrap();
    assert_eq!(digest.len(), 16);
    assert_eq!(page.replace(digest, "DIGEST"), include_str!("../../web/index.html"));
    for (path, on_disk) in [
        ("server/web/main.js", include_str!("../../web/main.js")),
        ("protocol/js/inarow.js", include_str!("../../../protocol/js/inarow.js")),
    ] {
        assert_eq!(server.get(&format!("/at/{digest}/{path}")).body(), on_disk);
        let older = server.get(&format!("/at/older/{path}"));
        assert_eq!(older.body(), on_disk);
        assert_eq!(older.headers()["cache-control"], "no-cache");
    }
}

#[test]
fn a_file_is_sent_again_only_if_it_differs() {
    let server = Server::start();
    for path in ["/", "/service-worker.js", "/v1/inarow.js"] {
        let first = server.get(path);
        assert_eq!(first.headers()["cache-control"], "no-cache");
        let tag = first.headers()["etag"].to_str().unwrap();
        for held in [tag, &format!("\"other\", W/{tag}"), "*"] {
            let again = get_with(&server, path, ("if-none-match", held));
            assert_eq!((again.status().as_u16(), again.body().as_str()), (304, ""));
            assert_eq!(again.headers()["etag"], tag);
        }
        let other = server.get("/icon.svg").headers()["etag"].to_str().unwrap().to_owned();
        assert_eq!(get_with(&server, path, ("if-none-match", &other)).body(), first.body());
    }
}

#[test]
fn any_site_may_import_the_library() {
    let server = Server::with(&["--allowed-origins", "https://example.org"]);
    for path in ["/v1/inarow.js", "/v1/client.js", "/v1/board.js", "/v1/board/camera.js"] {
        let response = get_with(&server, path, ("origin", "https://example.com"));
        assert_eq!(response.headers()["access-control-allow-origin"], "*");
    }
    assert!(!server.get("/").headers().contains_key("access-control-allow-origin"));
}

#[test]
fn only_named_sites_may_frame_the_page() {
    let frame_ancestors = |server: Server| {
        let policy = server.get("/").headers()["content-security-policy"].clone();
        policy.to_str().unwrap().split_once("frame-ancestors ").unwrap().1.to_owned()
    };
    assert_eq!(frame_ancestors(Server::start()), "'none'");
    let server = Server::with(&["--frame-ancestors", "https://Club.example/, http://b.example:81"]);
    assert_eq!(frame_ancestors(server), "https://club.example http://b.example:81");
}

#[test]
fn nothing_else_is_served() {
    let server = Server::start();
    for path in [
        "/missing.js",
        "/at/any/main.js",
        "/at/any/server/web/app",
        "/at/any/server/web/app/",
        "/at/any/protocol/js/tests/state.test.js",
        "/at/any/protocol/js/board/..%2Ftests%2Fstate.test.js",
        "/v1/",
        "/v1/package.json",
        "/v1/board/",
        "/v1/tests/state.test.js",
        "/v1/board/..%2Ftests%2Fstate.test.js",
        "/v1/tests%2Fstate.test.js",
        "/v1/..%2F..%2Fserver%2Fweb%2Fmain.js",
        "/at/any/server/web/..%2F..%2Fprotocol%2Fjs%2Finarow.js",
    ] {
        assert_eq!(server.get(path).status(), 404, "{path}");
    }
}
