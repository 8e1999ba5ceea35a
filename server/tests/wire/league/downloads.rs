//! A tournament's games as SGF files, and its standings as a spreadsheet.

use std::io::{Cursor, read_to_string};

use serde_json::{Value, json};
use zip::ZipArchive;

use super::text;
use crate::harness::{KEY_FLAGS, Server, Tournament, assert_refused, sgf_date, user_jwt};

/// Starts a tournament whose entrants have the given ids and names.
fn start(server: &Server, body: Value, entrants: &[(&str, &str)]) -> Tournament {
    let tournament = Tournament::create(server, &[], body);
    for (id, name) in entrants {
        server.as_host(&tournament.route("PUT", &format!("/players/{id}")), json!({"name": name}));
    }
    tournament.start(server)
}

fn correct(server: &Server, tournament: &Tournament, game: &Value, points: [f64; 2]) {
    let route = tournament.route("PUT", &format!("/games/{}", text(&game["game_id"])));
    server.as_host(&route, json!({"points": points}));
}

/// Downloads a format that is a zip archive, and returns the name and the text of each file in it.
fn unzip(server: &Server, tournament: &Tournament, format: &str) -> Vec<(String, String)> {
    let url =
        format!("http://{}/v1/tournaments/{}?format={format}", server.address(), tournament.id);
    let mut response = ureq::get(url).config().proxy(None).build().call().unwrap();
    let disposition = format!(r#"attachment; filename="tournament.{format}""#);
    assert_eq!(response.headers()["content-disposition"], disposition);
    let mut zip = ZipArchive::new(Cursor::new(response.body_mut().read_to_vec().unwrap())).unwrap();
    let count = zip.len();
    let read = |index| {
        let file = zip.by_index(index).unwrap();
        (file.name().unwrap().to_string(), read_to_string(file).unwrap())
    };
    (0..count).map(read).collect()
}

/// Yields what is between each `start` and the next `end`.
fn between<'a>(xml: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    xml.split(start).skip(1).map(move |rest| rest.split_once(end).unwrap().0)
}

/// Returns the rows of a workbook's sheet, as JSON strings and numbers. An empty cell is left out.
fn sheet_rows(workbook: &[(String, String)], number: usize) -> Vec<Value> {
    let file = |wanted: &str| &workbook.iter().find(|(name, _)| name == wanted).unwrap().1;
    let strings = Vec::from_iter(between(file("xl/sharedStrings.xml"), "<t>", "</t>"));
    let cell = |xml: &str| {
        assert!(!xml.contains("<f>"), "{xml} is a formula");
        let value = between(xml, "<v>", "</v>").next().unwrap();
        match xml.contains(r#"t="s""#) {
            true => json!(strings[value.parse::<usize>().unwrap()]),
            false => value.parse().unwrap(),
        }
    };
    let rows = between(file(&format!("xl/worksheets/sheet{number}.xml")), "<row ", "</row>");
    rows.map(|row| between(row, "<c ", "</c>").map(cell).collect()).collect()
}

