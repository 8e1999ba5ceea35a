//! Deliberate breaking changes since each release, applied to its sample as it is read. The sample
//! files never change.

use serde_json::{Value, json};

/// A breaking change's effect on some lines of one release's sample.
struct BreakingChange {
    release: &'static str,
    files: &'static [&'static str],
    /// Line numbers, starting at 1.
    lines: &'static [usize],
    /// Changes a recorded line to what the current server should produce.
    alter: fn(&mut Value),
}

const CONVERSATION: &[&str] = &["conversation.jsonl"];
const STORE_FILES: &[&str] = &["sqlite-rooms.jsonl", "nats-rooms.jsonl"];

/// `docs/changelog.md` has the upgrade step for each.
const BREAKING_CHANGES: &[BreakingChange] = &[
    // No room of a cluster expires in mid-game, so no state says when it will.
    BreakingChange {
        release: "0.2.0",
        files: &["nats-rooms.jsonl"],
        lines: &[13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28],
        alter: |line| drop(line["state"].as_object_mut().unwrap().remove("expires_at")),
    },
    // A new timed room waits for everyone.
    BreakingChange {
        release: "0.1.0",
        files: CONVERSATION,
        lines: &[127, 129, 132, 178, 180],
        alter: |line| add_wait_for_all(line, true),
    },
    BreakingChange {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[
            11, 12, 14, 16, 31, 32, 35, 36, 38, 44, 67, 89, 122, 124, 126, 144, 146, 148, 156, 159,
            161, 287, 289, 292, 338, 340, 451, 453,
        ],
        alter: |line| add_wait_for_all(line, true),
    },
    // A stored timed room still does not wait, and its rules now show `wait_for_all: false`.
    BreakingChange {
        release: "0.1.0",
        files: STORE_FILES,
        lines: &[2, 4],
        alter: |line| add_wait_for_all(line, false),
    },
    BreakingChange {
        release: "0.2.0",
        files: STORE_FILES,
        lines: &[1, 2, 9, 11, 12, 13, 16, 17, 19, 21, 26],
        alter: |line| add_wait_for_all(line, false),
    },
    // A player who was erased under that release is now also removed from their room.
    BreakingChange { release: "0.2.0", files: STORE_FILES, lines: &[14], alter: erase_fay },
    // In a new Swiss, a bye counts towards Buchholz.
    BreakingChange {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[122, 144],
        alter: |line| {
            let leader = &mut line[2]["answer"]["standings"][0];
            let byes = leader["points"].as_f64().unwrap();
            leader["tiebreak"] = (byes * byes / 2.0).into();
        },
    },
    // swap2 needs no `hello`. The request now succeeds, so it moves to a connection of its own.
    BreakingChange {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[480, 481],
        alter: |line| line[0] = "new".into(),
    },
    BreakingChange {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[481],
        alter: |line| line[2] = json!({"type": "joined", "id": 479}),
    },
];

/// Something that the server draws by lot, and that the rest of a conversation depends on.
pub(super) struct Lot {
    /// Whether a recorded message or HTTP exchange may show the lot's result.
    pub(super) is_shown_in: fn(&Value) -> bool,
    /// The fields, at any depth, whose values the lot decides.
    pub(super) fields: &'static [&'static str],
}

/// A conversation is replayed on a fresh server until each of these lots falls as it was recorded.
pub(super) const LOTS: &[Lot] = &[
    // Who opens a rated room's first game.
    Lot {
        is_shown_in: |message| message["type"] == "started" && message["game_id"].is_string(),
        fields: &["turn", "running"],
    },
    // The first round of a Swiss.
    Lot {
        is_shown_in: |exchange| {
            exchange["answer"]["rounds"].as_array().is_some_and(|it| it.len() == 1)
        },
        fields: &["players", "bye", "entrants", "bye_entrant", "player", "name", "entrant"],
    },
];

/// Applies every breaking change since `release` to the `lines` of its `file`.
pub(super) fn apply(release: &str, file: &str, lines: &mut [Value]) {
    for row in
        BREAKING_CHANGES.iter().filter(|row| row.release == release && row.files.contains(&file))
    {
        for number in row.lines {
            let line = &mut lines[number - 1];
            let before = line.clone();
            (row.alter)(line);
            assert_ne!(
                *line, before,
                "line {number} of {release}/{file} is listed but does not change"
            );
        }
    }
}

fn erase_fay(room: &mut Value) {
    for pointer in ["/events/2", "/state/lineup/1"] {
        let fay = room.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
        assert_eq!(fay.remove("player"), Some("fay".into()));
        fay["name"] = "Deleted player".into();
    }
    room["tokens"] = json!([]);
    room["state"]["seats"] = json!([]);
}

/// Adds `wait_for_all` to timed rules that lack it, except in a request's `body` and in stored
/// `events`.
fn add_wait_for_all(value: &mut Value, waits: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| add_wait_for_all(item, waits)),
        Value::Object(rules) if rules.get("clock").is_some_and(Value::is_object) => {
            rules.entry("wait_for_all").or_insert(waits.into());
        }
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(name, _)| !["body", "events"].contains(&name.as_str()))
            .for_each(|(_, field)| add_wait_for_all(field, waits)),
        _ => {}
    }
}
