//! Damage to one room, of kinds that SQLite itself does not notice.

use serde_json::json;

use super::store::Store;
use super::{endless, fill_row, move_count};
use crate::harness::{Signal, assert_refused};

/// Each statement damages the store's only room, in which entry 5 is a move.
const DAMAGE: &[&str] = &[
    r#"UPDATE entries SET lines = replace(lines, '"row":7', '"row":8') WHERE id = 5"#,
    "UPDATE entries SET lines = '' WHERE id = 5",
    "UPDATE entries SET previous = NULL WHERE id = 5",
    "UPDATE entries SET previous = 2 WHERE id = 5",
    "UPDATE entries SET previous = 5 WHERE id = 5",
    "UPDATE entries SET room = 1 WHERE id = 5",
    "UPDATE entries SET last_seq = 0 WHERE id = 5",
    "DELETE FROM entries WHERE id = 5",
    "DELETE FROM entries",
    "UPDATE rooms SET head = 5",
    "UPDATE rooms SET last_seq = 0",
];

#[test]
fn a_damaged_room_is_an_error_and_other_rooms_work() {
    let whole = Store::new();
    let mut server = whole.serve();
    let [mut player] = endless(&server);
    fill_row(&mut player, 7, 10);
    let (room, token) = (player.room().to_owned(), player.token().to_owned());
    server.signal(Signal::TERM);
    player.expect_close(1012);
    server.wait();

    for damage in DAMAGE {
        let store = Store::new();
        std::fs::copy(whole.path(), store.path()).unwrap();
        assert_ne!(store.connect().execute(damage, []).unwrap(), 0, "{damage}");
        let mut server = store.serve();

        for route in ["", "/events"] {
            assert_eq!(server.get(&format!("/v1/rooms/{room}{route}")).status(), 503, "{damage}");
        }
        let answer = server.connect().ask(json!({"type": "join", "room": room, "token": token}));
        assert_refused(&answer, "unavailable", None);
        assert!(server.log().contains(&format!("room {room} is damaged")), "{damage}");

        let [mut other] = endless(&server);
        fill_row(&mut other, 0, 2);
        server.restart();
        assert_eq!(move_count(&server, other.room()), 2, "{damage}");
        assert_eq!(server.get("/readyz").status(), 200);
    }
}
