//! A minimal HTTP server for the mock's hosting API. Each connection carries one request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

pub(crate) const API_KEY: &str = "the-key-that-the-mock-server-knows";

/// Peeks at the incoming request, and returns whether it is an HTTP API call rather than a WebSocket upgrade.
pub(crate) fn is_api_call(stream: &TcpStream) -> bool {
    let mut start = [0; 9];
    stream.peek(&mut start).is_ok() && matches!(&start, b"POST /v1/" | b"GET /v1/g")
}

/// Serves one request by calling `answer` with its path and body. A wrong API key gets a 401 that quotes the key.
pub(crate) fn serve(mut stream: TcpStream, answer: impl FnOnce(&str, Value) -> Value) {
    let mut reader = BufReader::new(&stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = vec![0; header("content-length: ").map_or(0, |it| it.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();

    let (target, body) = (head[0].split(' ').nth(1).unwrap(), serde_json::from_slice(&body));
    let (status, body) = match header("authorization: Bearer ") {
        Some(API_KEY) => ("200 OK", answer(target, body.unwrap_or_default())),
        key => ("401 Unauthorized", json!({ "wrong": key })),
    };
    write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}").ok();
}
