//! The lineup and the chat keep their names after other people take the seats.

use super::*;

#[test]
fn a_newcomer_inherits_neither_the_win_nor_the_chat() {
    let mut room = TestRoom::seated(json!({}), 0);
    room.join_as(Some("Ann")).unwrap();
    assert_eq!(room.state()["lineup"], json!([]));
    room.ask(1, json!({"type": "add_bot", "level": "easy"}));
    assert_eq!(room.ask(1, chat())[0]["author"], "Ann");
    room.play(&SEAT_1_WINS);
    room.leave(1);
    room.join_as(Some("Eve")).unwrap();

    room.restart_after(0);
    let bot = json!({"seat": 2, "side": 2, "name": "Easy bot", "bot": "easy"});
    assert_eq!(room.state()["lineup"], json!([{"seat": 1, "side": 1, "name": "Ann"}, bot]));
    assert_eq!(room.state()["chat"], json!([{"seat": 1, "text": "hurry", "author": "Ann"}]));

    assert!(room.rejoin(1));
    room.ask(1, offer("rematch"));
    assert_eq!(room.state()["lineup"][0]["name"], "Eve");
}

#[test]
fn a_lineup_says_why_a_seat_went_out_until_the_next_game() {
    let mut room = TestRoom::playing(json!({"players": 3, "teams": [[1, 3], [2]]}));
    room.leave(3);
    let left = json!({"seat": 3, "side": 1, "name": "Player 3", "retired": "resigned"});
    assert_eq!(room.state()["lineup"][2], left);

    room.ask(2, json!({"type": "resign"}));
    room.join().unwrap();
    (1..=3).for_each(|seat| drop(room.ask(seat, offer("rematch"))));
    assert!(!room.state()["lineup"].to_string().contains("retired"));
}

#[test]
fn a_line_that_was_stored_without_its_author_gets_one_in_the_state() {
    let mut room = TestRoom::playing(json!({}));
    let old = br#"{"type":"said","seat":2,"text":"hi","seq":5,"at":1000000}"#;
    room.table.apply(&StoredEvent::read(old).unwrap()).unwrap();
    assert_eq!(room.state()["chat"][0]["author"], "Player 2");
}

fn score(room: &TestRoom) -> Value {
    room.state()["seats"].as_array().unwrap().iter().map(|seat| seat["wins"].clone()).collect()
}

#[test]
fn wins_add_up_across_rematches_until_someone_new_sits_down() {
    let mut room = TestRoom::playing(json!({"undo": "free"}));
    room.play(&SEAT_1_WINS);
    assert_eq!(score(&room), json!([1, null]));
    room.ask(1, offer("undo"));
    assert_eq!(score(&room), json!([null, null]));

    for (loser, expected) in [(1, json!([null, 1])), (2, json!([1, 1])), (1, json!([1, 2]))] {
        room.ask(loser, json!({"type": "resign"}));
        (1..=2).for_each(|seat| drop(room.ask(seat, offer("rematch"))));
        assert_eq!(score(&room), expected);
    }
    room.leave(1);
    assert_eq!(score(&room), json!([3]));
    room.join().unwrap();
    assert_eq!(score(&room), json!([null, null]));
}
