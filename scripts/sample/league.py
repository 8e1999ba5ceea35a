"""Scenes with every route, and every fact of the ledger."""

import base64
import hmac
import json

from .talk import API_KEY, JWT_KEY, WEEK_MS, Json, Talk

GUEST = "g_a-secret-that-a-guest-made-up"
QUICK = {"win_length": 2, "clock": {"initial_ms": WEEK_MS}}


def jwt(player: str) -> str:
    def encode(data: bytes) -> str:
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    claims = {"sub": player, "name": player.title(), "exp": 40_000_000_000}
    signed = ".".join(encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    return f"{signed}.{encode(hmac.digest(JWT_KEY.encode(), signed.encode(), 'sha256'))}"


def win(talk: Talk, first: str, second: str) -> None:
    talk.play((first, 0, 0), (second, 2, 2), (first, 0, 1))


def await_records(talk: Talk, count: int) -> Json:
    feed: Json = talk.await_answer("GET /v1/games", lambda page: len(page["games"]) == count)
    return feed


def hosting(talk: Talk) -> None:
    """A hosted game, one that nobody comes to, and one that is closed. It must be the first scene."""
    seats = [{"player": "abe", "name": "Abe"}, {"name": "Bea"}]
    request = {"rules": QUICK, "seats": seats, "tag": "friday"}
    talk.call("POST /v1/rooms", None, request)
    hosted = talk.call("POST /v1/rooms", body=request, key="match-1")
    talk.call("POST /v1/rooms", body=request, key="match-1")
    talk.call("POST /v1/rooms", body=request | {"tag": "monday"}, key="match-1")
    room, game = hosted["room"], f"GET /v1/games/{hosted['game_id']}"
    talk.ask("abe", "hello", credential="not-a-credential")
    talk.ask("abe", "hello", credential=jwt("abe"))
    talk.ask("abe", "join", room=room)
    talk.call("GET /v1/players/abe/rooms", jwt("abe"))
    talk.call("GET /v1/players/abe/rooms", GUEST)
    talk.call("GET /v1/admin/rooms")
    talk.ask("bea", "join", room=room, token=hosted["seats"][1]["token"])
    win(talk, "abe", "bea")
    talk.ask("abe", "offer", what="rematch")
    cursor = await_records(talk, 1)["next"]
    for route in [game, f"{game}?format=psq", f"{game}?format=h8", f"GET /v1/rooms/{room}/games/1"]:
        talk.call(route, None)
    talk.call("GET /v1/players/abe/games", jwt("abe"))

    seats = [{"player": "cal"}, {"bot": "easy"}]
    talk.call("POST /v1/rooms", body={"seats": seats, "start_within_ms": 1})
    await_records(talk, 2)
    room = talk.call("POST /v1/rooms", body={"seats": seats})["room"]
    talk.ask("dot", "join", room=room, watch=True)
    talk.call(f"DELETE /v1/rooms/{room}")
    await_records(talk, 3)
    talk.lasting_routes += ["GET /v1/games", f"GET /v1/games?after={cursor}", f"{game}?format=sgf"]


def ratings(talk: Talk) -> None:
    """Two rated games, and the erasure of one of the losers."""
    rules = QUICK | {"rated": True}
    talk.ask("eli", "match", rules=rules)
    talk.ask("eli", "hello", credential=jwt("eli"))
    for count, (who, credential) in enumerate([("fay", jwt("fay")), ("guest", GUEST)], start=4):
        talk.ask("eli", "match", rules=rules)
        talk.ask(who, "hello", credential=credential)
        talk.ask(who, "match", rules=rules, name="Gil")
        win(talk, "eli", who)
        await_records(talk, count)
        talk.ask("eli", "leave")
    talk.call("DELETE /v1/players/fay", jwt("fay"))
    pool = talk.call("GET /v1/leaderboards", None)["pools"][0]["pool"]
    routes = [f"GET /v1/players/{path}" for path in ["eli", "eli/games", "fay"]]
    for route in [*routes, f"GET /v1/leaderboards/{pool}"]:
        talk.call(route, None)
    talk.lasting_routes += [*routes, "GET /v1/leaderboards"]


def bans(talk: Talk) -> None:
    for ban in [{"player": "hex"}, {"address": "192.0.2.0/24"}, {"address": "2001:db8::1"}]:
        talk.call("PUT /v1/admin/bans", body=ban)
    talk.call("DELETE /v1/admin/bans", body={"address": "2001:db8::1"})
    talk.ask("hex", "hello", credential=jwt("hex"))
    talk.call("GET /v1/admin/bans")
    talk.lasting_routes.append("GET /v1/admin/bans")


def tournaments(talk: Talk) -> None:
    """A Swiss that is left in its second round, and two round robins that are ended."""
    organiser = jwt("ivy")
    request = {"name": "Cup", "system": "swiss", "rounds": 1, "games_per_pairing": 2}
    request |= {"rules": QUICK, "break_ms": 0}
    cup = "/v1/tournaments/" + talk.call("POST /v1/tournaments", organiser, request)["id"]
    talk.call(f"POST {cup}/start", organiser)
    for who in ["jan", "kit", "lev", "max"]:
        talk.call(f"PUT {cup}/players/{who}", API_KEY if who == "kit" else jwt(who), {"name": who})
        talk.ask(who, "hello", credential=jwt(who))
    talk.call(f"DELETE {cup}/players/max", organiser)
    talk.call(f"POST {cup}/start", organiser)

    def seat_round(number: int) -> list[str]:
        shown = talk.await_answer(f"GET {cup}", lambda shown: len(shown["rounds"]) == number)
        (game,) = shown["rounds"][-1]["games"]
        for who in game["players"]:
            talk.ask(who, "join", room=game["room"])
        return list(game["players"])

    first, second = seat_round(1)
    win(talk, first, second)
    for who in [first, second]:
        talk.ask(who, "leave")
    seat_round(2)
    talk.play((second, 1, 1))

    request = {"name": "League", "system": "round-robin", "rules": QUICK, "public": True}
    for ender in [organiser, API_KEY]:
        league = "/v1/tournaments/" + talk.call("POST /v1/tournaments", organiser, request)["id"]
        talk.call("GET /v1/tournaments", None)
        talk.call(f"DELETE {league}", ender)
    talk.call("GET /v1/players/ivy/tournaments", organiser)
    talk.lasting_routes += [f"GET {cup}", f"GET {cup}?format=sgf"]
    talk.lasting_routes += ["GET /v1/players/ivy/tournaments", f"GET /v1/players/{first}/rooms"]
