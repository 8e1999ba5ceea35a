"""Scenarios that use every request and event of a room."""

from .recorder import WEEK_MS, Recorder


def duel(recorder: Recorder) -> None:
    """A win, an undo, a rematch, a draw, a spectator, a second connection and a reconnection."""
    recorder.ask("ann", "ping")
    recorder.ask("ann", "resign")
    recorder.ask("ann", "create", rules={"size": 0})
    room = recorder.ask("ann", "create", name='Ann "ß" 🙂', public=True)["room"]
    recorder.ask("ann", "move", row=0, col=0)
    recorder.ask("ann", "match")
    recorder.get("/v1/rooms")
    recorder.ask("bo", "join", room="0000000000")
    recorder.ask("bo", "join", room=room, token="not-a-token")
    bo = recorder.ask("bo", "join", room=room, name="Bo", key="a-key-that-bo-chose-at-random")
    recorder.ask("cy", "join", room=room)
    recorder.ask("cy", "join", room=room, watch=True)
    recorder.ask("cy", "chat", text="hello")
    recorder.ask("ann", "chat", text="<b>good</b> luck \\ ☘")
    recorder.ask("ann", "move", row=0, col=0, seen=4)
    recorder.ask("ann", "move", row=0, col=0, seen=4)
    recorder.ask("ann", "move", column=1)
    recorder.play(("ann", 1, 1), ("bo", 0, 0), ("bo", -1, 0), ("bo", 1, 0), ("ann", 0, 1))
    recorder.play(("bo", 1, 1), ("ann", 0, 2), ("bo", 2, 2))
    recorder.ask("bo", "offer", what="undo")
    recorder.ask("ann", "decline")
    recorder.ask("bo", "offer", what="undo")
    recorder.ask("ann", "offer", what="undo")
    recorder.ask("ann", "offer", what="draw")
    recorder.ask("bo", "offer", what="draw")
    recorder.ask("ann", "offer", what="rematch")
    recorder.ask("bo", "offer", what="rematch")
    recorder.ask("bo again", "join", room=room, token=bo["token"])
    seq = recorder.ask("bo again", "move", row=2, col=2)["seq"]
    recorder.disconnect("bo again", observer="ann")
    recorder.play(("ann", 1, 1))
    recorder.ask("bo at last", "join", room=room, token=bo["token"], since=seq)
    recorder.ask("ann", "offer", what="draw")
    recorder.ask("cy", "leave")
    recorder.get(f"/v1/rooms/{room}")
    recorder.get(f"/v1/rooms/{room}/events")


def teams(recorder: Recorder) -> None:
    """A team game with many rule options, left in the middle of a turn with a clock running."""
    rules = {"rows": 6, "cols": 9, "players": 3, "win_length": 4, "teams": [[1, 3], [2]]}
    rules |= {"gravity": True, "overline": False, "marks_per_turn": 2, "undo": "free"}
    rules |= {"clock": {"initial_ms": WEEK_MS, "increment_ms": 1000}}
    room = recorder.ask("di", "create", rules=rules)["room"]
    recorder.ask("ed", "join", room=room)
    recorder.ask("flo", "join", room=room)
    for who in ["di", "ed", "ed"]:
        recorder.ask(who, "move", col=4)
    recorder.ask("ed", "offer", what="undo")
    recorder.ask("flo", "resign")
    recorder.ask("di", "chat", text="alone now")


