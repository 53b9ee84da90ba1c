import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { type Outcome, Problem } from "@/lib/problem";
import { LIVE } from "./queries";
import { useViewer } from "./viewer";

/** A server action in this workspace. It succeeds only once the server has committed. */
export function useAction<Input, Value>(
  action: (workspace: string, input: Input) => Promise<Outcome<Value>>,
  onSuccess?: (value: Value, input: Input) => void,
): UseMutationResult<Value, Problem, Input> {
  const { workspace } = useViewer();
  const client = useQueryClient();
  return useMutation({
    async mutationFn(input) {
      const outcome = await action(workspace, input).catch(() => {
        throw new Problem("unavailable", "The server did not answer, so this may not have been recorded.");
      });
      if (!outcome.ok) throw new Problem(outcome.code, outcome.message);
      return outcome.value;
    },
    onSuccess,
    onSettled: () => void client.invalidateQueries({ predicate: ({ queryKey }) => LIVE.has(queryKey[0]) }),
  });
}
