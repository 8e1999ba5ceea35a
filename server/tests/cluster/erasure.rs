//! Erasing a player at one node of a cluster.

use serde_json::{Value, json};

use crate::harness::{GuestData, KEY_FLAGS, Signal, guest, until};
use crate::support::{Nats, nodes};

#[test]
fn no_node_shows_an_erased_guest_and_another_node_clears_the_brokers_files() {
    let nats = Nats::single();
    let [here, there] = nodes(&nats, &KEY_FLAGS);
    let mut guest_data = GuestData::create(&there);
    assert_eq!(guest_data.visible_on(&here), [true; 3]);
    until("NATS has written them", || guest_data.in_files(nats.folder()) == [true; 3]);

    guest_data.erase(&here);
    here.signal(Signal::KILL);
    assert_eq!(guest_data.opponent.next_of("retired")["status"]["winner"], 2);
    until("the other node hides them", || guest_data.visible_on(&there) == [false; 3]);
    until("the files are clear", || guest_data.in_files(nats.folder()) == [false; 3]);
    let [fresh] = nodes(&nats, &KEY_FLAGS);
    assert_eq!(guest_data.visible_on(&fresh), [false; 3]);
}

#[test]
fn a_node_that_was_away_does_not_bring_back_a_record_that_an_erasure_removed() {
    let (nats, folder, (credential, id)) = (Nats::single(), tempfile::tempdir().unwrap(), guest(1));
    let index = folder.path().join("index");
    let [here] = nodes(&nats, &KEY_FLAGS);
    let [mut away] =
        nodes(&nats, &[&KEY_FLAGS[..], &["--index", index.to_str().unwrap()]].concat());
    let mut player = here.connect_as(&credential);
    player.act(json!({"type": "create", "rules": {"players": 1}}));
    until("it knows of the game", || away.metric("inarow_archive_open_games") == 1.0);
    away.signal(Signal::TERM);
    away.wait();

    player.act(json!({"type": "resign"}));
    let record = format!("/v1/games/{}", here.archive(1)[0]["id"].as_str().unwrap());
    here.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
    until("the record has gone", || here.get(&record).status() == 404);
    away.restart();
    until("it has no open game", || away.metric("inarow_archive_open_games") == 0.0);
    assert_eq!(away.as_host("GET /v1/games", Value::Null)["games"], json!([]));
}
