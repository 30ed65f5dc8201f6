"""Which libraries a server may load ahead for its runners."""

import re

_COMMON = re.compile(
    r"pandas|parso|seaborn|matplotlib\.pyplot|matplotlib_inline\.backend_inline|statsmodels(\.formula)?\.api"
    r"|scipy(\.(stats|special|linalg|optimize|spatial|cluster))?"
    r"|sklearn(\.(?!experimental|tests|conftest|externals)[a-z][a-z_]+)?"
)
_LIGHT = ("numpy", "pandas", "matplotlib", "parso", "IPython")


def is_common(module: str) -> bool:
    """Loading such a module changes no answer of later code, so a student's file may ask for it."""
    return bool(_COMMON.fullmatch(module))


def common_imports(code: str) -> list[str]:
    """Return the common modules that this code imports at top level."""
    return list(filter(is_common, re.findall(r"(?m)^(?:from|import) ([\w.]+)", code)))


def is_light(module: str) -> bool:
    """Tell whether a module is known to import no library that from-scratch tasks forbid."""
    return module.partition(".")[0] in _LIGHT
