// Gomoku on Bun's own WebSocket server, speaking as much of inarow's protocol as a duel needs.

import { serve } from "bun";

import { Game } from "./game.js";

/**
 * @typedef {{ code: string, game: Game, online: number }} Room
 * @typedef {import("bun").ServerWebSocket<{ room: Room | null, seat: number }>} Socket
 */

/** @type {Map<string, Room>} */
const rooms = new Map();

function createRoom() {
  const code = crypto.randomUUID();
  const game = new Game((event) => server.publish(code, JSON.stringify(event)));
  const room = { code, game, online: 0 };
  rooms.set(code, room);
  return room;
}

/**
 * Seats the client in a room. Returns an error code, or null on success.
 * @param {Socket} socket
 * @param {Room | undefined} room
 */
function joinRoom(socket, room) {
  if (!room) return "no_such_room";
  if (room.game.isFull) return "room_full";
  const seat = room.game.takeSeat();
  room.online++;
  socket.data = { room, seat };
  socket.subscribe(room.code);
  socket.send(JSON.stringify({ type: "joined", room: room.code, seat }));
  if (room.game.isFull) room.game.start();
  return null;
}

/**
 * Handles a request. Returns an error code, or null on success.
 * @param {Socket} socket
 * @param {string} text
 */
function handleRequest(socket, text) {
  let request;
  try {
    request = JSON.parse(text);
  } catch {
    return "bad_request";
  }
  const { room, seat } = socket.data;
  switch (request?.type) {
    case "move":
      return room ? room.game.move(seat, request.row, request.col) : "not_in_room";
    case "offer":
      return room ? room.game.rematch(seat) : "not_in_room";
    case "create":
      return room ? "already_in_room" : joinRoom(socket, createRoom());
    case "join":
      return room ? "already_in_room" : joinRoom(socket, rooms.get(request.room));
    default:
      return "bad_request";
  }
}

const server = serve({
  hostname: "127.0.0.1",
  port: 0,
  /** @param {Request} request */
  fetch(request) {
    if (server.upgrade(request, { data: { room: null, seat: 0 } })) return undefined;
    return new Response("Open a WebSocket.", { status: 426 });
  },
  websocket: {
    maxPayloadLength: 8192,
    /**
     * @param {Socket} socket
     * @param {string | Uint8Array} message
     */
    message(socket, message) {
      const code = handleRequest(socket, String(message));
      if (code) socket.send(JSON.stringify({ type: "error", code }));
    },
    /** @param {Socket} socket */
    close({ data: { room } }) {
      if (room && --room.online === 0) rooms.delete(room.code);
    },
  },
});

console.log(`listening on http://127.0.0.1:${server.port}`);
