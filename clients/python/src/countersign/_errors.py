class CountersignError(Exception):
    """Ends the run. None of the calls that were waiting has been released."""


class SettingsError(CountersignError, ValueError):
    """A setting is missing or cannot be right."""


class BadAnswerError(CountersignError):
    """What came back is not a clear answer to the calls that were sent."""


class RefusedError(CountersignError):
    """The server refused, and would refuse again."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"Countersign refused the request ({self.status} {self.code}): {self.detail}"
