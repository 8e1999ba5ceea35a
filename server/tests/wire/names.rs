//! Names in the lineup and in chat, and characters that would hide or reorder text.

use serde_json::json;

use crate::harness::{Server, play};

#[test]
fn a_win_and_a_line_stay_their_owners_after_the_seat_changes_hands_and_a_restart() {
    let mut server = Server::with_sqlite(&[]);
    let ann = server.enter(json!({"type": "create", "name": "Ann", "rules": {"win_length": 1}}));
    let room = ann.room().to_owned();
    let mut players = [ann, server.join(&room)];
    players.iter_mut().for_each(|player| drop(player.next_of("started")));
    play(&mut players, &[(1, 0, 0)]);
    assert_eq!(players[0].ask(json!({"type": "chat", "text": "easy"}))["author"], "Ann");
    players[0].ask(json!({"type": "leave"}));
    server.enter(json!({"type": "join", "room": room, "name": "Eve"}));

    for _ in 0..2 {
        let state = server.snapshot(&room)["state"].take();
        assert_eq!(
            json!([state["status"]["winner"], state["seats"][0]["name"]]),
            json!([1, "Eve"])
        );
        assert_eq!(state["lineup"][0], json!({"seat": 1, "side": 1, "name": "Ann"}));
        assert_eq!(state["chat"], json!([{"seat": 1, "text": "easy", "author": "Ann"}]));
        server.restart();
    }
}

#[test]
fn names_and_chat_lose_what_reorders_text_and_an_invisible_name_is_blank() {
    let server = Server::start();
    let family = "👩\u{200D}👩\u{200D}👧";
    for (given, kept) in [
        ("\u{200B}\u{2060}\u{AD}\u{3164}\u{2800}", "Player 1"),
        ("\u{202E} An\u{2028}n", "Ann"),
        (family, family),
    ] {
        let mut player = server.enter(json!({"type": "create", "name": given}));
        assert_eq!(player.state()["seats"][0]["name"], kept);
        let said = player.ask(json!({"type": "chat", "text": "a\u{202E}b\u{2029}c"}));
        assert_eq!(json!([said["author"], said["text"]]), json!([kept, "abc"]));
    }
    for (name, why) in [("a\u{1B}b".to_owned(), "control_character"), ("x".repeat(33), "too_long")]
    {
        assert_eq!(server.connect().ask(json!({"type": "create", "name": name}))["why"], why);
    }
}
