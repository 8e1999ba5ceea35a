//! The port that redirects to https. The real binary has it only on port 80, which a test may not open.

use std::fs;
use std::future::pending;
use std::path::Path;

use clap::Parser;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::edge::https::certificate_file;
use crate::server::{Ports, Server, backend};
use crate::settings::config::Config;

fn config(folder: &Path) -> Config {
    let store = format!("--store={}", folder.join("games.db").display());
    let flags = ["--domain=games.example.org", "--acme-directory=https://127.0.0.1:1", &store];
    Config::parse_from(["inarow"].iter().chain(&flags))
}

/// Starts a server, and returns its answer to a request for `target` on its plain port.
async fn answer(config: Config, target: &str) -> String {
    let listen = async || TcpListener::bind("127.0.0.1:0").await.unwrap();
    let redirect = listen().await;
    let mut stream = TcpStream::connect(redirect.local_addr().unwrap()).await.unwrap();
    let ports = Ports { main: listen().await, redirect: Some(redirect) };
    let (keys, backend) = (config.load_keys().unwrap(), backend::open(&config).await.unwrap());
    tokio::spawn(Server::new(ports, config, keys, backend).await.unwrap().run(pending()));

    let request = format!("GET {target} HTTP/1.0\r\nHost: elsewhere.example\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    answer
}

#[tokio::test]
async fn a_request_is_sent_on_to_the_same_path_of_the_domain() {
    for (target, path) in [("/?room=ABCD", "/?room=ABCD"), ("http://elsewhere.example/v1", "/v1")] {
        let folder = tempfile::tempdir().unwrap();
        let config = config(folder.path());
        let own = rcgen::generate_simple_self_signed(["games.example.org".into()]).unwrap();
        let name = certificate_file("games.example.org", &config.https.acme_directory);
        fs::create_dir(config.acme_folder()).unwrap();
        let pem = own.signing_key.serialize_pem() + &own.cert.pem();
        fs::write(config.acme_folder().join(name), pem).unwrap();

        let answer = answer(config, target).await;
        assert!(answer.starts_with("HTTP/1.0 308"), "{answer}");
        assert!(
            answer.contains(&format!("location: https://games.example.org{path}\r\n")),
            "{answer}"
        );
    }
}

#[tokio::test]
async fn until_there_is_a_certificate_the_answer_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let answer = answer(config(folder.path()), "/").await;
    assert!(
        answer.starts_with("HTTP/1.0 503") && answer.contains("no certificate yet"),
        "{answer}"
    );
}