def endings(recorder: Recorder) -> None:
    """Games that end by a claim, a timeout, beating a bot, the mark limit and a full board."""
    for who in ["gus", "hal"]:
        recorder.ask(who, "match", rules={"preset": "gomoku"}, name=who.title())
    recorder.ask("gus", "claim", seat=2)
    recorder.disconnect("hal", observer="gus")
    recorder.ask("gus", "claim", seat=2)
    recorder.ask("gus", "unseat", seat=2)

    room = recorder.ask("ida", "create", rules={"clock": {"initial_ms": 1000}})["room"]
    recorder.ask("jo", "join", room=room)
    recorder.await_event("jo", "retired")
    recorder.ask("jo", "leave")

    recorder.ask("jo", "create", rules={"win_length": 1})
    recorder.ask("jo", "add_bot", level="easy")
    recorder.ask("jo", "offer", what="draw")
    recorder.play(("jo", 1, 1))

    recorder.ask("kim", "create", rules={"size": 1_000_000, "players": 1, "turns": "free"})
    recorder.play(*(("kim", 999_999, 2 * n) for n in range(6)))

    room = recorder.ask("lu", "create", rules={"rows": 1, "cols": 2, "win_length": 2})["room"]
    recorder.ask("mo", "join", room=room)
    recorder.play(("lu", 0, 0), ("mo", 0, 1))


def absences(recorder: Recorder) -> None:
    """Reserved seats, turn time limits, a delayed rematch, and an aborted game."""
    recorder.get("/v1/info")
    clock = {"initial_ms": WEEK_MS, "first_turn_ms": WEEK_MS // 2, "turn_ms": WEEK_MS}
    rules = {"wait_for_all": True, "clock": clock}
    nan = recorder.ask("nan", "create", rules=rules, name="N\u202ean")
    room = nan["room"]
    recorder.ask("ola", "join", room=room, watch=True)
    recorder.disconnect("nan", observer="ola", event="unseated")
    pia = recorder.ask("pia", "join", room=room, name="\u200b")
    recorder.ask("nan", "join", room=room, token=nan["token"], since=2, since_at=nan["since_at"])
    recorder.ask("quin", "join", room=room, watch=True, since=2, since_at=1)
    recorder.ask("ola", "clocks")
    recorder.ask("nan", "resign")
    recorder.ask("pia", "offer", what="rematch")
    recorder.disconnect("pia", observer="nan")
    recorder.ask("nan", "offer", what="rematch")
    recorder.ask("pia", "join", room=room, token=pia["token"])
    recorder.play(("pia", 1, 1))
    recorder.ask("pia", "chat", text="your first turn is free")

    recorder.ask("rae", "create", rules={"wait_for_all": True})

    rules = {"clock": {"initial_ms": WEEK_MS, "first_turn_ms": 1000}}
    room = recorder.ask("sam", "create", rules=rules)["room"]
    recorder.ask("tom", "join", room=room)
    recorder.await_event("tom", "retired")
    recorder.ask("sam", "leave")


def slow_games(recorder: Recorder) -> None:
    """A slow game that its player finds in their lists, and a room with its own away grace."""
    credential = "g_" + "slow" * 6
    recorder.ask("yan", "hello", credential=credential)
    room = recorder.ask("yan", "create", rules={"clock": {"turn_ms": 2 * WEEK_MS}})["room"]
    recorder.ask("zed", "join", room=room)
    recorder.play(("yan", 1, 1))
    recorder.disconnect("yan", observer="zed")
    recorder.ask("zed", "claim", seat=1)
    recorder.ask("yan", "hello", credential=credential)
    recorder.ask("yan", "subscribe")
    recorder.await_list("yan")
    recorder.ask("yan", "hello")
    recorder.ask("yan", "create", rules={"away_grace_ms": WEEK_MS})


def openings(recorder: Recorder) -> None:
    """A start position in renju, and a swap2 opening with all five marks."""
    start = [[7, 5], [0, 0], [7, 6]]
    room = recorder.ask("uma", "create", rules={"preset": "renju", "start": start})["room"]
    recorder.ask("vic", "join", room=room)
    recorder.ask("vic", "offer", what="undo")
    recorder.play(("vic", 5, 7))

    rules = {"preset": "gomoku-swap2"}
    for who in ["wyn", "xia"]:
        recorder.ask(who, "hello")
        recorder.ask(who, "match", rules=rules)
    recorder.play(("wyn", 7, 7), ("wyn", 7, 8), ("wyn", 8, 8), ("xia", 6, 6), ("xia", 9, 9))
    recorder.play(("wyn", 0, 0))
    recorder.ask("wyn", "choose", side=2)
