//! Erasing a player at one node of a cluster.

use crate::harness::{KEYS, Signal, Traces, until};
use crate::rig::{Nats, nodes};

#[test]
fn no_node_shows_an_erased_guest_and_another_node_clears_the_brokers_files() {
    let nats = Nats::lone();
    let [here, there] = nodes(&nats, &KEYS);
    let mut traces = Traces::leave(&there);
    assert_eq!(traces.shown_by(&here), [true; 3]);
    until("NATS has written them", || traces.in_files(nats.folder()) == [true; 3]);

    traces.erase(&here);
    here.signal(Signal::KILL);
    assert_eq!(traces.opponent.next_of("retired")["status"]["winner"], 2);
    until("the other node hides them", || traces.shown_by(&there) == [false; 3]);
    until("the files are clear", || traces.in_files(nats.folder()) == [false; 3]);
    let [fresh] = nodes(&nats, &KEYS);
    assert_eq!(traces.shown_by(&fresh), [false; 3]);
}
