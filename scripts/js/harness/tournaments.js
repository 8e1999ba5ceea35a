// Scripted guests, who enter tournaments and play their games.

import { Api, guestCredential } from "../../../protocol/js/inarow.js";
import { until } from "./waiting.js";

/** A request to create a tournament. The game clock is long enough for a slow test machine. */
export const FRIDAY = {
  name: "Friday",
  system: "swiss",
  rounds: 3,
  break_ms: 0,
  rules: { clock: { initial_ms: 600_000 } },
};

export function people(server, names) {
  const person = async (name) => {
    const credential = guestCredential();
    const client = server.player(credential);
    await client.ping();
    const [api, { player }] = [new Api(server.url, { credential }), client];
    const enter = (id) => api.enterTournament(id, player, { name });
    return { name, credential, client, api, player, enter };
  };
  return Promise.all(names.map(person));
}

/** Waits for a round to be paired, and returns it. Rounds count from 1. */
export const roundOf = (api, id, number) =>
  until(async () => (await api.tournament(id)).rounds[number - 1]);

/** Ends a game with `loser` resigning, after that many `marks` along the top row. */
export async function concede(loser, winner, marks = 2) {
  await until(() => [loser, winner].every(({ state }) => state.status.state === "playing"));
  for (let col = 0; col < marks; col++) {
    const mover = loser.state.status.turn === loser.seat ? loser : winner;
    await mover.move({ row: 0, col });
    await Promise.all([loser.ping(), winner.ping()]);
  }
  await loser.resign();
}

/** Plays one tournament game, which the first player wins. `everyone` has the players' clients. */
export async function playOut({ room, players }, everyone) {
  const clients = players.map((id) => everyone.find(({ player }) => player === id).client);
  for (const client of clients) await client.join({ room });
  await concede(clients[1], clients[0]);
  for (const client of clients) await client.leave();
}
