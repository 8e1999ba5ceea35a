//! Who played and who spoke, after their seats have changed hands.

use super::*;

#[test]
fn a_newcomer_inherits_neither_the_win_nor_the_words() {
    let mut rig = Rig::seated(json!({}), 0);
    rig.join_as(Some("Ann")).unwrap();
    assert_eq!(rig.state()["lineup"], json!([]));
    rig.ask(1, json!({"type": "add_bot", "level": "easy"}));
    assert_eq!(rig.ask(1, chat())[0]["author"], "Ann");
    rig.play(&SEAT_1_WINS);
    rig.leave(1);
    rig.join_as(Some("Eve")).unwrap();

    rig.restart_after(0);
    let bot = json!({"seat": 2, "side": 2, "name": "Easy bot", "bot": "easy"});
    assert_eq!(rig.state()["lineup"], json!([{"seat": 1, "side": 1, "name": "Ann"}, bot]));
    assert_eq!(rig.state()["chat"], json!([{"seat": 1, "text": "hurry", "author": "Ann"}]));

    assert!(rig.come_back(1));
    rig.ask(1, offer("rematch"));
    assert_eq!(rig.state()["lineup"][0]["name"], "Eve");
}

#[test]
fn a_lineup_says_why_a_seat_went_out_until_the_next_game() {
    let mut rig = Rig::playing(json!({"players": 3, "teams": [[1, 3], [2]]}));
    rig.leave(3);
    let left = json!({"seat": 3, "side": 1, "name": "Player 3", "retired": "resigned"});
    assert_eq!(rig.state()["lineup"][2], left);

    rig.ask(2, json!({"type": "resign"}));
    rig.join().unwrap();
    (1..=3).for_each(|seat| drop(rig.ask(seat, offer("rematch"))));
    assert!(!rig.state()["lineup"].to_string().contains("retired"));
}

#[test]
fn a_line_that_was_stored_without_its_author_gets_one_in_the_state() {
    let mut rig = Rig::playing(json!({}));
    let old = br#"{"type":"said","seat":2,"text":"hi","seq":5,"at":1000000}"#;
    rig.table.apply(&StoredEvent::read(old).unwrap()).unwrap();
    assert_eq!(rig.state()["chat"][0]["author"], "Player 2");
}

fn score(rig: &Rig) -> Value {
    rig.state()["seats"].as_array().unwrap().iter().map(|seat| seat["wins"].clone()).collect()
}

#[test]
fn wins_add_up_across_rematches_until_someone_new_sits_down() {
    let mut rig = Rig::playing(json!({"undo": "free"}));
    rig.play(&SEAT_1_WINS);
    assert_eq!(score(&rig), json!([1, null]));
    rig.ask(1, offer("undo"));
    assert_eq!(score(&rig), json!([null, null]));

    for (loser, expected) in [(1, json!([null, 1])), (2, json!([1, 1])), (1, json!([1, 2]))] {
        rig.ask(loser, json!({"type": "resign"}));
        (1..=2).for_each(|seat| drop(rig.ask(seat, offer("rematch"))));
        assert_eq!(score(&rig), expected);
    }
    rig.leave(1);
    assert_eq!(score(&rig), json!([3]));
    rig.join().unwrap();
    assert_eq!(score(&rig), json!([null, null]));
}
