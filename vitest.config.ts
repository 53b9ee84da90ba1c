import { defineConfig } from "vitest/config";

const DATABASE_TESTS = "**/*.db.test.ts";
const DURABILITY_TESTS = "lib/db/embedded/*.test.ts";

/** The database tests run twice, once on each database. Their files share one server and one process. */
const onDatabase = (name: string, groupOrder: number) => ({
  extends: true as const,
  test: {
    name,
    include: [`lib/${DATABASE_TESTS}`],
    globalSetup: "test/global-setup.ts",
    isolate: false,
    fileParallelism: false,
    sequence: { groupOrder },
  },
});

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{lib,components}/**/*.test.ts"],
          exclude: [DATABASE_TESTS, DURABILITY_TESTS],
          // They share no state, and loading the same modules for each file took longer than most of them.
          isolate: false,
        },
      },
      { extends: true, test: { name: "durability", include: [DURABILITY_TESTS] } },
      { extends: true, test: { name: "clients", include: ["clients/typescript/test/*.test.ts"] } },
      // These run what `npm run build` made, in processes of its own.
      { extends: true, test: { name: "system", include: ["test/**/*.system.test.ts"] } },
      onDatabase("embedded", 1),
      ...(process.env.SKIP_POSTGRES ? [] : [onDatabase("postgres", 2)]),
    ],
  },
});
