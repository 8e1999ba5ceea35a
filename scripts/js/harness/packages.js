// The packages that tests use. Tests live beside what they test, where Node would not find these.

export { default as axe } from "axe-core";
export { build } from "esbuild";
export { default as readQr } from "jsqr";
export { chromium } from "playwright-core";
export { WebSocket } from "ws";
