//! Data that a released version stored in NATS still opens. If this fails, fix the server, never
//! the sample.

use crate::harness::{KEY_FLAGS, Sample};
use crate::support::{Nats, nodes};

#[test]
fn released_streams_open_whole() {
    for sample in Sample::all() {
        let nats = Nats::single();
        let inspector = nats.inspect();
        for line in sample.lines("nats.jsonl") {
            match (line["subject"].as_str(), line["erased"].as_u64()) {
                (Some(subject), _) => inspector.publish(subject, line["data"].as_str().unwrap()),
                (_, Some(position)) => inspector.leave_gap_in_ledger(position),
                _ => inspector.create_stream(&line["stream"]),
            }
        }
        let [node] = nodes(&nats, &KEY_FLAGS);
        sample.assert_routes_answer("nats-rooms.jsonl", &node, |_| true);
        sample.assert_rooms_open("nats-rooms.jsonl", &node);
    }
}
