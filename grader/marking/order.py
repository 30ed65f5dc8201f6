"""Puts similar answers next to each other, so that they are marked alike."""

import re
from zlib import crc32

import numpy as np

_FEATURES = 2048


def similar_together(texts: dict[str, str]) -> list[str]:
    """Return the keys, from the first text on, each followed by the most similar that is left (by TF-IDF)."""
    if len(texts) < 3:
        return list(texts)
    used = np.zeros((len(texts), _FEATURES), np.float32)
    for row, text in zip(used, texts.values(), strict=True):
        stems = {word[:6] for word in re.findall(r"\w+", text[:5000].casefold())}
        row[[crc32(stem.encode(errors="replace")) % _FEATURES for stem in stems]] = 1
    weighted = used * np.log((2 + len(texts)) / (1 + used.sum(axis=0)))
    weighted /= np.linalg.norm(weighted, axis=1, keepdims=True) + 1e-9
    similarity, path = weighted @ weighted.T, [0]
    while len(path) < len(texts):
        similarity[:, path[-1]] = -1
        path.append(int(similarity[path[-1]].argmax()))
    keys = list(texts)
    return [keys[position] for position in path]
