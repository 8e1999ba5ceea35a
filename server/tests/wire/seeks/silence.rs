//! A seeker who falls silent leaves the queue, but keeps the connection.

use serde_json::json;

use super::{seek, seeks};
use crate::harness::{Client, Server, until};

/// With these, a seeker is pinged after 100 ms of silence and withdrawn after 2 s.
const FLAGS: [&str; 4] = ["--ping-after", "500ms", "--drop-after", "10s"];

/// A seeker on a board of `size`, who has answered the ping that follows `joined`.
fn answering_seeker(server: &Server, size: u32) -> Client {
    let mut client = seek(server, json!({"size": size}));
    assert!(client.socket().read().unwrap().is_ping());
    client.socket().flush().unwrap();
    client
}

#[test]
fn a_silent_seeker_is_paired_with_nobody_and_is_back_as_soon_as_they_answer() {
    let server = Server::with(&FLAGS);
    let mut never_reads = seek(&server, json!({"size": 3}));
    let mut playing = answering_seeker(&server, 4);
    let mut opponent = seek(&server, json!({"size": 4}));
    let [mut reads, mut chats, mut leaves] = [5, 6, 7].map(|size| answering_seeker(&server, size));
    until("the silent seekers are unlisted", || seeks(&server) == [never_reads.room()]);

    let mut stranger = seek(&server, json!({"size": 5}));
    assert_eq!(stranger.state()["seats"].as_array().unwrap().len(), 1);
    let joined = reads.next();
    assert_eq!(json!([joined["type"], joined["id"], joined["seat"]]), json!(["joined", null, 2]));
    stranger.next_of("started");

    assert_eq!(chats.act(json!({"type": "chat", "text": "back"}))["type"], "said");
    assert_eq!(leaves.ask(json!({"type": "leave"})), json!({"type": "left"}));
    leaves.expect_nothing();
    assert!(!seeks(&server).contains(&leaves.room().to_owned()));

    never_reads.expect_nothing();
    opponent.next_of("started");
    opponent.expect_nothing();
    assert_eq!(playing.act(json!({"type": "move", "row": 0, "col": 0}))["type"], "moved");
}
