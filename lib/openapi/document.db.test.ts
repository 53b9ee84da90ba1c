import { expect, test } from "vitest";
import { router } from "@/test/workspace";

test("the OpenAPI document has every route, and no other", async () => {
  const { paths } = await (await router.request("/api/v1/openapi.json")).json();
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} /api/v1${path.replace(/{(\w+)}/g, ":$1")}`),
  );
  const routes = router.routes
    .map(({ method, path }) => `${method} ${path}`)
    .filter((route) => route.includes(" /api/v1/") && !/\*$|openapi/.test(route));
  expect(described.sort()).toEqual(routes.sort());
});
