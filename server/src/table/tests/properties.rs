//! Seeded sequences of every request, from every seat, under every kind of rules.

use inarow_protocol::{Opening, RulesSpec, TimeControl, Turns, UndoRule};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
enum Action {
    Join,
    Disconnect,
    Rejoin,
    Leave,
    Wait(u64),
    Restart,
    /// The current node is frozen for this long.
    Freeze(u64),
    /// The other nodes have been silent for this long.
    Silence(u64),
    RoundTrip(u64),
    /// A legal move by whoever's turn it is, so that games make progress.
    Play(Index),
    /// Everyone connected makes this offer.
    Agree(&'static str),
    Request(String),
}

prop_compose! {
    fn rules()(
        (rows, cols, win_length, players) in (1..5u32, 1..5u32, 1..5u32, 1..6u8),
        (free, gravity, overline, timed) in any::<(bool, bool, bool, bool)>(),
        team_count in proptest::option::of(1..4u8),
        marks in 1..4u32,
        (wait_for_all, has_first_turn, has_turn_limit) in any::<(bool, bool, bool)>(),
        undo in select(&[UndoRule::Agreed, UndoRule::Free, UndoRule::Off][..]),
    ) -> Rules {
        let team = |count: u8| move |first| (first..=players).step_by(count.into()).map(Seat).collect();
        let mut spec = RulesSpec::default()
            .rows(rows)
            .cols(cols)
            .players(players.into())
            .win_length(win_length.min(rows.max(cols)))
            .overline(overline)
            .gravity(gravity)
            .wait_for_all(wait_for_all)
            .undo(undo);
        spec.teams = team_count.map(|count| (1..=count.min(players)).map(team(count)).collect());
        let mut clock = TimeControl::new(90_000, 10);
        clock.first_turn_ms = has_first_turn.then_some(70_000);
        clock.turn_ms = has_turn_limit.then_some(80_000);
        if has_turn_limit && !has_first_turn && players.is_multiple_of(2) {
            clock = TimeControl::per_turn(80_000);
        }
        spec.clock = (timed && !free).then_some(clock);
        Rules::new(if free { spec.turns(Turns::Free) } else { spec.marks_per_turn(marks) }).unwrap()
    }
}

prop_compose! {
    fn competition_rules()(
        (renju, swap2, timed) in any::<(bool, bool, bool)>(),
        start in proptest::sample::subsequence(vec![(0, 0), (4, 4), (2, 1), (3, 3)], 0..4),
        undo in select(&[UndoRule::Agreed, UndoRule::Free][..]),
    ) -> Rules {
        let mut spec = RulesSpec::default().size(5).win_length(5).renju(renju).undo(undo);
        spec.clock = timed.then(|| TimeControl::new(90_000, 10));
        let start = start.into_iter().map(Into::into).collect();
        Rules::new(if swap2 { spec.opening(Opening::Swap2) } else { spec.start(start) }).unwrap()
    }
}

fn offer_kind() -> impl Strategy<Value = &'static str> {
    select(&["undo", "draw", "rematch"][..])
}

fn request() -> impl Strategy<Value = String> {
    let seen = || proptest::option::of(0..60u64);
    let request = prop_oneof![
        (proptest::option::of(-1..5), -1..5, seen()).prop_map(
            |(row, col, seen)| json!({"type": "move", "row": row, "col": col, "seen": seen})
        ),
        (offer_kind(), seen())
            .prop_map(|(what, seen)| json!({"type": "offer", "what": what, "seen": seen})),
        (select(&["claim", "unseat"][..]), 1..7)
            .prop_map(|(kind, seat)| json!({"type": kind, "seat": seat})),
        select(&["decline", "resign", "add_bot", "add_bot"][..])
            .prop_map(|kind| json!({"type": kind})),
        (0..4, seen())
            .prop_map(|(side, seen)| json!({"type": "choose", "side": side, "seen": seen})),
        ".{0,8}".prop_map(|text| json!({"type": "chat", "text": text})),
    ];
    let damage = proptest::option::weighted(0.1, any::<(Index, u8)>());
    (request, damage).prop_map(|(request, damage)| {
        let mut bytes = request.to_string().into_bytes();
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut bytes) = byte;
        }
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        6 => Just(Action::Join),
        2 => Just(Action::Disconnect),
        5 => Just(Action::Rejoin),
        1 => Just(Action::Leave),
        2 => (0..2 * GRACE_MS).prop_map(Action::Wait),
        1 => Just(Action::Restart),
        1 => (0..GRACE_MS).prop_map(Action::Freeze),
        1 => (0..12_000u64).prop_map(Action::Silence),
        1 => (0..900u64).prop_map(Action::RoundTrip),
        8 => any::<Index>().prop_map(Action::Play),
        3 => offer_kind().prop_map(Action::Agree),
        14 => request().prop_map(Action::Request),
    ]
}

