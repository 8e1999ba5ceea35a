//! A tournament on three nodes.

use serde_json::{Value, json};

use crate::harness::{Cup, KEYS, Signal};
use crate::rig::{Nats, nodes};

#[test]
fn a_tournament_finishes_the_same_everywhere_though_nodes_die_in_and_between_rounds() {
    let nats = Nats::cluster();
    let [first, second, third] = nodes(&nats, &KEYS);
    let body = json!({"system": "swiss", "rounds": 3, "rules": {"rated": true, "clock": {"initial_ms": 600_000}}});
    let cup = Cup::of(&first, &["ann", "bo", "cy", "di"], body).start(&second);

    let games = cup.round(&third, 0);
    Cup::play(&first, &games[0]);
    first.signal(Signal::KILL);
    Cup::play(&second, &games[1]);
    cup.round(&second, 1).iter().for_each(|game| Cup::play(&second, game));
    second.signal(Signal::KILL);
    cup.round(&third, 2).iter().for_each(|game| Cup::play(&third, game));

    let shown = cup.until(&third, |shown| shown["state"] == "finished");
    let points = Value::from_iter(
        shown["standings"].as_array().unwrap().iter().map(|it| json!([it["player"], it["points"]])),
    );
    assert_eq!(points, json!([["ann", 3.0], ["bo", 2.0], ["cy", 1.0], ["di", 0.0]]));
    let [fresh] = nodes(&nats, &KEYS);
    assert_eq!((cup.until(&fresh, |_| true), fresh.archive(6)), (shown, third.archive(6)));
}
