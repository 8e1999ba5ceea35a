// An ESLint rule: a file may import from `protocol/js` only what its `package.json` exports.
// Unlike `no-restricted-imports`, the rule also checks the type imports in JSDoc comments.

import { readFileSync } from "node:fs";

const manifest = readFileSync(new URL("../../protocol/js/package.json", import.meta.url), "utf8");
const exportedFiles = Object.keys(JSON.parse(manifest).exports).map((name) =>
  name === "." ? "inarow.js" : `${name.slice(2)}.js`,
);

/** @type {import("eslint").Rule.RuleModule} */
export const onlyPackageExports = {
  create: ({ sourceCode, report }) => ({
    Program() {
      for (const { 1: path, index } of sourceCode.text.matchAll(/\/protocol\/js\/([^"']*)/g)) {
        if (exportedFiles.includes(path)) continue;
        const message = `${path} is private to the library. Import one of ${exportedFiles.join(", ")}.`;
        report({ loc: sourceCode.getLocFromIndex(index), message });
      }
    },
  }),
};
