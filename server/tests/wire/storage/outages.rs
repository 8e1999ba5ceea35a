//! A store that cannot be written to for a while.

use serde_json::json;

use super::store::Store;
use super::{endless, fill_row, move_count};
use crate::harness::{Server, assert_refused, mark, until};

/// Asserts that a room accepts no move between `fail` and `restore`, and that play then continues.
fn check_outage(
    server: &mut Server,
    cause: &str,
    fail: impl Fn(&Server),
    restore: impl Fn(&Server),
) {
    let [mut player] = endless(server);
    fill_row(&mut player, 0, 3);
    let mut spectator = server.watch(player.room());
    let before = server.history(player.room());

    fail(server);
    assert_refused(&player.ask(mark(1, 0)), "unavailable", None);
    assert_refused(&server.connect().ask(json!({"type": "create"})), "unavailable", None);
    assert_eq!(server.get("/readyz").status(), 503);
    assert_eq!(server.get("/healthz").status(), 200);
    assert_eq!(server.history(player.room()), before);
    spectator.expect_nothing();
    assert!(server.log().contains(&format!("cannot write to the store: {cause}")));

    restore(server);
    // A load balancer sends no requests to an unready server, so the server must detect the
    // recovery without any.
    until("the server is ready", || server.get("/readyz").status() == 200);
    let moved = player.ask(mark(1, 0));
    assert_eq!(moved["seq"], before.len() + 1, "{moved}");
    assert_eq!(spectator.next(), moved);
    server.restart();
    assert_eq!(move_count(server, player.room()), 4);
}

#[test]
fn play_waits_while_another_program_holds_the_write_lock() {
    let store = Store::new();
    let mut server = store.serve();
    let other = store.connect();
    check_outage(
        &mut server,
        "database is locked",
        |_| other.execute_batch("BEGIN IMMEDIATE").unwrap(),
        |_| other.execute_batch("ROLLBACK").unwrap(),
    );
}

/// A limit on the server's file sizes simulates a full disk. Only Linux can set another process's
/// limits.
#[cfg(target_os = "linux")]
mod full_disk {
    use std::time::Duration;

    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    use super::*;
    use crate::harness::sleep_for;
    use crate::storage::NO_LIMITS;

    fn limit_files(server: &Server, bytes: Option<u64>) {
        let inherited = getrlimit(Resource::Fsize);
        let limit = Rlimit { current: bytes.or(inherited.current), ..inherited };
        prlimit(Some(server.pid()), Resource::Fsize, limit).unwrap();
    }

    #[test]
    fn play_waits_until_there_is_space_again() {
        // Enough for the server's own log, but not for one page of the WAL.
        let fill = |server: &Server| limit_files(server, Some(4096));
        let free = |server: &Server| limit_files(server, None);
        check_outage(&mut Server::with_sqlite(&[]), "disk I/O error", fill, free);
    }

    /// Fills the disk, waits for the server to notice without any move, and frees the disk after
    /// `time`.
    fn fill_disk_for(server: &Server, time: Duration) {
        limit_files(server, Some(4096));
        until("the server is unready", || server.get("/readyz").status() == 503);
        sleep_for(time);
        limit_files(server, None);
        until("the server is ready", || server.get("/readyz").status() == 200);
    }

    #[test]
    fn no_room_is_charged_for_it_and_no_grace_runs() {
        let server = Server::with_sqlite(&["--away-grace", "4s"]);
        let timed = [(); 2].map(|()| server.game::<2>(json!({"clock": {"initial_ms": 4000}})));
        let [mut stays, goes] = server.game(json!({}));
        drop(goes);
        stays.next_of("presence");

        fill_disk_for(&server, Duration::from_secs(5));
        let claim = json!({"type": "claim", "seat": 2});
        assert_eq!(stays.ask(claim.clone())["why"], "in_grace");
        for [mut first, _] in timed {
            assert_eq!(first.ask(mark(0, 0))["type"], "moved");
        }
        until("the grace is over", || stays.ask(claim.clone())["type"] == "retired");
    }

    #[test]
    fn rooms_that_everyone_has_left_leave_memory_and_work_afterwards() {
        let server = Server::with_sqlite(&["--room-idle", "100ms"]);
        let [player] = endless(&server);
        let resume_request = player.resume_request();
        limit_files(&server, Some(4096));
        drop(player);
        until("no room is left", || server.metric("inarow_rooms") == 0.0);

        limit_files(&server, None);
        until("the server is ready", || server.get("/readyz").status() == 200);
        let mut player = server.enter(resume_request);
        player.send(mark(0, 0));
        assert_eq!(player.next_of("moved")["seq"], 6);
    }

    #[test]
    fn a_refused_move_that_was_partly_written_is_not_found_after_a_crash() {
        const AT_ONCE: usize = 200;

        let mut server = Server::with_sqlite(NO_LIMITS);
        let [mut player] = endless(&server);
        limit_files(&server, Some(300_000));
        let (mut accepted, mut refused) = (Vec::new(), 0);
        for row in 0..100 {
            (0..AT_ONCE).for_each(|col| player.send(mark(row, col)));
            for col in 0..AT_ONCE {
                let answer = player.next();
                if answer["type"] == "moved" {
                    accepted.push([1, row, col]);
                } else {
                    assert_refused(&answer, "unavailable", None);
                    refused += 1;
                }
            }
            if refused > 0 {
                break;
            }
        }
        assert!(refused > 0 && !accepted.is_empty());

        server.restart();
        assert_eq!(server.snapshot(player.room())["state"]["moves"], json!(accepted));
    }
}
