// An ESLint rule: a file may import from `protocol/js` only what its `package.json` exports, and a few modules.
// Unlike `no-restricted-imports`, the rule also checks the type imports in JSDoc comments.

import { readFileSync } from "node:fs";

const manifest = readFileSync(new URL("../../protocol/js/package.json", import.meta.url), "utf8");
const exportedFiles = Object.keys(JSON.parse(manifest).exports).map((name) =>
  name === "." ? "inarow.js" : `${name.slice(2)}.js`,
);

/**
 * The modules that a first visit loads. It imports them one by one, because the package's entry points would
 * load the whole library.
 */
const FIRST_VISIT_FILES = [
  "address.js",
  "board/format.js",
  "board/language.js",
  "board/messages.js",
  "board/names.js",
  "board/recogniser.js",
  "credential.js",
  "error.js",
  "http-probe.js",
  "subscription.js",
];

/** @type {import("eslint").Rule.RuleModule} */
export const onlyPackageExports = {
  create: ({ sourceCode, report }) => ({
    Program() {
      for (const { 1: path, index } of sourceCode.text.matchAll(/\/protocol\/js\/([^"']*)/g)) {
        if (exportedFiles.includes(path) || FIRST_VISIT_FILES.includes(path)) continue;
        const message = `${path} is private to the library. Import one of ${exportedFiles.join(", ")}.`;
        report({ loc: sourceCode.getLocFromIndex(index), message });
      }
    },
  }),
};
