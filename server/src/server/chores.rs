//! What a server does in the background for as long as it runs.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::edge::app::App;
use crate::league::Notice;
use crate::rooms::{Services, reports};

const TIDY_EVERY: Duration = Duration::from_secs(10);
const PEERS_EVERY: Duration = Duration::from_millis(250);
/// How often the store is checked and the uptime stored. An outage is measured to within this.
const CHECK_EVERY: Duration = Duration::from_millis(500);
/// How often a failing store is checked, so that the end of its outage is noticed at once.
const CHECK_EVERY_FAILING: Duration = Duration::from_millis(100);
/// A server on its own that has had no room in memory for this long is idle. Until then, the clocks
/// of rooms that have left memory may well be running.
const IDLE_AFTER: Duration = Duration::from_secs(60 * 60);
/// How often an idle server checks its store. It spares the disk.
const CHECK_EVERY_IDLE: Duration = Duration::from_secs(5);

/// Chores are tasks, since the future that a runtime blocks on is slow to wake workers.
pub(super) fn start(app: &Arc<App>) -> JoinSet<()> {
    let mut chores = JoinSet::new();
    let [pings, freezes] = [app.clone(), app.clone()];
    chores.spawn(async move { pings.gate.run_pings().await });
    chores.spawn(async move { freezes.services.downtime.watch_for_freezes().await });
    chores.spawn(check_store(app.clone()));
    chores.spawn(measure_store(app.clone()));
    chores.spawn(tidy(app.clone()));
    chores.spawn(follow_ledger(app.clone()));
    let [looks, sweeps, directing, reporting] = std::array::from_fn(|_| app.clone());
    chores.spawn(async move { directing.league.keep_directing().await });
    chores.spawn(async move { looks.league.keep_looking().await });
    chores.spawn(async move { sweeps.league.keep_sweeping(sweeps.config.retention).await });
    chores.spawn(async move {
        let page = |after| reports::here(&reporting.registry, after).boxed();
        reporting.services.peers.give_room_reports(&page).await;
    });
    if app.services.here.is_some() {
        chores.spawn(watch_peers(app.clone()));
    }
    chores
}

async fn follow_ledger(app: Arc<App>) {
    let books = &app.league.books;
    let act = |notice| match notice {
        Notice::BansChanged => app.gate.expel(|caller| books.has_banned(caller)),
        Notice::Closed(room) => {
            app.matchmaker.abandon(room);
            app.registry.expel(room);
        }
    };
    books.follow(app.services.here.is_some(), &act).await;
}

/// A quiet room does not know that a node with one of its players has gone, until it is told.
async fn watch_peers(app: Arc<App>) {
    let mut known = 0;
    loop {
        sleep(PEERS_EVERY).await;
        let losses = app.services.peers.losses();
        if std::mem::replace(&mut known, losses) != losses {
            app.registry.wake_all();
        }
    }
}

/// Measuring a cluster takes several calls, so only `--max-store` has that done often.
async fn measure_store(app: Arc<App>) {
    let is_urgent = app.config.limits.max_store.is_some() || app.services.here.is_none();
    let period = if is_urgent { CHECK_EVERY } else { TIDY_EVERY };
    loop {
        // A store that cannot be asked is for `check_store` to report.
        if let Ok(bytes) = app.services.log.size().await {
            app.services.capacity.note(bytes);
        }
        if let Ok(space) = app.services.log.space().await {
            app.services.capacity.note_space(space);
        }
        sleep(period).await;
    }
}

async fn check_store(app: Arc<App>) {
    let Services { log, downtime, here, capacity, .. } = &*app.services;
    let (mut last_busy, mut last_checked) = (Instant::now(), Instant::now());
    loop {
        if here.is_some() || !app.registry.is_empty() || downtime.is_store_failing() {
            last_busy = Instant::now();
        }
        if capacity.is_full() {
            // No move is taken, so no clock may run.
            downtime.note_store_failure();
        } else if last_busy.elapsed() < IDLE_AFTER || last_checked.elapsed() >= CHECK_EVERY_IDLE {
            log.check_in(downtime).await;
            last_checked = Instant::now();
        }
        sleep(if downtime.is_store_failing() { CHECK_EVERY_FAILING } else { CHECK_EVERY }).await;
    }
}

/// Clears away what is no longer needed.
async fn tidy(app: Arc<App>) {
    let period = app.config.retention.map_or(TIDY_EVERY, |time| TIDY_EVERY.min(time / 4));
    loop {
        for room in app.registry.expire().await {
            app.league.look_in(room, Duration::ZERO);
        }
        sleep(period).await;
        if app.services.budget.is_tight() {
            app.registry.unload_idle();
        }
        app.gate.forget_idle_addresses();
        app.matchmaker.tidy();
    }
}
