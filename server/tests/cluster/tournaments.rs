//! A tournament on three nodes.

use serde_json::{Value, json};

use crate::harness::{KEY_FLAGS, Signal, Tournament};
use crate::support::{Nats, nodes};

#[test]
fn a_tournament_finishes_the_same_everywhere_though_nodes_die_in_and_between_rounds() {
    let nats = Nats::cluster();
    let [first, second, third] = nodes(&nats, &KEY_FLAGS);
    let body = json!({"system": "swiss", "rounds": 3, "rules": {"rated": true, "clock": {"initial_ms": 600_000}}});
    let tournament = Tournament::create(&first, &["ann", "bo", "cy", "di"], body).start(&second);

    let games = tournament.round(&third, 0);
    Tournament::play(&first, &games[0]);
    first.signal(Signal::KILL);
    Tournament::play(&second, &games[1]);
    tournament.round(&second, 1).iter().for_each(|game| Tournament::play(&second, game));
    second.signal(Signal::KILL);
    tournament.round(&third, 2).iter().for_each(|game| Tournament::play(&third, game));

    let shown = tournament.until(&third, |shown| shown["state"] == "finished");
    let points = Value::from_iter(
        shown["standings"].as_array().unwrap().iter().map(|it| json!([it["player"], it["points"]])),
    );
    assert_eq!(points, json!([["ann", 3.0], ["bo", 2.0], ["cy", 1.0], ["di", 0.0]]));
    let [fresh] = nodes(&nats, &KEY_FLAGS);
    assert_eq!((tournament.until(&fresh, |_| true), fresh.archive(6)), (shown, third.archive(6)));
}

#[test]
fn every_control_outlasts_the_death_of_the_node_that_took_it() {
    let nats = Nats::cluster();
    Tournament::use_every_control(&mut nodes::<3>(&nats, &KEY_FLAGS), |nodes| {
        nodes[0].restart();
        nodes.rotate_left(1);
    });
}

#[test]
fn entering_at_once_through_three_nodes_gives_each_name_to_one_player() {
    let nats = Nats::cluster();
    Tournament::enter_at_once(&nodes::<3>(&nats, &KEY_FLAGS).each_ref());
}

#[test]
fn a_followers_copy_is_the_whole_tournament_whichever_node_answers() {
    let nats = Nats::cluster();
    Tournament::follow_in_parts(&mut nodes::<3>(&nats, &KEY_FLAGS));
}
