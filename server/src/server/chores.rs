//! What a server does in the background for as long as it runs.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use inarow_protocol::CloseCode;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::cluster::Cluster;
use crate::edge::app::App;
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
/// Each erasure concerns every room and connection, so those within this time are dealt with together.
const ERASURES_EVERY: Duration = Duration::from_secs(1);

/// Chores are tasks, since the future that a runtime blocks on is slow to wake workers.
pub(super) fn start(app: &Arc<App>) -> JoinSet<()> {
    let mut chores = JoinSet::new();
    let [pings, freezes] = [app.clone(), app.clone()];
    chores.spawn(async move { pings.gate.run_pings().await });
    chores.spawn(async move { freezes.services.downtime.watch_for_freezes().await });
    chores.spawn(check_store(app.clone()));
    chores.spawn(measure_store(app.clone()));
    chores.spawn(tidy(app.clone()));
    chores.spawn(enforce_bans(app.clone()));
    chores.spawn(enforce_erasures(app.clone()));
    let [checks, sweeps, directing, scrubbing] = std::array::from_fn(|_| app.clone());
    chores.spawn(async move { checks.league.checker.run_scheduled_checks().await });
    chores.spawn(async move { sweeps.league.checker.run_sweeps().await });
    chores.spawn(async move { directing.league.director.run().await });
    chores.spawn(async move { scrubbing.league.scrubber.run().await });
    if let Some(cluster) = &app.services.cluster {
        chores.spawn(serve_room_reports(app.clone(), cluster.clone()));
        chores.spawn(watch_peers(app.clone(), cluster.clone()));
    }
    chores
}

/// Ends only if the server cannot go on, and gives the cause.
pub(super) async fn follow_ledger(app: Arc<App>) -> anyhow::Error {
    let on_closed = |room| {
        app.matchmaker.forget_room(room);
        app.registry.close_deleted(room);
    };
    app.league.index.follow(&on_closed).await
}

async fn enforce_bans(app: Arc<App>) {
    let (index, reason) = (&app.league.index, "the host has banned this player or address");
    let (mut changes, mut enforced) = (index.subscribe(), 0);
    while let Ok(last) = changes.wait_for(|it| it.last_ban != enforced).await.map(|it| it.last_ban)
    {
        enforced = last;
        app.gate.expel(CloseCode::Banned, reason, |it| index.restrictions().bans_caller(it));
    }
}

/// Rooms hide erased players whenever they wake. An erased guest's other devices reconnect, and find out.
async fn enforce_erasures(app: Arc<App>) {
    let (index, reason) = (&app.league.index, "this player has been erased");
    let (mut changes, mut enforced) = (index.subscribe(), 0);
    while let Ok(last) =
        changes.wait_for(|it| it.last_erasure != enforced).await.map(|it| it.last_erasure)
    {
        enforced = last;
        app.registry.wake_all();
        app.gate.expel(CloseCode::TryLater, reason, |caller| {
            let greeted = caller.players.lock().greeted.clone();
            greeted.is_some_and(|player| index.restrictions().is_erased_for_good(&player))
        });
        sleep(ERASURES_EVERY).await;
    }
}

async fn serve_room_reports(app: Arc<App>, cluster: Arc<Cluster>) {
    let page = |after| reports::of_this_node(&app.registry, after).boxed();
    cluster.peers.serve_room_reports(&page).await;
}

/// Wakes the rooms whenever a node goes missing, since one of their players may have been there.
async fn watch_peers(app: Arc<App>, cluster: Arc<Cluster>) {
    let mut known = 0;
    loop {
        sleep(PEERS_EVERY).await;
        let losses = cluster.heartbeats.losses();
        if std::mem::replace(&mut known, losses) != losses {
            app.registry.wake_all();
        }
    }
}

/// Measuring a cluster takes several calls, so only `--max-store` has that done often.
async fn measure_store(app: Arc<App>) {
    let is_urgent = app.config.limits.max_store.is_some() || app.services.cluster.is_none();
    let period = if is_urgent { CHECK_EVERY } else { TIDY_EVERY };
    loop {
        // A store that cannot be asked is for `check_store` to report.
        if let Ok(bytes) = app.services.log.size().await {
            app.services.capacity.set_used(bytes);
        }
        if let Ok(space) = app.services.log.space().await {
            app.services.capacity.set_space(space);
        }
        sleep(period).await;
    }
}

async fn check_store(app: Arc<App>) {
    let Services { log, downtime, cluster, capacity, .. } = &*app.services;
    let (mut last_busy, mut last_checked) = (Instant::now(), Instant::now());
    loop {
        if cluster.is_some() || !app.registry.is_empty() || downtime.is_store_failing() {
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
        if let Err(refusal) = app.league.checker.expire_rooms().await {
            tracing::debug!("expired rooms have to wait: {refusal}");
        }
        sleep(period).await;
        if app.services.budget.is_tight() {
            app.registry.unload_idle();
        }
        app.gate.forget_idle_addresses();
        app.matchmaker.forget_unused_rules();
    }
}
