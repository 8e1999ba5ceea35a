// A user's program, which runs where the npm package is installed: `node rated-game.js URL`.
// Two guests play a rated game, and it prints the winner's rating and then the loser's.

import { Api, Client, guestCredential } from "inarow";
import WebSocket from "ws";

const url = process.argv[2];
const api = new Api(url);
const clients = [1, 2].map(() => new Client(url, { WebSocket, credential: guestCredential() }));
const { quick_rules } = await api.info();
const rules = { ...quick_rules["tic-tac-toe"], rated: true };
for (const client of clients) await client.match({ rules });

const catchUp = () => Promise.all(clients.map((client) => client.ping()));
await catchUp();
if (clients[0].state.status.turn !== clients[0].seat) clients.reverse();
// The first player takes the top row.
for (let move = 0; move < 5; move++) {
  await clients[move % 2].move({ row: move % 2, col: Math.floor(move / 2) });
  await catchUp();
}

for (const client of clients) {
  let rated;
  while (!rated) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    rated = (await api.player(client.player)).ratings["tic-tac-toe"];
  }
  console.log(rated.rating);
  client.close();
}
