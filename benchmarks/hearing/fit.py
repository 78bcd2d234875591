"""Fits the weights that turn a Whisper model's evidence into probabilities.

Only the tuning half of the speakers is used, so `python -m benchmarks.hearing` reports on others.
"""

import argparse
import json
import shelve
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.hearing import synthetic
from benchmarks.hearing.examples import Example, KeptModel, examples, plan
from benchmarks.hearing.recordings import Recordings
from voiceprompt.routing.loading import load_policy
from voiceprompt.voice import recognizers
from voiceprompt.voice.models.catalog import RECOGNIZERS
from voiceprompt.voice.recognizers.whisper.recognizer import WEIGHTS

CREDIT = (
    "Fitted by benchmarks/hearing/fit.py on Speech Commands v0.02 (Pete Warden, Google; "
    "CC BY 4.0), the Free Spoken Digit Dataset (Zohar Jackson and contributors; CC BY-SA 4.0), "
    "speechocean762 (Zhang et al.), Picovoice's speech-to-intent benchmark (Apache-2.0), ESC-10 "
    "(Karol J. Piczak; CC BY 3.0), and synthetic speech from Piper and espeak-ng."
)
# Chosen by cross-validation over the tuning half's speakers.
NETWORKS = 4  # their mean log-odds is used, since one alone is sure of some rare sounds by chance
HIDDEN = 8
DECAY = 5.0
# What a false yes costs on top of being wrong. Near words are far rarer than their share here.
FALSE_YES_COST = 5.0
NEAR_WORD_COST = 2.0
STEPS = 400


def fit(data: list[Example]) -> dict:
    found = [candidate for example in data for candidate in example.candidates]
    names = list(found[0].features)
    rows = np.array([[c.features[name] for name in names] for c in found], np.float32)
    mean, scale = rows.mean(0), rows.std(0) + 1e-3
    rows = np.hstack([np.ones((len(rows), 1), np.float32), (rows - mean) / scale])
    networks = [_network(rows, data, seed) for seed in range(NETWORKS)]
    hidden, output = (np.concatenate(layers) for layers in zip(*networks, strict=True))
    plain = hidden[:, 1:] / scale
    return {
        "credit": CREDIT,
        "examples": len(data),
        "features": names,
        "hidden": np.column_stack([hidden[:, 0] - plain @ mean, plain]).round(4).tolist(),
        "output": (output / NETWORKS).round(4).tolist(),
    }


def _network(rows: np.ndarray, data: list[Example], seed: int) -> list[np.ndarray]:
    """Makes the right candidates likely, or none where none is right. Adam, on the whole batch."""
    owner = np.repeat(np.arange(len(data)), [len(example.candidates) for example in data])
    whole = np.array([candidate.whole for example in data for candidate in example.candidates])
    right = np.concatenate([example.right for example in data]) & whole
    false_yes = np.concatenate([example.false_yes for example in data])
    cost = np.array([NEAR_WORD_COST if e.clip.kind == "near" else FALSE_YES_COST for e in data])

    random = np.random.default_rng(seed)
    weights = [random.normal(0, 0.1, (HIDDEN, rows.shape[1])), random.normal(0, 0.3, HIDDEN)]
    moments = [[0.0, 0.0], [0.0, 0.0]]
    for step in range(1, STEPS + 1):
        hidden = np.tanh(rows @ weights[0].T.astype(np.float32))
        odds = np.exp(hidden @ weights[1]) * whole
        slope = _slope(odds, owner, right, false_yes, cost[owner])
        inner = (np.outer(slope, weights[1]) * (1 - hidden**2)).astype(np.float32)
        gradients = [inner.T @ rows + DECAY * weights[0], slope @ hidden + DECAY / 10 * weights[1]]
        for weight, gradient, moment in zip(weights, gradients, moments, strict=True):
            moment[:] = 0.9 * moment[0] + 0.1 * gradient, 0.99 * moment[1] + 0.01 * gradient**2
            pace = 0.05 * (1 - step / STEPS) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
            weight -= pace * moment[0] / (np.sqrt(moment[1]) + 1e-8)
    return weights


def _slope(odds, owner, right, false_yes, cost):
    """How the loss changes with each candidate's log-odds."""

    def share_among(chosen, none):
        return odds * chosen / (np.bincount(owner, odds * chosen) + none)[owner]

    shares = share_among(True, 1)
    wanted = share_among(right, np.bincount(owner, right) == 0)
    return shares - wanted + cost * (shares - share_among(~false_yes, 1))


def save(record: dict, title: str) -> None:
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items()]
    text = "{\n" + ",\n".join(lines).replace("], [", "],\n  [") + "\n}\n"
    WEIGHTS.mkdir(exist_ok=True)
    (WEIGHTS / f"{title}.json").write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hearing.fit", description=__doc__)
    parser.add_argument("folder", type=Path, help="the recordings, as for the benchmark")
    parser.add_argument("work", type=Path, help="a folder for synthetic clips and kept decodes")
    whispers = [name for name, model in RECOGNIZERS.items() if model.kind == "whisper"]
    parser.add_argument("--recognizer", choices=whispers, default="whisper")
    args = parser.parse_args()
    recordings = Recordings(args.folder, synthetic.made_in(args.work / "synthetic"))
    recognizers.download(args.recognizer)
    chosen, policy = RECOGNIZERS[args.recognizer], load_policy("default")
    with shelve.open(args.work / chosen.title) as kept:
        model = KeptModel(chosen.folder, kept)
        data = [
            example
            for clip, condition in tqdm(plan(recordings), "decoding", mininterval=1)
            for example in examples(model, recordings, clip, condition, policy)
        ]
    save(fit(data), chosen.title)


if __name__ == "__main__":
    main()
