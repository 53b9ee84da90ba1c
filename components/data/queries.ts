import {
  QueryCache,
  QueryClient,
  queryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import { useMemo } from "react";
import type { QueryData, QueryInput, QueryName } from "@/lib/api/queries";
import { isProblem } from "@/lib/problem";
import { fetchQuery } from "./fetch-query";
import { useViewer } from "./viewer";

export interface Seed<Name extends QueryName = QueryName> {
  name: Name;
  input?: QueryInput<Name>;
  data: QueryData<Name>;
}

const STALE_MS = 10_000;
const PAGED = ["queue", "entries", "memories"] as const;
type PagedName = (typeof PAGED)[number];

/** Read again whenever the chain grows. */
export const LIVE: ReadonlySet<unknown> = new Set<QueryName>([
  "status",
  "queue",
  "watch",
  "people",
  "keys",
  "webhooks",
  "entries",
  "memories",
]);

export function createQueryClient(seeds: readonly Seed[]): QueryClient {
  const client = new QueryClient({
    queryCache: new QueryCache({
      onError(error) {
        // The page itself sends a signed-out person to sign in, and back here afterwards.
        if (isProblem(error) && error.code === "unauthenticated") location.reload();
      },
    }),
    defaultOptions: {
      queries: {
        staleTime: STALE_MS,
        retry: (failures, error) => failures < 2 && isProblem(error) && error.code === "unavailable",
        // Sharing copies objects key by key, and so would lose an argument named `__proto__`.
        structuralSharing: false,
      },
      // A decision made offline must fail now, not be sent by surprise later.
      mutations: { networkMode: "always" },
    },
  });
  for (const { name, input, data } of seeds) {
    const isPaged = PAGED.some((paged) => paged === name);
    client.setQueryData([name, input ?? {}], isPaged ? { pages: [data], pageParams: [undefined] } : data);
  }
  return client;
}

export function optionsFor<Name extends QueryName>(workspace: string, name: Name, input?: QueryInput<Name>) {
  return queryOptions({ queryKey: [name, input ?? {}], queryFn: () => fetchQuery(workspace, name, input) });
}

export function useData<Name extends QueryName>(
  name: Name,
  input?: QueryInput<Name>,
  options?: Omit<ReturnType<typeof optionsFor<Name>>, "queryKey" | "queryFn">,
): UseQueryResult<QueryData<Name>> {
  return useQuery({ ...optionsFor(useViewer().workspace, name, input), ...options });
}

/**
 * A list that comes a page at a time. `items` is undefined until the first has come.
 * With `holdStill` it is live only until a second page is read, since a refresh reads every page again.
 */
export function usePagedData<Name extends PagedName>(
  name: Name,
  input: QueryInput<Name>,
  { holdStill = false } = {},
) {
  const { workspace } = useViewer();
  const query = useInfiniteQuery({
    queryKey: [name, input],
    queryFn: ({ pageParam }) => fetchQuery<PagedName>(workspace, name, { ...input, cursor: pageParam }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next,
    staleTime: ({ state }) => (holdStill && (state.data?.pages.length ?? 0) > 1 ? "static" : STALE_MS),
  });
  const { data } = query;
  const items = useMemo(() => data?.pages.flatMap<unknown>((page) => page.items), [data]);
  return { query, items: items as QueryData<Name>["items"] | undefined };
}

export type PagedData<Name extends PagedName> = ReturnType<typeof usePagedData<Name>>;
