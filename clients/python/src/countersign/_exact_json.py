"""JSON whose numbers keep their digits."""

import json
from decimal import Decimal
from typing import Any, NoReturn

from pydantic_core import to_json


class _SpelledFloat(float):
    """Pydantic makes a Decimal from `str(number)`, so a Decimal parameter gets 0.10 and not 0.1."""

    spelling: str

    def __str__(self) -> str:
        return self.spelling


def loads(text: str | bytes) -> Any:
    """Raises ValueError on anything that two parsers might read differently."""
    try:
        return json.loads(text, parse_float=_number, parse_constant=_refuse, object_pairs_hook=_object)
    except (ArithmeticError, RecursionError) as error:
        raise ValueError("a number is too large or the nesting too deep") from error


def dumps(value: Any) -> str:
    """One spelling for each value, so it also compares them: `==` takes True for 1."""
    match value:
        case dict():
            return "{" + ", ".join(f"{dumps(str(key))}: {dumps(value[key])}" for key in sorted(value)) + "}"
        case list():
            return "[" + ", ".join(map(dumps, value)) + "]"
        case float() | Decimal():
            return str(value)
        case _:
            return to_json(value).decode()


def _number(spelling: str) -> float | Decimal:
    """A float wherever one can hold the value, because untyped tools expect no Decimal in JSON."""
    exact = Decimal(spelling)
    number = _SpelledFloat(spelling)
    number.spelling = spelling
    # Above 2**53 a float can print as one integer and convert to another.
    return number if abs(number) < 2**53 and Decimal(repr(number)) == exact else exact


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(members)
    if len(value) < len(members):
        raise ValueError("an object has the same key twice")
    return value


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")
