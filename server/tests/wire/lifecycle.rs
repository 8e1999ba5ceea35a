//! Stopping the server, and starting it again.

use serde_json::json;

use crate::harness::{Server, Signal, play};

#[test]
fn a_signal_to_stop_tells_every_client_to_come_back() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start();
        let [solo] = server.game(json!({}));
        let mut idle = server.connect();
        idle.expect_nothing();
        server.signal(signal);
        solo.expect_close(1012);
        idle.expect_close(1012);
        assert_eq!(server.wait().code(), Some(0));
    }
}

#[test]
fn a_move_that_was_seen_survives_a_kill() {
    let mut server = Server::with_sqlite(&[]);
    let mut players = server.game::<2>(json!({}));
    let status = play(&mut players, &[(1, 1, 1), (2, 0, 2), (1, 0, 0)]);
    server.restart();
    let spectator = server.watch(players[0].room());
    assert_eq!(spectator.state()["moves"], json!([[1, 1, 1], [2, 0, 2], [1, 0, 0]]));
    assert_eq!(spectator.state()["status"], status);
}
