//! The answers in the released samples that a break has altered. The samples themselves never change.

use serde_json::{Value, json};

/// A break's effect on some lines of one release's sample.
struct Break {
    release: &'static str,
    files: &'static [&'static str],
    /// Counted from 1.
    lines: &'static [usize],
    /// Turns a recorded line into what is right now.
    alter: fn(&mut Value),
}

const CONVERSATION: &[&str] = &["conversation.jsonl"];
const STORES: &[&str] = &["sqlite-rooms.jsonl", "nats-rooms.jsonl"];

/// `docs/changelog.md` has the upgrade step for each.
const BREAKS: &[Break] = &[
    // No room of a cluster expires in mid-game, so no state says when it will.
    Break {
        release: "0.2.0",
        files: &["nats-rooms.jsonl"],
        lines: &[13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28],
        alter: |line| drop(line["state"].as_object_mut().unwrap().remove("expires_at")),
    },
    // A new timed room waits for everyone.
    Break {
        release: "0.1.0",
        files: CONVERSATION,
        lines: &[127, 129, 132, 178, 180],
        alter: |line| spell_out_waiting(line, true),
    },
    Break {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[
            11, 12, 14, 16, 31, 32, 35, 36, 38, 44, 67, 89, 122, 124, 126, 144, 146, 148, 156, 159,
            161, 287, 289, 292, 338, 340, 451, 453,
        ],
        alter: |line| spell_out_waiting(line, true),
    },
    // A stored one still does not, and now says so.
    Break {
        release: "0.1.0",
        files: STORES,
        lines: &[2, 4],
        alter: |line| spell_out_waiting(line, false),
    },
    Break {
        release: "0.2.0",
        files: STORES,
        lines: &[1, 2, 9, 11, 12, 13, 16, 17, 19, 21, 26],
        alter: |line| spell_out_waiting(line, false),
    },
    // A player whom that release erased leaves their room too.
    Break { release: "0.2.0", files: STORES, lines: &[14], alter: erase_fay },
    // swap2 needs no `hello`. The request now succeeds, so it moves to a connection of its own.
    Break {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[480, 481],
        alter: |line| line[0] = "new".into(),
    },
    Break {
        release: "0.2.0",
        files: CONVERSATION,
        lines: &[481],
        alter: |line| line[2] = json!({"type": "joined", "id": 479}),
    },
];

/// Alters the `lines` of a release's `file` as every break since then has.
pub(super) fn apply(release: &str, file: &str, lines: &mut [Value]) {
    for row in BREAKS.iter().filter(|row| row.release == release && row.files.contains(&file)) {
        for number in row.lines {
            let line = &mut lines[number - 1];
            let before = line.clone();
            (row.alter)(line);
            assert_ne!(*line, before, "line {number} of {release}/{file} is listed in vain");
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

/// Adds `wait_for_all` to timed rules that lack it. A request's `body` and stored `events` stay.
fn spell_out_waiting(value: &mut Value, waits: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| spell_out_waiting(item, waits)),
        Value::Object(rules) if rules.get("clock").is_some_and(Value::is_object) => {
            rules.entry("wait_for_all").or_insert(waits.into());
        }
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(name, _)| !["body", "events"].contains(&name.as_str()))
            .for_each(|(_, field)| spell_out_waiting(field, waits)),
        _ => {}
    }
}
