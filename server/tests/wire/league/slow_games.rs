//! Slow games run out on time with nobody connected, and are not in memory until then.

use serde_json::{Value, json};

use super::join;
use super::sqlite_server::SqliteServer;
use crate::harness::{Signal, mark, until};

const MINUTE_MS: u64 = 60 * 1000;
const HOUR_MS: u64 = 60 * MINUTE_MS;

fn slow() -> Value {
    json!({"clock": {"turn_ms": HOUR_MS}})
}

impl SqliteServer {
    /// Kills the server, and starts it with a store that says that it served for `ms` longer than it did.
    fn skip_time(&mut self, ms: u64, while_stopped: impl FnOnce(&Self)) {
        self.restart(Signal::KILL, |server| {
            server.edit_store(&format!(
                "UPDATE uptime SET serving_at = serving_at + {ms}, date_offset = date_offset - {ms}"
            ));
            while_stopped(server);
        });
    }
}

#[test]
fn each_slow_game_runs_out_an_hour_after_its_own_last_move() {
    let mut server = SqliteServer::with(&[]);
    let [(_, forgotten), ([ann, _], played)] =
        [(); 2].map(|()| server.game_between(["ann", "bo"], json!({"rules": slow()})));
    server.skip_time(50 * MINUTE_MS, |_| ());
    server.rejoin(ann.room(), ann.token()).act(mark(0, 0));

    server.skip_time(20 * MINUTE_MS, |_| ());
    let record = &server.archive(1)[0];
    assert_eq!((&record["id"], &record["players"][0]["retired"]), (&forgotten, &json!("timeout")));
    until("no room is in memory", || server.metric("inarow_rooms") == 0.0);
    let waiting = server.as_host("GET /v1/players/bo/rooms", Value::Null);
    assert_eq!(waiting["rooms"][0]["status"]["turn"], 2);

    server.skip_time(41 * MINUTE_MS, SqliteServer::remove_index);
    let record = &server.archive(2)[1];
    assert_eq!((&record["id"], &record["players"][1]["retired"]), (&played, &json!("timeout")));
}

#[test]
fn a_slow_games_ending_is_archived_after_a_crash_that_lost_its_record() {
    let mut server = SqliteServer::with(&[]);
    let ([mut ann, _bo], id) = server.game_between(["ann", "bo"], json!({"rules": slow()}));
    ann.act(json!({"type": "resign"}));
    server.archive(1);
    server
        .restart(Signal::KILL, |it| it.edit_store("DELETE FROM ledger WHERE key LIKE 'record.%'"));
    assert_eq!(server.archive(1)[0]["id"], id);
}

#[test]
fn a_rated_or_hosted_slow_game_starts_whoever_is_online() {
    let server = SqliteServer::with(&[]);
    let rated = json!({"clock": {"turn_ms": HOUR_MS}, "rated": true});
    let room = server.enter_as("ann", json!({"type": "create", "rules": rated})).room().to_owned();
    until("ann is offline", || server.snapshot(&room)["state"]["seats"][0]["online"] == false);
    assert_eq!(server.enter_as("bo", join(&room)).next_of("started").get("claim_in_ms"), None);

    let body = json!({"rules": slow(), "seats": [{"player": "cy"}, {"player": "di"}]});
    let room = server.as_host("POST /v1/rooms", body)["room"].as_str().unwrap().to_owned();
    assert_eq!(server.enter_as("cy", join(&room)).act(mark(0, 0))["status"]["turn"], 2);
}
