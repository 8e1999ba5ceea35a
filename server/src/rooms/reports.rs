//! Lists the rooms that are in memory, for the HTTP API that needs the API key.

use std::collections::BTreeMap;

use futures::future::join_all;
use inarow_protocol::RoomCode;
use inarow_protocol::http::{RoomReport, RoomReportsPage};

use super::registry::Registry;
use super::services::Services;

const PAGE_SIZE: usize = 50;

/// Returns one page of the rooms loaded on any node, starting after the room code `after`.
pub(crate) async fn of_all_nodes(
    registry: &Registry,
    services: &Services,
    after: Option<RoomCode>,
) -> RoomReportsPage {
    let Some(cluster) = &services.cluster else { return of_this_node(registry, after).await };
    let (mut pages, own) =
        tokio::join!(cluster.peers.room_reports(after), of_this_node(registry, after));
    pages.push(own);
    // Stop at the lowest code where a node's page was cut off, because that node's later rooms are unknown.
    let end = pages.iter().filter_map(|page| page.next).min();
    let mut by_code = BTreeMap::<RoomCode, RoomReport>::new();
    let reports = pages.into_iter().flat_map(|page| page.rooms);
    for report in reports.filter(|report| end.is_none_or(|end| report.room <= end)) {
        let merged = by_code.entry(report.room).or_insert_with(|| report.clone());
        add_distinct(&mut merged.addresses, report.addresses);
        add_distinct(&mut merged.seat_addresses, report.seat_addresses);
    }
    let next = by_code.keys().nth(PAGE_SIZE - 1).filter(|_| by_code.len() > PAGE_SIZE).copied();
    RoomReportsPage { rooms: by_code.into_values().take(PAGE_SIZE).collect(), next: next.or(end) }
}

fn add_distinct<T: Ord>(items: &mut Vec<T>, more: Vec<T>) {
    items.extend(more);
    items.sort_unstable();
    items.dedup();
}

/// Returns one page of the rooms loaded on this node, starting after the room code `after`.
pub(crate) async fn of_this_node(registry: &Registry, after: Option<RoomCode>) -> RoomReportsPage {
    let mut codes = registry.codes();
    codes.retain(|code| Some(*code) > after);
    codes.sort_unstable();
    let next = (codes.len() > PAGE_SIZE).then(|| codes[PAGE_SIZE - 1]);
    let reports = join_all(codes.into_iter().take(PAGE_SIZE).map(|code| registry.report(code)));
    RoomReportsPage { rooms: reports.await.into_iter().flatten().collect(), next }
}
