//! Challenges and blocks between players at different nodes.

use serde_json::{Value, json};

use crate::harness::{KEY_FLAGS, Signal, user_jwt};
use crate::support::{Nats, nodes};

#[test]
fn a_challenge_is_seen_and_answered_at_another_node_even_after_its_own_is_killed() {
    let nats = Nats::single();
    let [here, there] = nodes(&nats, &KEY_FLAGS);
    here.introduce(["ann", "bo"]);
    let mut lists = there.connect_as(&user_jwt("bo"));
    lists.act(json!({"type": "subscribe"}));
    let challenge = json!({"type": "create", "invite": ["bo"]});
    let [mut declined, accepted] = [(); 2].map(|()| here.enter_as("ann", challenge.clone()));
    lists.next_where(|it| it["rooms"][1]["invited"] == true);

    there.as_host(&format!("DELETE /v1/players/bo/rooms/{}", declined.room()), Value::Null);
    assert_eq!(declined.next()["declined"], true);
    assert_eq!(here.rooms_of("bo"), json!([[accepted.room(), true]]));

    here.signal(Signal::KILL);
    there.enter_as("bo", json!({"type": "join", "room": accepted.room()})).next_of("started");
    there.as_host("PUT /v1/players/bo/blocks/ann", Value::Null);
    let [fresh] = nodes(&nats, &KEY_FLAGS);
    assert_eq!(fresh.rooms_of("bo"), json!([[accepted.room(), false]]));
    assert_eq!(fresh.connect_as(&user_jwt("ann")).ask(challenge)["why"], "blocked");
}
