//! Following a tournament in parts.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::harness::{KEY_FLAGS, Server, Tournament, assert_refused};

#[test]
fn a_followers_copy_is_the_whole_tournament_through_every_kind_of_change() {
    Tournament::follow_in_parts(&mut [Server::with_sqlite(&KEY_FLAGS)]);
}

#[test]
fn parts_that_the_follower_has_are_left_out() {
    let server = Server::with(&KEY_FLAGS);
    let cup = Tournament::create(&server, &["ann", "bo", "cy"], json!({})).start(&server);
    let get = |query: &str| server.get_json(&format!("/v1/tournaments/{}?{query}", cup.id));
    let game = &cup.round(&server, 0)[0];
    let first = get("have=None&format=json");
    let pairing =
        json!({"room": game["room"], "game_id": game["game_id"], "entrants": game["entrants"]});
    assert_eq!(first["pairings"][0]["games"], json!([pairing]));
    assert_eq!(first["results"], json!([[{"points": null}]]));
    assert_eq!(first["people"][0][1], json!({"player": "bo", "name": "BO"}));

    let again = get(&format!("have={}", first["have"].as_str().unwrap()));
    let expected = json!({"summary": first["summary"], "standings": first["standings"],
        "people": [null], "pairings": [null], "results": [null], "have": first["have"]});
    assert_eq!(again, expected);
    for query in ["?have=7", "?have=AAAA", "?have=null!", "?have=none&format=sgf"] {
        let (_, refusal) = server.call(&cup.route("GET", query), &[], "");
        assert_refused(&refusal, "bad_request", Some("have"));
    }
}

#[test]
fn a_tournament_its_parts_and_its_series_are_compressed_for_those_who_accept_it() {
    let server = Server::with(&KEY_FLAGS);
    let cup = Tournament::create(&server, &["ann"], json!({}));
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    for path in
        ["", "?have=none", "/series"].map(|rest| format!("/v1/tournaments/{}{rest}", cup.id))
    {
        for (accepted, is_gzip) in [
            ("gzip, deflate, br", true),
            ("br;q=1, GZip ; q=0.5", true),
            ("gzip;q=0.0, br", false),
            ("identity", false),
        ] {
            let request = agent.get(format!("http://{}{path}", server.address()));
            let response = request.header("accept-encoding", accepted).call().unwrap();
            assert_eq!(response.headers().contains_key("content-encoding"), is_gzip, "{accepted}");
            let body = response.into_body().into_reader();
            let body: Box<dyn Read> =
                if is_gzip { Box::new(GzDecoder::new(body)) } else { Box::new(body) };
            assert_eq!(serde_json::from_reader::<_, Value>(body).unwrap(), server.get_json(&path));
        }
    }
}
