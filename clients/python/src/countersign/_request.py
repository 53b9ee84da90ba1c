"""One request for review, from its submission to its results."""

from typing import Any

import anyio
from pydantic_ai import DeferredToolResults

from ._answer import Answer, read_answer
from ._errors import CountersignError, RefusedError
from ._http import POLL_SECONDS, connect, log, send
from ._results import to_results
from ._settings import Endpoint
from ._submission import Submission

SHORTEST_POLL_SECONDS = 0.5
WITHDRAWAL_SECONDS = 5
MAX_BODY_BYTES = 8 * 1024 * 1024


class ReviewRequest:
    def __init__(self, endpoint: Endpoint, submission: Submission) -> None:
        self._submission = submission
        self._id: str | None = None
        self._last_report = ""
        self._http = connect(endpoint)

    async def __aenter__(self) -> "ReviewRequest":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def look(self) -> DeferredToolResults | None:
        """Submits the calls, or finds them if they were submitted before."""
        return self._results_of(await self._submit())

    async def wait(self) -> DeferredToolResults:
        results = await self.look()
        while results is None:
            earliest_next_poll = anyio.current_time() + SHORTEST_POLL_SECONDS
            results = self._results_of(await self._ask("GET", f"requests/{self._id}?wait={POLL_SECONDS}"))
            if results is None:
                # A server that answers at once must not make this a busy loop.
                await anyio.sleep_until(earliest_next_poll)
        return results

    async def withdraw(self) -> DeferredToolResults | None:
        """A brief attempt, which works in a cancelled task too. Decisions that came first stand."""
        trouble = "no answer"
        with anyio.move_on_after(WITHDRAWAL_SECONDS, shield=True):
            try:
                if self._id is None:
                    # The submission may have arrived although its answer did not.
                    await self._submit()
                answer = await self._ask("POST", f"requests/{self._id}/cancel")
                return to_results(answer, self._submission.requests)
            except CountersignError as error:
                trouble = str(error)
        log.warning("The calls could not be withdrawn, and may still be in the queue: %s", trouble)
        return None

    async def _submit(self) -> Answer:
        body = self._submission.body()
        if len(body) > MAX_BODY_BYTES:
            # The server's own 413 can be lost when it hangs up mid-upload, which would look like an outage.
            raise RefusedError(413, "too_large", "The body is larger than 8 MiB.")
        headers = {"idempotency-key": self._submission.key}
        return await self._ask("POST", "requests", content=body, headers=headers)

    async def _ask(self, method: str, path: str, **options: Any) -> Answer:
        answer = read_answer(await send(self._http, method, path, **options), self._submission, self._id)
        self._id = answer.id
        return answer

    def _results_of(self, answer: Answer) -> DeferredToolResults | None:
        if answer.held:
            self._report("The calls are decided, but an admin has stopped releases.")
        elif answer.results is None:
            links = ", ".join(f"{review.tool_name} {review.url}" for review in answer.reviews)
            self._report(f"Waiting for review: {links}")
        return to_results(answer, self._submission.requests)

    def _report(self, reason: str) -> None:
        # A warning, because Python shows nothing lower until logging is configured.
        if reason != self._last_report:
            log.warning("%s", reason)
        self._last_report = reason
