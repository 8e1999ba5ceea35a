"""Enters a tournament, plays all its games with `bot.py`, and prints its standing at the end.

INAROW_CREDENTIAL=g_... python tournament.py ID ws://127.0.0.1:8080/v1/ws
"""

import argparse
import json
import os
import re
import sys
from urllib.parse import quote

from bot import Json, Refused, api_url, call, play_game, socket_url


def next_view(route: str, credential: str, old: Json) -> Json:
    """Waits for a change. The server sends null for each part that is the same as in `old`."""
    query = f"after={old['summary']['version']}&wait=30s&have={old['have']}"
    new = call(f"{route}?{query}", credential)
    for key in ["people", "pairings", "results"]:
        new[key] = [old[key][n] if part is None else part for n, part in enumerate(new[key])]
    return new


def play_tournament(url: str, tournament: str, credential: str, name: str | None) -> Json | None:
    """Returns the player's last standing, or none if the entry was removed before the start."""
    tournament = tournament.strip()
    if not re.fullmatch("[0-9a-fA-F]{24}", tournament):
        raise Refused("a tournament's id is 24 hex digits")
    api = api_url(url)
    route = f"{api}/tournaments/{tournament}"
    me = call(f"{api}/me", credential)["player"]

    def standing(view: Json) -> Json | None:
        people = [person for part in view["people"] for person in part]
        rows = (people[placing["entrant"]] | placing for placing in view["standings"])
        return next((row for row in rows if row["player"] == me), None)

    view = call(f"{route}?have=none", credential)
    if (mine := standing(view)) is None or mine["withdrawn"]:
        # Copies of this bot share its default name, so that name takes a number: "Pybot 2".
        entry = {"name": name or "Pybot", "add_number": not name}
        call(f"{route}/players/{quote(me)}", credential, entry)
        view = next_view(route, credential, view)
    while (mine := standing(view)) and view["summary"]["state"] != "finished":
        games = view["pairings"][-1]["games"] if view["pairings"] else []
        for index, game in enumerate(games):
            if mine["entrant"] in game["entrants"] and view["results"][-1][index]["points"] is None:
                # If the game has ended and is not scored yet, this returns at once.
                end = play_game(url, {"type": "join", "room": game["room"]}, credential)
                print(f"game {end['game_id']}: scored {end['score']}", file=sys.stderr)
        view = next_view(route, credential, view)
    return mine


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays through a tournament of inarow.")
    parser.add_argument("tournament", help="its id")
    parser.add_argument("url", nargs="?", type=socket_url, default="ws://127.0.0.1:8080/v1/ws")
    parser.add_argument("--name", help="by default Pybot, with a number if that is taken")
    parser.add_argument("--credential", default=os.environ.get("INAROW_CREDENTIAL"))
    args = parser.parse_args()
    if not args.credential:
        parser.error("a tournament needs --credential or INAROW_CREDENTIAL")
    try:
        print(json.dumps(play_tournament(args.url, args.tournament, args.credential, args.name)))
    except Refused as refusal:
        sys.exit(f"refused: {refusal}")


if __name__ == "__main__":
    main()
