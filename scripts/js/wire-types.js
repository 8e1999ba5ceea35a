// Translates the protocol's JSON Schema to TypeScript. Supports only the keywords that the schema
// uses, and throws on any other shape instead of emitting `any`. The json-schema-to-typescript
// package would lose the types of tuples and the comments on variants.

/** Returns one exported type for each of the schema's definitions. */
export function wireTypes({ $defs }) {
  return Object.entries($defs)
    .map(([name, schema]) => `${schemaDocComment(schema)}export type ${name} = ${type(schema)};\n`)
    .join("\n");
}

function schemaDocComment({ description }) {
  if (!description) return "";
  const words = description.replace(/\[(`[^`]+`)\](\([^)]+\))?/g, "$1").replace(/\s+/g, " ");
  const lines = words.match(/\S.{0,87}(?= |$)/g);
  if (lines.length === 1) return `/** ${lines[0]} */\n`;
  return `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
}

/** Translates a schema to a type. Every keyword must match, so their types are joined with `&`. */
function type(schema) {
  const choices = schema.oneOf ?? schema.anyOf;
  const jsonTypes = [schema.type ?? []].flat().map((name) => translateJsonType(name, schema));
  const parts = [
    schema.type && `(${jsonTypes.join(" | ")})`,
    schema.$ref?.replace("#/$defs/", ""),
    choices && `(${choices.map(translateUnionMember).join("")})`,
  ].filter(Boolean);
  if (parts.length === 0) throw new Error(`cannot translate ${JSON.stringify(schema)}`);
  return parts.join(" & ");
}

function translateUnionMember(schema) {
  return `${schema.description ? "\n" : ""}${schemaDocComment(schema)}| ${type(schema)}`;
}

function translateJsonType(name, schema) {
  if ("const" in schema) return JSON.stringify(schema.const);
  if (["boolean", "null", "number", "string"].includes(name)) return name;
  if (name === "integer") return "number";
  if (name === "array") return translateArraySchema(schema);
  if (name === "object") return translateObjectSchema(schema);
  throw new Error(`cannot translate the type ${name}`);
}

function translateArraySchema({ prefixItems, items, minItems, maxItems }) {
  const isFixed = minItems !== undefined && minItems === maxItems;
  const members = prefixItems ?? (isFixed && Array(minItems).fill(items));
  return members ? `[${members.map(type).join(", ")}]` : `(${type(items)})[]`;
}

function translateObjectSchema({ properties, additionalProperties, required = [] }) {
  if (!properties) return `Record<string, ${type(additionalProperties)}>`;
  const field = ([name, schema]) =>
    `${schemaDocComment(schema)}${name}${required.includes(name) ? "" : "?"}: ${type(schema)};\n`;
  const typeFirst = { ...(properties.type && { type: null }), ...properties };
  return `{\n${Object.entries(typeFirst).map(field).join("")}}`;
}
