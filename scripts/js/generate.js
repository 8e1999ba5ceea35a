// Generates the JavaScript client's TypeScript declarations, and copies the web page's dependencies
// into `vendor/`. With `--check`, writes nothing, and fails if any of those files is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import prettier from "prettier";
import ts from "typescript";

import { wireTypes } from "./wire-types.js";

const CLIENT_LIBRARY_DIR = fileURLToPath(new URL("../../protocol/js", import.meta.url));
const PUBLIC_CLIENT_MODULES = [
  "inarow.js",
  "api.js",
  "board.js",
  "client.js",
  "credential.js",
  "error.js",
  "state.js",
  "subscription.js",
];
const VENDOR_DIR = fileURLToPath(new URL("../../server/web/vendor", import.meta.url));
const NODE_MODULES_DIR = fileURLToPath(new URL("node_modules", import.meta.url));
const VENDORED_LIT_MODULES = [
  "lit-html",
  "directive",
  "directive-helpers",
  "directives/live",
  "directives/repeat",
];

/** Global types for `querySelector` and `addEventListener` on the board. JSDoc cannot declare them. */
const BOARD_GLOBALS = `
type BoardEventMap = { [Name in keyof BoardEvents]: CustomEvent<BoardEvents[Name]> };
declare global {
  interface HTMLElementTagNameMap { "inarow-board": InarowBoard }
  interface GlobalEventHandlersEventMap extends BoardEventMap {}
}
export {};
`;

async function writeTypeDeclarations(name, source, code) {
  const filepath = join(CLIENT_LIBRARY_DIR, name);
  const header = `// Generated from ${source} by \`scripts/js/run format\`.\n\n`;
  const style = await prettier.resolveConfig(filepath);
  writeOrCheckFile(filepath, await prettier.format(header + code, { ...style, filepath }));
}

function writeOrCheckFile(filepath, text) {
  if (existsSync(filepath) && readFileSync(filepath, "utf8") === text) return;
  if (process.argv.includes("--check")) {
    console.error(`${filepath} has drifted; run scripts/js/run format`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(filepath), { recursive: true });
    writeFileSync(filepath, text);
  }
}

const schema = JSON.parse(readFileSync(join(CLIENT_LIBRARY_DIR, "../schema.json"), "utf8"));
await writeTypeDeclarations("types.d.ts", "schema.json", wireTypes(schema));

const paths = PUBLIC_CLIENT_MODULES.map((name) => join(CLIENT_LIBRARY_DIR, name));
const program = ts.createProgram(paths, {
  allowJs: true,
  strict: true,
  declaration: true,
  emitDeclarationOnly: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.Preserve,
  types: [],
});
for (const path of paths) {
  let code = "";
  program.emit(program.getSourceFile(path), (_, text) => (code = text));
  const name = basename(path, ".js");
  code = code.replaceAll("./types.js", "../types.js");
  if (name === "board") code += BOARD_GLOBALS;
  await writeTypeDeclarations(`declarations/${name}.d.ts`, `${name}.js`, code);
}

/** Copies a package's file into `vendor/`. Drops the source map link, as no maps are served. */
function vendor(from, to = from) {
  const text = readFileSync(join(NODE_MODULES_DIR, from), "utf8");
  writeOrCheckFile(join(VENDOR_DIR, to), text.replace(/^\/\/# sourceMappingURL=.*\n?/m, ""));
}

for (const name of VENDORED_LIT_MODULES) {
  vendor(`lit-html/${name}.js`);
  writeOrCheckFile(
    join(VENDOR_DIR, `lit-html/${name}.d.ts`),
    `export * from "lit-html/${name}.js";\n`,
  );
}
vendor("lit-html/LICENSE", "lit-html/LICENSE.txt");
vendor("lean-qr/nano.mjs", "lean-qr/nano.js");
writeOrCheckFile(join(VENDOR_DIR, "lean-qr/nano.d.ts"), 'export * from "lean-qr/nano";\n');
vendor("lean-qr/LICENSE", "lean-qr/LICENSE.txt");