impl TestRoom {
    fn perform(&mut self, seat: u8, action: &Action) {
        let is_connected = self.is_connected(Seat(seat));
        match action {
            Action::Join => drop(self.join()),
            Action::Disconnect => drop(self.disconnect(seat)),
            Action::Rejoin => drop(self.rejoin(seat)),
            Action::Leave if is_connected => drop(self.leave(seat)),
            Action::Wait(ms) => drop(self.wait(*ms)),
            Action::Restart => drop(self.restart_after(GRACE_MS)),
            Action::Freeze(ms) => self.add_downtime(*ms),
            Action::Silence(ms) => self.silence = Duration::from_millis(*ms),
            Action::RoundTrip(ms) => self.set_round_trip(*ms),
            Action::Play(cell) => {
                let seat = self.table.phase.turn().unwrap_or(Seat(seat));
                if self.is_connected(seat) || self.table.bots_to_move().any(|b| b.0 == seat) {
                    self.play_somewhere(seat, cell.index(25));
                }
            }
            Action::Agree(what) => self.all_offer(what),
            Action::Request(request) if is_connected => drop(self.try_request(seat, request)),
            Action::Leave | Action::Request(_) => {}
        }
    }

    fn play_somewhere(&mut self, seat: Seat, first: usize) -> bool {
        let mark = |cell| json!({"type": "move", "row": cell / 5 % 5, "col": cell % 5});
        let choice = json!({"type": "choose", "side": 1 + first % 2});
        let mut requests = (first..first + 25).map(mark).chain([choice]);
        requests.any(|request| self.try_request(seat.0, &request.to_string()).is_ok())
    }

    fn all_offer(&mut self, what: &str) {
        for seat in self.table.rules().seats() {
            if self.is_connected(seat) {
                let _ = self.try_request(seat.0, &offer(what).to_string());
            }
        }
    }

    /// Asserts that the room is not stuck: one player can start a new game after all the others
    /// have gone. If nobody holds a seat, a newcomer does so.
    fn assert_not_stuck(&mut self, first_choice: u8) {
        let seats = self.table.rules().players();
        self.restart_after(0);
        self.wait(GRACE_MS);
        let survivor = (0..seats).map(|n| (first_choice + n) % seats + 1).find(|s| self.rejoin(*s));
        let me = survivor.unwrap_or_else(|| self.join().expect("an empty room can be joined").0);
        let request_for_each_seat = |room: &mut Self, kind| {
            for seat in 1..=seats {
                let _ = room.try_request(me, &json!({"type": kind, "seat": seat}).to_string());
            }
        };
        self.wait(GRACE_MS);
        request_for_each_seat(self, "claim");
        let _ = self.try_request(me, r#"{"type":"resign"}"#);
        while self.table.phase.is_playing() {
            let (bot, _) = self.table.bots_to_move().next().expect("only bots can be left in");
            assert!(self.play_somewhere(bot, 0));
        }
        let games = self.table.game_number;
        request_for_each_seat(self, "unseat");
        while self.join().is_ok() {}
        self.all_offer("rematch");
        assert_eq!(self.table.game_number, games + 1);
        assert!(self.play_somewhere(self.table.phase.turn().unwrap_or(Seat(me)), 0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn equal_logs_give_equal_tables_on_every_node_and_no_room_gets_stuck(
        rules in prop_oneof![4 => rules(), 1 => competition_rules()],
        matching in proptest::bool::weighted(0.2),
        nodes in 1..4usize,
        actions in proptest::collection::vec((any::<[Index; 2]>(), action()), 0..100),
        survivor in 0..5u8,
    ) {
        let mut room = TestRoom::empty(rules.clone(), matching, nodes);
        for ([seat, node], action) in &actions {
            room.on_node(node.index(nodes)).perform(seat.index(rules.players().into()) as u8 + 1, action);
            prop_assert!(room.tables().all(|table| *table == room.table));
            // Only the times change between events.
            let mut status = room.table.status(&room.context());
            status.clocks_ms.clone_from(&room.client_status.clocks_ms);
            status.turn_ms = room.client_status.turn_ms;
            prop_assert_eq!(&status, &room.client_status);
            if let Some(turn) = room.table.phase.turn() {
                prop_assert!(room.table.seats.get(turn).is_some() && !room.table.is_out(turn));
                prop_assert_eq!(room.table.phase, room.table.game.phase());
                for seat in rules.seats() {
                    prop_assert_eq!(room.table.is_out(seat), room.table.game.is_out(seat));
                }
            }
        }
        prop_assert_eq!(&room.replayed(), &room.table);
        room.assert_not_stuck(survivor);
    }
}
