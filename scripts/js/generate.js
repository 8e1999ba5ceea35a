// Generates the library's `types.d.ts` from the schema and `declarations/` from its JSDoc, and
// copies the page's dependencies into `vendor/`. With `--check`, fails if any of those is out of
// date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import prettier from "prettier";
import ts from "typescript";

import { wireTypes } from "./wire-types.js";

const LIBRARY = fileURLToPath(new URL("../../protocol/js", import.meta.url));
const PUBLIC_MODULES = [
  "inarow.js",
  "api.js",
  "board.js",
  "client.js",
  "credential.js",
  "error.js",
  "state.js",
];
const VENDOR = fileURLToPath(new URL("../../server/web/vendor", import.meta.url));
const PACKAGES = fileURLToPath(new URL("node_modules", import.meta.url));
const LIT_MODULES = [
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

async function writeDeclarations(name, source, code) {
  const filepath = join(LIBRARY, name);
  const header = `// Generated from ${source} by \`scripts/js/run format\`.\n\n`;
  const style = await prettier.resolveConfig(filepath);
  write(filepath, await prettier.format(header + code, { ...style, filepath }));
}

function write(filepath, text) {
  if (existsSync(filepath) && readFileSync(filepath, "utf8") === text) return;
  if (process.argv.includes("--check")) {
    console.error(`${filepath} has drifted; run scripts/js/run format`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(filepath), { recursive: true });
    writeFileSync(filepath, text);
  }
}

const schema = JSON.parse(readFileSync(join(LIBRARY, "../schema.json"), "utf8"));
await writeDeclarations("types.d.ts", "schema.json", wireTypes(schema));

const paths = PUBLIC_MODULES.map((name) => join(LIBRARY, name));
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
  await writeDeclarations(`declarations/${name}.d.ts`, `${name}.js`, code);
}

/** Copies a package's file into `vendor/`. Drops the source map link, as no maps are served. */
function vendor(from, to = from) {
  const text = readFileSync(join(PACKAGES, from), "utf8");
  write(join(VENDOR, to), text.replace(/^\/\/# sourceMappingURL=.*\n?/m, ""));
}

for (const name of LIT_MODULES) {
  vendor(`lit-html/${name}.js`);
  write(join(VENDOR, `lit-html/${name}.d.ts`), `export * from "lit-html/${name}.js";\n`);
}
vendor("lit-html/LICENSE", "lit-html/LICENSE.txt");
vendor("lean-qr/nano.mjs", "lean-qr/nano.js");
write(join(VENDOR, "lean-qr/nano.d.ts"), 'export * from "lean-qr/nano";\n');
vendor("lean-qr/LICENSE", "lean-qr/LICENSE.txt");
