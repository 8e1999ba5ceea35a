//! The static files: the page and the JavaScript client.

use std::io::read_to_string;

use flate2::read::GzDecoder;
use ureq::http::Response;

use crate::harness::{Server, TIMEOUT};

#[track_caller]
fn get_bytes(server: &Server, path: &str, headers: &[(&str, &str)]) -> Response<Vec<u8>> {
    let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(TIMEOUT));
    let request = config.build().new_agent().get(format!("http://{}{path}", server.address()));
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    request.call().unwrap().map(|mut body| body.read_to_vec().unwrap())
}

#[track_caller]
fn get_with(server: &Server, path: &str, header: (&str, &str)) -> Response<String> {
    get_bytes(server, path, &[header]).map(|body| String::from_utf8(body).unwrap())
}

fn digest_of(server: &Server) -> String {
    let page = server.get("/").into_body();
    page.split("src=\"at/").nth(1).unwrap().split('/').next().unwrap().into()
}

#[test]
fn each_top_level_file_has_its_type_and_the_protective_headers() {
    let server = Server::start();
    for (path, content_type) in [
        ("/", "text/html"),
        ("/?room=7KQ2M9XD4T", "text/html"),
        ("/icon.svg", "image/svg+xml"),
        ("/manifest.webmanifest", "application/manifest+json"),
        ("/service-worker.js", "text/javascript"),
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
    let digest = digest_of(&server);
    assert_eq!(digest.len(), 16);
    let page = server.get("/").into_body();
    assert_eq!(page.replace(&digest, "DIGEST"), include_str!("../../web/index.html"));
    for (path, content_type, on_disk) in [
        ("server/web/main.js", "text/javascript", include_str!("../../web/main.js")),
        ("server/web/ui/base.css", "text/css", include_str!("../../web/ui/base.css")),
        (
            "protocol/js/inarow.js",
            "text/javascript",
            include_str!("../../../protocol/js/inarow.js"),
        ),
    ] {
        let file = server.get(&format!("/at/{digest}/{path}"));
        assert_eq!(file.body(), on_disk);
        assert_eq!(file.headers()["content-type"], content_type);
        assert_eq!(file.headers()["x-content-type-options"], "nosniff");
        assert_eq!(file.headers()["cache-control"], "max-age=31536000, immutable");
        let of_other_release = server.get(&format!("/at/older/{path}"));
        assert_eq!(of_other_release.status(), 404);
        assert_eq!(of_other_release.headers()["cache-control"], "no-store");
    }
}

#[test]
fn text_is_compressed_for_a_client_that_accepts_gzip() {
    const GZIP: (&str, &str) = ("accept-encoding", "gzip, deflate");
    let server = Server::start();
    let module = format!("/at/{}/server/web/main.js", digest_of(&server));
    for path in ["/", &module, "/v1/board.js"] {
        let (plain, packed) = (server.get(path), get_bytes(&server, path, &[GZIP]));
        assert_eq!(packed.headers()["content-encoding"], "gzip");
        assert_eq!(packed.headers()["content-type"], plain.headers()["content-type"]);
        assert_eq!(&read_to_string(GzDecoder::new(&packed.body()[..])).unwrap(), plain.body());
        assert!(packed.body().len() < plain.body().len());

        let held = ("if-none-match", packed.headers()["etag"].to_str().unwrap());
        let unchanged = get_bytes(&server, path, &[GZIP, held]);
        assert_eq!(unchanged.status(), 304);
        assert_eq!(get_with(&server, path, held).body(), plain.body());
        for headers in [plain.headers(), packed.headers(), unchanged.headers()] {
            assert_eq!(headers["vary"], "accept-encoding");
        }
    }
    for (path, accepted, is_compressed) in [
        ("/", "br;q=1.0, GZip ; q=0.5", true),
        ("/", "br, gzip;q=0.000", false),
        ("/", "identity", false),
        ("/icon-192.png", "gzip", false),
    ] {
        let response = get_bytes(&server, path, &[("accept-encoding", accepted)]);
        assert_eq!(
            response.headers().contains_key("content-encoding"),
            is_compressed,
            "{accepted}"
        );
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
        assert_eq!(response.headers()["content-type"], "text/javascript");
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
    let digest = digest_of(&server);
    for path in [
        "/missing.js",
        "/at/DIGEST/server/web/index.html",
        "/at/DIGEST/main.js",
        "/at/DIGEST/server/web/app",
        "/at/DIGEST/server/web/app/",
        "/at/DIGEST/protocol/js/tests/state.test.js",
        "/at/DIGEST/protocol/js/board/..%2Ftests%2Fstate.test.js",
        "/v1/",
        "/v1/package.json",
        "/v1/board/",
        "/v1/tests/state.test.js",
        "/v1/board/..%2Ftests%2Fstate.test.js",
        "/v1/tests%2Fstate.test.js",
        "/v1/..%2F..%2Fserver%2Fweb%2Fmain.js",
        "/at/DIGEST/server/web/..%2F..%2Fprotocol%2Fjs%2Finarow.js",
    ] {
        assert_eq!(server.get(&path.replace("DIGEST", &digest)).status(), 404, "{path}");
    }
}
