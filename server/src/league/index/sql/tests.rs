//! The index does not depend on how the ledger is split into batches.

use std::collections::BTreeMap;

use inarow_protocol::{RoomCode, Rules};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rusqlite::types::Value as Column;
use serde_json::{Value, json};

use super::*;
use crate::league::model::facts::{Fact, digest};
use crate::store::ledger::StoredFact;

/// Makes a ledger in which a few players' games, names and erasures keep crossing.
fn random_ledger(seed: u64) -> Page {
    let mut rng = StdRng::seed_from_u64(seed);
    let (mut names, mut open, mut ended) = (Vec::new(), Vec::<Value>::new(), Vec::<Value>::new());
    let mut page = Page::new();
    for number in 1..=600_u64 {
        let mut key = format!("fact.{number}");
        let player = format!("player{}", rng.random_range(0..5));
        let digest = digest(&player.parse().unwrap());
        let recent = &names[names.len().saturating_sub(8)..];
        let seated: Vec<&(String, String)> = recent.sample(&mut rng, 2).collect();
        let body = match rng.random_range(0..20) {
            0 if number > 10 => json!({"type": "erased", "digest": digest, "at": number}),
            1 if number > 10 => json!({"type": "named", "alias": seated[0].0}),
            2 if !open.is_empty() => json!({"type": "ending", "id": open[0]["id"]}),
            3 if !open.is_empty() => json!({"type": "registered", "game": open[0]}),
            4..11 if number > 10 => {
                let mut game = match ended.pop_if(|game| game["rules"]["undo"] == "free") {
                    Some(mut earlier) => {
                        earlier["replaces"] = earlier["id"].take();
                        earlier
                    }
                    None => random_game(&mut rng, number, &seated),
                };
                game["id"] = format!("{:024x}", rng.random::<u64>()).into();
                open.push(game.clone());
                json!({"type": "registered", "game": game})
            }
            11..18 if open.len() > 3 => {
                let game = open.swap_remove(rng.random_range(0..open.len()));
                key = format!("record.{}", game["id"].as_str().unwrap());
                match rng.random_range(0..10) {
                    0 => json!({"type": "void", "id": game["id"]}),
                    1 => json!("damaged"),
                    turn => {
                        ended.push(game.clone());
                        json!({"type": "recorded", "game": game, "outcome": {
                            "status": {"state": "won", "winner": turn % 2 + 1, "reason": "forfeit"},
                            "retired": [null, null], "moves": null, "move_count": 9,
                            "started_at": game["at"], "ended_at": number}})
                    }
                }
            }
            turn => {
                names.push((key.clone(), digest));
                let name = if rng.random() { format!("Name {number}") } else { String::new() };
                json!({"type": "alias", "player": player, "name": name, "assigned": turn % 3 == 0})
            }
        };
        let stored = StoredFact { number, key, body: body.to_string().into() };
        let fact = Fact::parse(&stored).unwrap();
        assert_eq!(fact.is_none(), body == "damaged", "{body}");
        page.push((stored, fact));
    }
    page
}

/// `seated` has each player's alias and id hash.
fn random_game(rng: &mut StdRng, at: u64, seated: &[&(String, String)]) -> Value {
    let mut rules = json!(Rules::default());
    rules["undo"] = "off".into();
    let mut game = json!({"room": RoomCode::new(0, at), "after": 1, "at": at, "public": false,
        "players": Vec::from_iter(seated.iter().map(|(alias, _)| json!({"alias": alias}))),
        "hosted": rng.random::<bool>().then_some(false)});
    match rng.random_range(0..3) {
        0 => rules["undo"] = "free".into(),
        1 => rules["clock"] = json!({"turn_ms": 86_400_000}),
        _ => {
            rules["clock"] = json!({"initial_ms": 60_000, "increment_ms": 0});
            rules["rated"] = true.into();
            game["digests"] = seated.iter().map(|(_, digest)| &**digest).collect();
        }
    }
    game["rules"] = rules;
    game
}

/// Builds an index in batches of `size`, and returns each table's rows.
fn tables_after(ledger: &Page, size: usize) -> BTreeMap<String, Vec<String>> {
    let db = Connection::open_in_memory().unwrap();
    db.set_prepared_statement_cache_capacity(128);
    db.execute_batch(SCHEMA).unwrap();
    let tx = IndexTransaction(&db);
    tx.start_building(Default::default()).unwrap();
    for page in ledger.chunks(size) {
        let mut batch = Batch::new(&tx, &|_| None);
        batch.apply(page).unwrap();
        batch.save().unwrap();
        tx.take_changed_players().unwrap();
    }
    let read = |row: &Row<'_>| {
        let columns = (0..).map_while(|column| row.get::<_, Column>(column).ok());
        Ok(format!("{:?}", Vec::from_iter(columns)))
    };
    let with_rows = |table: String| {
        let mut rows = tx.select(&format!("SELECT * FROM {table}"), [], read).unwrap();
        rows.sort();
        (table, rows)
    };
    let tables = tx.select_values("SELECT name FROM sqlite_schema WHERE type = 'table'", []);
    tables.unwrap().into_iter().map(with_rows).collect()
}

#[test]
fn batches_of_any_size_give_the_same_rows_as_one_entry_at_a_time() {
    for seed in 0..4 {
        let ledger = random_ledger(seed);
        let expected = tables_after(&ledger, 1);
        for table in ["ratings", "player_records", "open_games", "replacements", "erased"] {
            assert!(!expected[table].is_empty(), "seed {seed} leaves {table} empty");
        }
        for size in [7, 100, ledger.len()] {
            for (table, rows) in tables_after(&ledger, size) {
                assert_eq!(
                    rows, expected[&table],
                    "{table}, with seed {seed} and batches of {size}"
                );
            }
        }
    }
}
