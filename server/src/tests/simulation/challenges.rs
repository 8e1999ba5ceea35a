//! A player's list shows exactly the challenges that the rooms' logs have, whatever fails and when.

use serde_json::{Value, json};

use super::archive::{FLAGS, guest};
use super::state::FailPoint;
use super::{Sim, room_of, simulate};

/// Asserts that the player's list has the rooms whose logs still invite the player, and returns those rooms.
async fn invitations(sim: &Sim, player: &str) -> Vec<String> {
    let is_open = |room: &_| {
        let events = sim.events(*room);
        events
            .iter()
            .rfind(|event| event["seat"] == 2)
            .is_some_and(|event| event["invited"] == true)
    };
    let rooms = sim.state().rooms();
    let mut logged = Vec::from_iter(rooms.into_iter().filter(is_open).map(|room| room.to_string()));
    let page = sim.as_host(&format!("GET /v1/players/{player}/rooms"), &Value::Null).await.1;
    let invited = page["rooms"].as_array().unwrap().iter().filter(|it| it["invited"] == true);
    let mut listed = Vec::from_iter(invited.map(|it| it["room"].as_str().unwrap().to_owned()));
    logged.sort();
    listed.sort();
    assert_eq!(listed, logged);
    listed
}

#[test]
fn a_challenge_is_listed_until_it_is_declined_through_a_fault_at_any_step() {
    let steps = [(true, "challenge"), (true, "other"), (false, "other"), (false, "answered")];
    for (nodes, (is_sending, write_kind)) in
        [1, 3].into_iter().flat_map(|it| steps.map(|step| (it, step)))
    {
        for (is_after, kills) in [(false, false), (false, true), (true, false), (true, true)] {
            let fail_point = Some(FailPoint { write_kind, is_after, kills });
            println!("{nodes} nodes, sending: {is_sending}, {fail_point:?}");
            simulate(0, nodes, &FLAGS, async |sim| {
                let [mut ann, mut sender, mut bo] = [guest(1), guest(1), guest(2)];
                sim.join_at_any_node(&mut ann, &json!({"type": "create"})).await;
                sim.join_at_any_node(&mut bo, &json!({"type": "join", "room": room_of(&ann)}))
                    .await;
                let player = bo.joined["state"]["seats"][1]["player"].as_str().unwrap();

                sim.state().fail_point = fail_point.filter(|_| is_sending);
                sim.join_at_any_node(&mut sender, &json!({"type": "create", "invite": [player]}))
                    .await;
                sim.until("the room has reported", || !sim.facts("answered").is_empty()).await;
                let rooms = invitations(&sim, player).await;
                assert!(rooms.contains(&room_of(&sender).to_string()));

                if !is_sending {
                    sim.state().fail_point = fail_point;
                }
                for room in rooms {
                    let route = format!("DELETE /v1/players/{player}/rooms/{room}");
                    assert_eq!(sim.as_host(&route, &Value::Null).await.0, 204);
                }
                assert_eq!(invitations(&sim, player).await, [""; 0]);
                assert!(sim.state().fail_point.is_none(), "the fail point was never reached");
            });
        }
    }
}
