"""The ledger's two tables."""

from collections.abc import Collection, Iterable, Sequence

from memory.schema.claims import Assertion, StoredClaim
from memory.store.codec import dump, load_assertion, load_claim, pack
from memory.store.table import UserTable

ASSERTIONS = "SELECT data FROM em_assertions WHERE user_id = ?"
CLAIMS = "SELECT data FROM em_claims WHERE user_id = ?"
IN_SLOT = " AND subject_id = ? AND slot = ?"


class ClaimTables(UserTable):
    def claims(self, entity_id: str | None) -> list[StoredClaim]:
        if entity_id is None:
            rows = self._run(CLAIMS)
        else:
            rows = self._run(CLAIMS + " AND subject_id = ?", entity_id)
            rows += self._run(CLAIMS + " AND value_id = ?", entity_id)
        return [load_claim(data) for (data,) in sorted(rows)]

    def claims_in(self, subject_id: str, slot: str) -> list[StoredClaim]:
        rows = self._run(CLAIMS + IN_SLOT, subject_id, slot)
        return [load_claim(data) for (data,) in sorted(rows)]

    def claim(self, id: str) -> StoredClaim | None:
        claims = (load_claim(data) for (data,) in self._run(CLAIMS + " AND id = ?", id))
        return next((claim for claim in claims if claim.held), None)

    def save_claims(self, subject_id: str, slot: str, claims: Iterable[StoredClaim]) -> None:
        """Make these the slot's claims, writing only what differs."""
        old, new = set(self.claims_in(subject_id, slot)), set(claims)
        self._run_many(
            "DELETE FROM em_claims WHERE user_id = ?" + IN_SLOT + " AND id = ?",
            [(subject_id, slot, claim.id) for claim in old - new],
        )
        self._run_many(
            "INSERT INTO em_claims VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            [(subject_id, slot, x.id, x.value_id, dump(pack(x))) for x in new - old],
        )

    def assertions_in(self, seqs: Collection[int]) -> list[Assertion]:
        return _loaded(self._run_in(ASSERTIONS + " AND seq IN ({})", seqs))

    def assertions_since(self, seq: int) -> list[Assertion]:
        return _loaded(self._run(ASSERTIONS + " AND seq >= ?", seq))

    def assertions_of(self, subject_id: str, slot: str) -> list[Assertion]:
        return _loaded(self._run(ASSERTIONS + IN_SLOT, subject_id, slot))

    def assertions_with(self, entity_ids: Collection[str]) -> list[Assertion]:
        rows = self._run_in(ASSERTIONS + " AND subject_id IN ({})", entity_ids)
        return _loaded({*rows, *self._run_in(ASSERTIONS + " AND value_id IN ({})", entity_ids)})

    def add_assertions(self, slotted: Sequence[tuple[str, Assertion]]) -> None:
        self._run_many(
            "INSERT INTO em_assertions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            [(a.seq, a.id, a.subject_id, slot, a.value_id, dump(pack(a))) for slot, a in slotted],
        )

    def remove_assertions(self, assertions: Iterable[Assertion]) -> None:
        sql = "DELETE FROM em_assertions WHERE user_id = ? AND seq = ? AND id = ?"
        self._run_many(sql, [(assertion.seq, assertion.id) for assertion in assertions])


def _loaded(rows: Iterable[tuple[str, ...]]) -> list[Assertion]:
    return sorted((load_assertion(data) for (data,) in rows), key=lambda a: (a.seq, a.start, a.id))
