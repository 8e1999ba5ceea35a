"""Scenarios that use every HTTP route, and write every kind of fact to the ledger."""

import base64
import hmac
import json

from .recorder import API_KEY, JWT_KEY, WEEK_MS, Json, Recorder

GUEST = "g_a-secret-that-a-guest-made-up"
SHORT_GAME = {"win_length": 2, "clock": {"initial_ms": WEEK_MS}}


def jwt(player: str) -> str:
    def encode(data: bytes) -> str:
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    claims = {"sub": player, "name": player.title(), "exp": 40_000_000_000}
    signed = ".".join(encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    return f"{signed}.{encode(hmac.digest(JWT_KEY.encode(), signed.encode(), 'sha256'))}"


def win(recorder: Recorder, first: str, second: str) -> None:
    recorder.play((first, 0, 0), (second, 2, 2), (first, 0, 1))


def await_records(recorder: Recorder, count: int) -> Json:
    feed: Json = recorder.await_answer("GET /v1/games", lambda page: len(page["games"]) == count)
    return feed


def hosting(recorder: Recorder) -> None:
    """Hosted games that are played, missed and closed. Runs first, because it counts records."""
    seats = [{"player": "abe", "name": "Abe"}, {"name": "Bea"}]
    request = {"rules": SHORT_GAME, "seats": seats, "tag": "friday"}
    recorder.call("POST /v1/rooms", None, request)
    hosted = recorder.call("POST /v1/rooms", body=request, key="match-1")
    recorder.call("POST /v1/rooms", body=request, key="match-1")
    recorder.call("POST /v1/rooms", body=request | {"tag": "monday"}, key="match-1")
    room, game = hosted["room"], f"GET /v1/games/{hosted['game_id']}"
    recorder.ask("abe", "hello", credential="not-a-credential")
    recorder.ask("abe", "hello", credential=jwt("abe"))
    recorder.ask("abe", "join", room=room)
    recorder.call("GET /v1/me", jwt("abe"))
    # Only one move wins here, so every later solver must give the same answer.
    recorder.call("POST /v1/review", body={"moves": [[0, 0], [1, 0], [0, 1], [1, 1]], "from": 4})
    recorder.call("GET /v1/players/abe/rooms", jwt("abe"))
    recorder.call("GET /v1/players/abe/rooms", GUEST)
    recorder.call("GET /v1/admin/rooms")
    recorder.ask("bea", "join", room=room, token=hosted["seats"][1]["token"])
    win(recorder, "abe", "bea")
    recorder.ask("abe", "offer", what="rematch")
    cursor = await_records(recorder, 1)["next"]
    for route in [game, f"{game}?format=psq", f"{game}?format=h8", f"GET /v1/rooms/{room}/games/1"]:
        recorder.call(route, None)
    recorder.call("GET /v1/players/abe/games", jwt("abe"))

    seats = [{"player": "cal"}, {"bot": "easy"}]
    recorder.call("POST /v1/rooms", body={"seats": seats, "start_within_ms": 1})
    await_records(recorder, 2)
    room = recorder.call("POST /v1/rooms", body={"seats": seats})["room"]
    recorder.ask("dot", "join", room=room, watch=True)
    recorder.close_room(room, observer="dot")
    await_records(recorder, 3)
    recorder.routes_to_save += ["GET /v1/games", f"GET /v1/games?after={cursor}"]
    recorder.routes_to_save.append(f"{game}?format=sgf")


def ratings(recorder: Recorder) -> None:
    """Two rated games, and the erasure of one of the players."""
    rules = SHORT_GAME | {"rated": True}
    recorder.ask("eli", "match", rules=rules)
    recorder.ask("eli", "hello", credential=jwt("eli"))
    for count, (who, credential) in enumerate([("fay", jwt("fay")), ("guest", GUEST)], start=4):
        recorder.ask("eli", "match", rules=rules)
        recorder.ask(who, "hello", credential=credential)
        recorder.ask(who, "match", rules=rules, name="Gil")
        started = next(
            line[2] for line in reversed(recorder.transcript) if line[2]["type"] == "started"
        )
        win(recorder, *(("eli", who) if started["status"]["turn"] == 1 else (who, "eli")))
        await_records(recorder, count)
        recorder.ask("eli", "leave")
    recorder.call("DELETE /v1/players/fay", jwt("fay"))
    pool = recorder.call("GET /v1/leaderboards", None)["pools"][0]["pool"]
    routes = [f"GET /v1/players/{path}" for path in ["eli", "eli/games", "fay"]]
    for route in [*routes, f"GET /v1/leaderboards/{pool}"]:
        recorder.call(route, None)
    recorder.routes_to_save += [*routes, "GET /v1/leaderboards"]


def challenges(recorder: Recorder) -> None:
    """Two players meet. One then takes a new name, declines a challenge, and blocks its sender."""
    recorder.ask("pat", "hello", credential=jwt("pat"))
    recorder.ask("quin", "hello", credential=jwt("quin"))
    recorder.ask("quin", "join", room=recorder.ask("pat", "create")["room"])
    recorder.ask("pat", "leave")
    recorder.await_answer("GET /v1/players/quin/games", lambda page: len(page["games"]) == 1)
    room = recorder.ask("pat", "create", invite=["quin"])["room"]
    quin = "/v1/players/quin"
    recorder.call(f"PUT {quin}", body={"name": "Quincy"})
    recorder.call(f"GET {quin}/rooms")
    recorder.call(f"DELETE {quin}/rooms/{room}")
    for method in ["PUT", "DELETE", "PUT"]:
        recorder.call(f"{method} {quin}/blocks/pat")
    recorder.call(f"GET {quin}/blocks")
    recorder.routes_to_save += [f"GET {quin}", f"GET {quin}/blocks"]


def last_games(recorder: Recorder) -> None:
    """A player gives up a slow game and plays one alone, and is then erased."""
    recorder.ask("rex", "hello", credential=jwt("rex"))
    room = recorder.ask("rex", "create", rules={"clock": {"turn_ms": WEEK_MS}})["room"]
    recorder.ask("sol", "join", room=room)
    recorder.ask("rex", "resign")
    for who in ["sol", "rex"]:
        recorder.ask(who, "leave")
    recorder.ask("rex", "create", rules={"players": 1, "win_length": 2})
    recorder.play(("rex", 0, 0), ("rex", 0, 1))
    recorder.await_answer("GET /v1/players/rex/games", lambda page: len(page["games"]) == 2)
    recorder.ask("rex", "leave")
    recorder.call("DELETE /v1/players/rex", jwt("rex"))


def await_purge(recorder: Recorder) -> None:
    """Waits until the erased player's solo game has left the feed. A cluster takes seconds."""
    recorder.await_answer(
        "GET /v1/games", lambda page: all(game["rules"]["players"] > 1 for game in page["games"])
    )


def bans(recorder: Recorder) -> None:
    for ban in [{"player": "hex"}, {"address": "192.0.2.0/24"}, {"address": "2001:db8::1"}]:
        recorder.call("PUT /v1/admin/bans", body=ban)
    recorder.call("DELETE /v1/admin/bans", body={"address": "2001:db8::1"})
    recorder.ask("hex", "hello", credential=jwt("hex"))
    recorder.call("GET /v1/admin/bans")
    recorder.routes_to_save.append("GET /v1/admin/bans")


def push(recorder: Recorder) -> None:
    """A player subscribes with two browsers and ends one. They play no game, so nothing is sent."""
    keys = {
        "p256dh": "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-"
        "AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
        "auth": "BTBZMqHH6r4Tts7J_aSIgg",
    }
    route, phone = "/v1/players/pia/push", "https://push.invalid/phone"
    for endpoint in [phone, "https://push.invalid/laptop", "https://other.invalid/phone"]:
        subscription = {"endpoint": endpoint, "expirationTime": None, "keys": keys}
        recorder.call(f"PUT {route}", jwt("pia"), subscription)
    recorder.call(f"DELETE {route}", jwt("pia"), {"endpoint": phone})


def tournaments(recorder: Recorder) -> None:
    """A Swiss that is left in its second round, and two round robins that are cancelled."""
    organiser = jwt("ivy")
    request = {"name": "Cup", "system": "swiss", "rounds": 1, "games_per_pairing": 2}
    request |= {"rules": SHORT_GAME, "break_ms": 0}
    cup = "/v1/tournaments/" + recorder.call("POST /v1/tournaments", organiser, request)["id"]
    recorder.call(f"POST {cup}/start", organiser)
    for who in ["jan", "kit", "lev", "max"]:
        credential = API_KEY if who == "kit" else jwt(who)
        recorder.call(f"PUT {cup}/players/{who}", credential, {"name": who})
        recorder.ask(who, "hello", credential=jwt(who))
    recorder.call(f"DELETE {cup}/players/max", organiser)
    recorder.call(f"POST {cup}/start", organiser)

    def join_round(number: int) -> list[str]:
        view = recorder.await_answer(f"GET {cup}", lambda view: len(view["rounds"]) == number)
        (game,) = view["rounds"][-1]["games"]
        for who in game["players"]:
            recorder.ask(who, "join", room=game["room"])
        return list(game["players"])

    first, second = join_round(1)
    win(recorder, first, second)
    for who in [first, second]:
        recorder.ask(who, "leave")
    join_round(2)
    recorder.play((second, 1, 1))

    request = {"name": "League", "system": "round-robin", "rules": SHORT_GAME, "public": True}
    for credential in [organiser, API_KEY]:
        league = recorder.call("POST /v1/tournaments", organiser, request)["id"]
        recorder.call("GET /v1/tournaments", None)
        recorder.call(f"DELETE /v1/tournaments/{league}", credential)
    recorder.call("GET /v1/players/ivy/tournaments", organiser)
    recorder.call("GET /v1/admin/tournaments")
    recorder.routes_to_save += [f"GET {cup}", f"GET {cup}?format=sgf"]
    recorder.routes_to_save += [f"GET {cup}?format=zip", f"GET {cup}?format=xlsx"]
    recorder.routes_to_save += ["GET /v1/players/ivy/tournaments", f"GET /v1/players/{first}/rooms"]
    organising(recorder, cup)


def organising(recorder: Recorder, earlier: str) -> None:
    """The next tournament of a series, in which the organiser uses each control."""
    organiser = jwt("ivy")
    request: Json = {"name": "Next", "system": "round-robin", "rules": SHORT_GAME}
    request |= {"follows": earlier.rpartition("/")[2], "starts_at": 9_000_000_000_000}
    cup = "/v1/tournaments/" + recorder.call("POST /v1/tournaments", organiser, request)["id"]
    for who in ["ned", "ola"]:
        recorder.call(f"PUT {cup}/players/{who}", body={"name": "Bot", "add_number": True})
    recorder.call(f"PATCH {cup}", organiser, {"name": "Final", "starts_at": None})
    recorder.call(f"POST {cup}/start", organiser)
    recorder.call(f"PATCH {cup}", organiser, {"paused": True})
    recorder.call(f"PATCH {cup}/players/ned", organiser, {"name": "Ned"})
    game = recorder.call(f"GET {cup}")["rounds"][0]["games"][0]["game_id"]
    recorder.call(f"PUT {cup}/games/{game}", organiser, {"points": [0.5, 0.5]})
    recorder.await_answer("GET /v1/players/ned/games", lambda page: len(page["games"]) == 1)
    recorder.call(f"GET {cup}/series", None)
    recorder.routes_to_save += [f"GET {cup}", f"GET {cup}/series", f"GET /v1/games/{game}"]
