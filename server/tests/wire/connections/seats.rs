//! Keeping a seat across connections: tokens, keys, takeover and presence.

use serde_json::json;

use super::{rejoin_request, watch};
use crate::harness::{Server, assert_all_receive, assert_refused, play, until};

#[test]
fn a_token_takes_its_seat_back_and_the_others_see_it_go_and_come() {
    let server = Server::start();
    let [mut ann, bo] = server.game(json!({}));
    let (request, token) = (rejoin_request(&bo), bo.token().to_owned());
    drop(bo);
    assert_eq!(
        ann.next(),
        json!({"type": "presence", "seq": 5, "seat": 2, "online": false, "claim_in_ms": 60_000})
    );

    let bo = server.enter(request);
    assert_eq!(ann.next(), json!({"type": "presence", "seq": 6, "seat": 2, "online": true}));
    assert_eq!((bo.seat(), bo.token(), bo.seq()), (2, token.as_str(), 6));
    assert_eq!(bo.state()["seats"][1]["online"], true);
    play(&mut [ann, bo], &[(1, 0, 0), (2, 1, 1)]);
}

#[test]
fn a_token_is_good_only_in_its_room_and_until_its_player_leaves() {
    let server = Server::start();
    let [mut ann, mut other] = [(); 2].map(|()| server.create(json!({})));
    let elsewhere = json!({"type": "join", "room": other.room(), "token": ann.token()});
    assert_refused(&server.connect().ask(elsewhere), "bad_token", None);
    other.expect_nothing();

    assert_eq!(ann.ask(json!({"type": "leave"})), json!({"type": "left"}));
    assert_refused(&server.connect().ask(rejoin_request(&ann)), "bad_token", None);
}

#[test]
fn a_join_that_repeats_its_key_returns_to_the_same_seat() {
    const KEY: &str = "0123456789abcdefghijkl";
    let server = Server::start();
    let mut ann = server.create(json!({"players": 3}));
    let join = json!({"type": "join", "room": ann.room(), "key": KEY});
    let first = server.enter(join.clone());
    let second = server.enter(join);
    assert_eq!((first.seat(), second.seat(), second.token()), (2, 2, KEY));
    first.expect_close(4001);
    assert_eq!(server.enter(rejoin_request(&second)).seat(), 2);
    assert_eq!(ann.next(), json!({"type": "seated", "seq": 3, "seat": 2, "name": "Player 2"}));
}

#[test]
fn a_key_has_22_to_128_characters() {
    let server = Server::start();
    let ann = server.create(json!({}));
    let join = |length| json!({"type": "join", "room": ann.room(), "key": "k".repeat(length)});
    for length in [21, 129] {
        assert_refused(&server.connect().ask(join(length)), "bad_request", Some("key"));
    }
    assert_eq!(server.enter(join(128)).seat(), 2);
}

#[test]
fn a_frozen_connection_loses_its_seat_at_once_and_closing_it_later_changes_nothing() {
    let server = Server::start();
    let [frozen, bo] = server.game(json!({}));
    let mut players = [server.enter(rejoin_request(&frozen)), bo];
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);

    drop(frozen);
    until("the old socket is gone", || server.metric("inarow_connections") == 2.0);
    play(&mut players, &[(1, 0, 1)]);
    assert_eq!(players[1].seq(), 7, "there should have been no presence events");
}

#[test]
fn of_two_tabs_with_one_token_the_older_gets_4001_and_can_do_no_more() {
    let server = Server::start();
    let [mut older, mut bo] = server.game(json!({}));
    let mut newer = server.enter(rejoin_request(&older));
    older.send(json!({"type": "resign"}));
    older.expect_close(4001);
    until("the older tab is gone", || server.metric("inarow_connections") == 2.0);
    newer.expect_nothing();
    bo.expect_nothing();
}

#[test]
fn spectators_come_and_go_unannounced() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    drop(server.enter(watch(players[0].room())));
    until("the spectator is gone", || server.metric("inarow_connections") == 2.0);
    players.iter_mut().for_each(|player| player.expect_nothing());
}

#[test]
fn after_a_restart_every_seat_is_offline_until_its_token_returns() {
    let mut server = Server::with_sqlite(&[]);
    let [ann, bo] = server.game(json!({}));
    server.restart();
    let mut ann = server.enter(rejoin_request(&ann));
    let online = |seat: usize| ann.state()["seats"][seat]["online"].clone();
    assert_eq!([online(0), online(1)], [true, false]);

    let bo = server.enter(rejoin_request(&bo));
    assert_all_receive(
        [&mut ann],
        &json!({"type": "presence", "seq": bo.seq(), "seat": 2, "online": true}),
    );
}

#[test]
fn an_expired_room_closes_with_4002_and_is_gone() {
    let server = Server::with(&["--retention", "500ms"]);
    let ann = server.create(json!({}));
    let request = rejoin_request(&ann);
    ann.expect_close(4002);
    assert_refused(&server.connect().ask(request), "no_such_room", None);
}
