"""What an audit reports."""

import textwrap
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    claim: str  # starts with a file, and a line where there is one
    evidence: str = ""
    mend: str = ""

    def __str__(self) -> str:
        details = (textwrap.indent(text, "    ") for text in (self.evidence, self.mend) if text)
        return "\n".join([f"  {self.claim}", *details])


@dataclass
class Report:
    """The findings on one topic, and how much was tried."""

    topic: str
    findings: list[Finding] = field(default_factory=list)
    tasks: int = 0
    mistakes: int = 0
    alternatives: int = 0
    mutants: int = 0
    equivalent: int = 0

    def add(self, other: "Report") -> None:
        # A failure that recurs, under another seed or in another proof, is shown once.
        unique: dict[tuple[str, str], Finding] = {}
        for finding in self.findings + other.findings:
            unique.setdefault((finding.claim, finding.mend), finding)
        self.findings = list(unique.values())
        self.tasks += other.tasks
        self.mistakes += other.mistakes
        self.alternatives += other.alternatives
        self.mutants += other.mutants
        self.equivalent += other.equivalent

    def summary(self) -> str:
        return (
            f"{self.topic}: tasks {self.tasks}, other right answers {self.alternatives}, "
            f"wrong answers {self.mistakes}, mutants {self.mutants} ({self.equivalent} equivalent)"
        )
