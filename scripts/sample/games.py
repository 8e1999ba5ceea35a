"""Scenes with every request and event of a room."""

from .talk import WEEK_MS, Talk


def duel(talk: Talk) -> None:
    """A line, an undo, a rematch, a draw, a spectator, a takeover and a return."""
    talk.ask("ann", "ping")
    talk.ask("ann", "resign")
    talk.ask("ann", "create", rules={"size": 0})
    room = talk.ask("ann", "create", name='Ann "ß" 🙂', public=True)["room"]
    talk.ask("ann", "move", row=0, col=0)
    talk.ask("ann", "match")
    talk.get("/v1/rooms")
    talk.ask("bo", "join", room="0000000000")
    talk.ask("bo", "join", room=room, token="not-a-token")
    bo = talk.ask("bo", "join", room=room, name="Bo", key="a-key-that-bo-chose-at-random")
    talk.ask("cy", "join", room=room)
    talk.ask("cy", "join", room=room, watch=True)
    talk.ask("cy", "chat", text="hello")
    talk.ask("ann", "chat", text="<b>good</b> luck \\ ☘")
    talk.ask("ann", "move", row=0, col=0, seen=4)
    talk.ask("ann", "move", row=0, col=0, seen=4)
    talk.ask("ann", "move", column=1)
    talk.play(("ann", 1, 1), ("bo", 0, 0), ("bo", -1, 0), ("bo", 1, 0), ("ann", 0, 1), ("bo", 1, 1))
    talk.play(("ann", 0, 2), ("bo", 2, 2))
    talk.ask("bo", "offer", what="undo")
    talk.ask("ann", "decline")
    talk.ask("bo", "offer", what="undo")
    talk.ask("ann", "offer", what="undo")
    talk.ask("ann", "offer", what="draw")
    talk.ask("bo", "offer", what="draw")
    talk.ask("ann", "offer", what="rematch")
    talk.ask("bo", "offer", what="rematch")
    talk.ask("bo again", "join", room=room, token=bo["token"])
    seq = talk.ask("bo again", "move", row=2, col=2)["seq"]
    talk.hang_up("bo again", witness="ann")
    talk.play(("ann", 1, 1))
    talk.ask("bo at last", "join", room=room, token=bo["token"], since=seq)
    talk.ask("ann", "offer", what="draw")
    talk.ask("cy", "leave")
    talk.get(f"/v1/rooms/{room}")
    talk.get(f"/v1/rooms/{room}/events")


def teams(talk: Talk) -> None:
    """Every rule at once, left in the middle of a turn with its clock running."""
    rules = {"rows": 6, "cols": 9, "players": 3, "win_length": 4, "teams": [[1, 3], [2]]}
    rules |= {"gravity": True, "overline": False, "marks_per_turn": 2, "undo": "free"}
    rules |= {"clock": {"initial_ms": WEEK_MS, "increment_ms": 1000}}
    room = talk.ask("di", "create", rules=rules)["room"]
    talk.ask("ed", "join", room=room)
    talk.ask("flo", "join", room=room)
    for who in ["di", "ed", "ed"]:
        talk.ask(who, "move", col=4)
    talk.ask("ed", "offer", what="undo")
    talk.ask("flo", "resign")
    talk.ask("di", "chat", text="alone now")


def endings(talk: Talk) -> None:
    """A claim, a time-out, a bot, the limit on marks and a full board."""
    for who in ["gus", "hal"]:
        talk.ask(who, "match", rules={"preset": "gomoku"}, name=who.title())
    talk.ask("gus", "claim", seat=2)
    talk.hang_up("hal", witness="gus")
    talk.ask("gus", "claim", seat=2)
    talk.ask("gus", "unseat", seat=2)

    room = talk.ask("ida", "create", rules={"clock": {"initial_ms": 1000}})["room"]
    talk.ask("jo", "join", room=room)
    talk.await_event("jo", "retired")
    talk.ask("jo", "leave")

    talk.ask("jo", "create", rules={"win_length": 1})
    talk.ask("jo", "add_bot", level="easy")
    talk.ask("jo", "offer", what="draw")
    talk.play(("jo", 1, 1))

    talk.ask("kim", "create", rules={"size": 1_000_000, "players": 1, "turns": "free"})
    talk.play(*(("kim", 999_999, 2 * n) for n in range(6)))

    room = talk.ask("lu", "create", rules={"rows": 1, "cols": 2, "win_length": 2})["room"]
    talk.ask("mo", "join", room=room)
    talk.play(("lu", 0, 0), ("mo", 0, 1))


def fairness(talk: Talk) -> None:
    """Reserved seats, limits on turns, a rematch that waits, and a game that is aborted."""
    talk.get("/v1/info")
    clock = {"initial_ms": WEEK_MS, "first_turn_ms": WEEK_MS // 2, "turn_ms": WEEK_MS}
    rules = {"wait_for_all": True, "clock": clock}
    nan = talk.ask("nan", "create", rules=rules, name="N\u202ean")
    room = nan["room"]
    talk.ask("ola", "join", room=room, watch=True)
    talk.hang_up("nan", witness="ola", event="unseated")
    pia = talk.ask("pia", "join", room=room, name="\u200b")
    talk.ask("nan", "join", room=room, token=nan["token"], since=2, since_at=nan["since_at"])
    talk.ask("quin", "join", room=room, watch=True, since=2, since_at=1)
    talk.ask("ola", "clocks")
    talk.ask("nan", "resign")
    talk.ask("pia", "offer", what="rematch")
    talk.hang_up("pia", witness="nan")
    talk.ask("nan", "offer", what="rematch")
    talk.ask("pia", "join", room=room, token=pia["token"])
    talk.play(("pia", 1, 1))
    talk.ask("pia", "chat", text="your first turn is free")

    talk.ask("rae", "create", rules={"wait_for_all": True})

    rules = {"clock": {"initial_ms": WEEK_MS, "first_turn_ms": 1000}}
    room = talk.ask("sam", "create", rules=rules)["room"]
    talk.ask("tom", "join", room=room)
    talk.await_event("tom", "retired")
    talk.ask("sam", "leave")


def competition(talk: Talk) -> None:
    """A start position in renju, and swap2 by its longest way."""
    start = [[7, 5], [0, 0], [7, 6]]
    room = talk.ask("uma", "create", rules={"preset": "renju", "start": start})["room"]
    talk.ask("vic", "join", room=room)
    talk.ask("vic", "offer", what="undo")
    talk.play(("vic", 5, 7))

    rules = {"preset": "gomoku-swap2"}
    talk.ask("wyn", "create", rules=rules)
    for who in ["wyn", "xia"]:
        talk.ask(who, "hello")
        talk.ask(who, "match", rules=rules)
    talk.play(("wyn", 7, 7), ("wyn", 7, 8), ("wyn", 8, 8), ("xia", 6, 6), ("xia", 9, 9))
    talk.play(("wyn", 0, 0))
    talk.ask("wyn", "choose", side=2)
