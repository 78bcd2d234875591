"""Copies published weights into the layers of a CTranslate2 model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[np.float32]]


def under(weights: Weights, prefix: str) -> Weights:
    start = f"{prefix}."
    return {name.removeprefix(start): w for name, w in weights.items() if name.startswith(start)}


def fill_linear(spec: Any, weights: Weights, *names: str) -> None:
    """Several names are fused into one layer. Whisper's key projections have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    no_bias = np.zeros(len(matrices[0]), matrices[0].dtype)
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def fill_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
