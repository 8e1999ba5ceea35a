//! Web Push from the nodes of a cluster.

use serde_json::{Value, json};

use crate::harness::{KEY_FLAGS, PushService, Tournament, files_contain, mark, until};
use crate::support::{Nats, nodes};

#[test]
fn the_nodes_share_a_key_and_one_of_them_sends_each_message() {
    let (nats, service) = (Nats::single(), PushService::start());
    let [here, there] = nodes(&nats, &[&KEY_FLAGS[..], &service.flags()].concat());
    let key = here.get_json("/v1/info")["push_key"].as_str().unwrap().to_owned();
    assert_eq!(there.get_json("/v1/info")["push_key"], key);
    service.subscribe(&there, "ann", "anns-phone");
    service.subscribe(&here, "bo", "bos-phone");

    // Both nodes try to open the round, and both have the untimed game in memory.
    Tournament::create(&here, &["ann", "bo"], json!({})).start(&there);
    service.expect(&["anns-phone", "bos-phone"]);
    let ([mut ann, bo], _) = here.game_between(["ann", "bo"], json!({}));
    let mut watcher = there.watch(ann.room());
    drop(bo);
    ann.next_of("presence");
    ann.ask(mark(0, 0));
    watcher.next_of("moved");
    let [(path, headers)] = &service.take(1)[..] else { panic!("there is one message") };
    assert_eq!(path, "bos-phone");
    assert!(headers["authorization"].ends_with(&format!(", k={key}")));
    until("all are counted", || here.pushes("sent") + there.pushes("sent") == 3.0);

    assert!(files_contain(nats.folder(), "anns-phone"));
    there.as_host("DELETE /v1/players/ann", Value::Null);
    until("the files are clear", || !files_contain(nats.folder(), "anns-phone"));
    service.expect(&[]);
}