#[test]
fn each_game_is_a_file_that_no_name_can_break() {
    let server = Server::with(&KEY_FLAGS);
    let body = json!({"name": r"[Cup]); B\", "games_per_pairing": 2});
    let tournament = start(&server, body, &[("ann", "../[A](nn"), ("bo", "Иван Петров")]);
    let games = [0, 1].map(|round| {
        let game = tournament.round(&server, round).remove(0);
        Tournament::play(&server, &game);
        game
    });
    let records = server.archive(2);
    correct(&server, &tournament, &games[0], [0.5, 0.5]);

    let expected = [0, 1].map(|index| {
        let (round, date) = (index + 1, sgf_date(&records[index]));
        let (names, players) = match text(&games[index]["players"][0]) {
            "ann" => ("A_nn-vs-Ivan_Petrov", "PB[../(A)(nn]PW[Иван Петров]RE[B+R]"),
            _ => ("Ivan_Petrov-vs-A_nn", "PB[Иван Петров]PW[../(A)(nn]RE[W+R]"),
        };
        let event = format!(r"EV[(Cup)), B\\]RO[{round}]");
        let sgf = format!("(;FF[4]GM[4]CA[UTF-8]SZ[3]DT[{date}]{event}{players};B[aa];W[ba])");
        (format!("{round}-round-{round}-{names}.sgf"), sgf)
    });
    assert_eq!(unzip(&server, &tournament, "zip"), expected);
    let collection = server.call(&tournament.route("GET", "?format=sgf"), &[], "").1;
    assert_eq!(collection, format!("{}\n{}\n", expected[0].1, expected[1].1));
    let (status, refusal) = server.call(&tournament.route("GET", "?format=psq"), &[], "");
    assert_eq!(status, 400);
    assert_refused(&refusal, "bad_request", Some("format"));
}

#[test]
fn a_game_names_a_private_tournament_only_to_its_players() {
    let server = Server::with(&KEY_FLAGS);
    for is_public in [false, true] {
        let tournament = Tournament::create(&server, &["ann", "bo"], json!({"public": is_public}));
        let game = tournament.start(&server).round(&server, 0).remove(0);
        Tournament::play(&server, &game);
        let (room, id) = (text(&game["room"]), text(&game["game_id"]));
        for path in [format!("rooms/{room}/games/1"), format!("games/{id}")] {
            let route = format!("GET /v1/{path}?format=sgf");
            let names_event = |player| {
                let (_, sgf) = server.call_as(&user_jwt(player), &route, Value::Null);
                ["EV[Cup]", "RO[1]"].map(|property| text(&sgf).contains(property))
            };
            assert_eq!(["bo", "stranger"].map(names_event), [[true; 2], [is_public; 2]], "{route}");
        }
    }
}

#[test]
fn the_spreadsheet_has_numbers_as_numbers_and_names_as_text() {
    let server = Server::with(&KEY_FLAGS);
    let entrants = [("ann", "=1+1"), ("bo", "2.5"), ("cy", "李明")];
    let tournament = start(&server, json!({"system": "swiss", "rounds": 1}), &entrants);
    let game = tournament.round(&server, 0).remove(0);
    correct(&server, &tournament, &game, [0.5, 0.5]);
    let shown = tournament.until(&server, |shown| shown["state"] == "finished");
    let name_of = |id: &Value| entrants.iter().find(|entrant| id == entrant.0).unwrap().1;
    let ranked = |place: usize| name_of(&shown["standings"][place]["player"]);

    let workbook = unzip(&server, &tournament, "xlsx");
    let standings = [
        json!(["Rank", "Name", "Points", "Tiebreak", "Status", "Round 1"]),
        json!([1, ranked(0), 1, 0.5, "finished", 1]),
        json!([2, ranked(1), 0.5, 0.5, "finished", 0.5]),
        json!([2, ranked(2), 0.5, 0.5, "finished", 0.5]),
    ];
    assert_eq!(sheet_rows(&workbook, 1), standings);
    let [first, second] = [0, 1].map(|seat| name_of(&game["players"][seat]));
    let games = [json!([1, first, second, 0.5, 0.5, "corrected"]), json!([1, ranked(0), 1, "bye"])];
    assert_eq!(sheet_rows(&workbook, 2)[1..], games);
}

#[test]
fn the_spreadsheet_keeps_an_erased_players_row_and_counts_no_annulled_game() {
    let server = Server::with(&KEY_FLAGS);
    let ids = ["ann", "bo", "cy", "dee"];
    let tournament = Tournament::create(&server, &ids, json!({"break_ms": 600_000})).start(&server);
    let games = tournament.round(&server, 0);
    for game in &games {
        correct(&server, &tournament, game, [1.0, 0.0]);
    }
    server.as_host(&format!("DELETE /v1/players/{}", text(&games[0]["players"][0])), Value::Null);
    tournament.until(&server, |shown| shown["rounds"][0]["games"][0]["annulled"] == true);

    let workbook = unzip(&server, &tournament, "xlsx");
    let standings = sheet_rows(&workbook, 1);
    let winner = text(&games[1]["players"][0]).to_uppercase();
    assert_eq!(standings[1], json!([1, winner, 1, 0, "playing", 1]));
    assert!(standings.contains(&json!([2, "Deleted player", 0, 0, "withdrawn"])), "{standings:?}");
    let loser = text(&games[0]["players"][1]).to_uppercase();
    let game = json!([1, "Deleted player", loser, 1, 0, "corrected, annulled"]);
    assert_eq!(sheet_rows(&workbook, 2)[1], game);
}
