import { z } from "zod";
import product from "#package.json" with { type: "json" };
import { PROBLEM_STATUS, type ProblemCode } from "@/lib/problem";
import { type Answer, OPERATIONS, type Operation } from "./operations";

export type Schema = z.core.JSONSchema.JSONSchema;
export type Content = Record<string, { schema?: Schema }>;

export interface OperationObject {
  tags: string[];
  summary: string;
  parameters: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: { required: true; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface Document {
  paths: Record<string, Record<string, OperationObject>>;
  components: { schemas: Record<string, Schema>; securitySchemes: object };
  [member: string]: unknown;
}

const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(PROBLEM_STATUS) as ProblemCode[]).describe("Stable."),
    detail: z.string().describe("Names the cause."),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document." });

/** Anyone may ask for the document, and it never changes, so its schemas are converted only once. */
let described: ReturnType<typeof describeAll> | undefined;

export function openApiDocument(baseUrl: string): Document {
  described ??= describeAll();
  const { paths, schemas } = described;
  return {
    openapi: "3.1.0",
    info: { title: "Countersign", version: product.version, description: product.description },
    servers: [{ url: `${baseUrl}/api/v1` }],
    security: [{ key: [] }],
    paths,
    components: { schemas, securitySchemes: { key: { type: "http", scheme: "bearer" } } },
  };
}

function describeAll(): { paths: Document["paths"]; schemas: Record<string, Schema> } {
  const schemas: Record<string, Schema> = {};
  const convert = (schema: z.ZodType): Schema => {
    // Wrapped, so that a named schema is referred to even where it is the whole body. Answers stay open to new members.
    const json = z.toJSONSchema(z.object({ it: schema }), { io: "input", unrepresentable: "any" });
    const { $defs, properties } = JSON.parse(
      JSON.stringify(json).replaceAll("#/$defs/", "#/components/schemas/"),
    );
    Object.assign(schemas, $defs);
    return properties.it;
  };

  const paths: Document["paths"] = {};
  for (const [tag, operations] of Object.entries(OPERATIONS)) {
    for (const [route, operation] of Object.entries(operations)) {
      const [method = "", path = ""] = route.split(" ");
      paths[path] = { ...paths[path], [method.toLowerCase()]: describe(tag, path, operation, convert) };
    }
  }
  return { paths, schemas };
}

function describe(
  tag: string,
  path: string,
  { summary, query, headers, body, answers }: Operation,
  convert: (schema: z.ZodType) => Schema,
): OperationObject {
  const parametersIn = (place: string, shape: Record<string, z.ZodType> = {}) =>
    Object.entries(shape).map(([name, schema]) => ({
      name,
      in: place,
      required: place === "path",
      schema: convert(schema),
    }));
  const inPath = Object.fromEntries(
    [...path.matchAll(/{(\w+)}/g)].map(([, name]) => [name, z.string().min(1)]),
  );
  const json = (schema: z.ZodType): Content => ({ "application/json": { schema: convert(schema) } });
  const contentOf = (answer: Answer): Content | undefined =>
    Array.isArray(answer)
      ? Object.fromEntries(answer.map((type) => [type, {}]))
      : answer
        ? json(answer)
        : undefined;
  const refusal = {
    description: "Refused",
    content: { "application/problem+json": { schema: convert(problem) } },
  };

  return {
    tags: [tag],
    summary,
    parameters: [
      ...parametersIn("path", inPath),
      ...parametersIn("query", query?.shape),
      ...parametersIn("header", headers?.shape),
    ],
    requestBody: body && { required: true, content: json(body) },
    responses: Object.fromEntries([
      ...Object.entries(answers).map(([status, answer]) => [
        status,
        { description: "Done", content: contentOf(answer) },
      ]),
      ["429", { ...refusal, description: "Too many requests: wait as many seconds as Retry-After says" }],
      ["4XX", refusal],
      ["503", { ...refusal, description: "The database cannot be reached" }],
    ]),
  };
}
