"""The markers, the secret in each one's link, and whether they see names."""

import hmac
import secrets

from msgspec import Struct, field

from grader.classroom.store.database import Store
from grader.model.errors import InputError
from grader.model.marks import BY_CHECKS

FIRST_INSTRUCTOR = "Instructor"
_LETTERS = "bcdfghjkmnpqrstvwxz"  # no spreadsheet takes these for a number or a date


def _new_secret() -> str:
    return secrets.token_hex(20)


class Marker(Struct, frozen=True):
    name: str
    is_instructor: bool = False
    secret: str = field(default_factory=_new_secret)  # empty once the link is revoked


class Team(Struct):
    markers: dict[str, Marker] = {}
    anonymous: bool = True
    salt: str = field(default_factory=_new_secret)

    @classmethod
    def of(cls, store: Store) -> "Team":
        with store.transaction():
            team = store.get(cls) or cls({FIRST_INSTRUCTOR: Marker(FIRST_INSTRUCTOR, is_instructor=True)})
            store.put(team)
        return team

    def holder(self, secret: str) -> Marker | None:
        given = secret.encode(errors="replace")
        active = (marker for marker in self.markers.values() if marker.secret)
        return next((marker for marker in active if hmac.compare_digest(marker.secret.encode(), given)), None)

    def signature(self, *parts: str) -> bytes:
        return hmac.digest(self.salt.encode(), "\0".join(parts).encode(errors="replace"), "sha256")

    def alias(self, task: str, student: str) -> str:
        return "".join(_LETTERS[byte % len(_LETTERS)] for byte in self.signature("alias", task, student)[:10])

    def newcomer(self, name: str, is_instructor: bool) -> Marker:
        name = " ".join(name.split())
        if not (name and name.isprintable() and len(name) <= 60):
            raise InputError("Give the marker a name of up to 60 characters.")
        if name.casefold() in (BY_CHECKS, *map(str.casefold, self.markers)):
            raise InputError(f"The name {name} is taken. Choose another.")
        return Marker(name, is_instructor)
