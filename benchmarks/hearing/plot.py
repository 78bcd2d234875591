"""First-try accuracy against false yeses, as the policy's threshold for a yes moves."""

from pathlib import Path

from benchmarks.hearing.accuracy import FALSE_YES, FIRST_TRY, Judged, Transcripts
from benchmarks.hearing.recordings import CONDITIONS
from benchmarks.hearing.systems import Voiceprompt
from benchmarks.hearing.trials import CONFIRM, Trial

_THRESHOLDS = (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def draw(
    path: Path,
    ours: Voiceprompt,
    peers: dict[str, Judged],
    transcripts: Transcripts,
    trials: list[Trial],
) -> None:
    from matplotlib.figure import Figure

    confirms = [trial for trial in trials if trial.form == CONFIRM]
    swept = [transcripts.judged(_with_threshold(ours, t), confirms) for t in _THRESHOLDS]
    chosen = transcripts.judged(ours, confirms)
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for condition in CONDITIONS:
        points = [_point(judged, condition) for judged in swept]
        (line,) = axes.plot(*zip(*points, strict=True), ".-", label=f"voiceprompt, {condition}")
        axes.plot(*_point(chosen, condition), "o", color=line.get_color(), ms=11, mfc="none")
    axes.plot([], [], "ko", ms=11, mfc="none", label=f"yes = {ours.policy.confidence.yes}")
    for (name, judged), marker in zip(peers.items(), "s^", strict=True):
        axes.plot(*_point(judged, *CONDITIONS), f"k{marker}", label=f"{name}, all conditions")
    axes.set_xscale("symlog", linthresh=0.1)
    axes.set_xticks([0, 0.1, 1, 10, 100], ["0", "0.1", "1", "10", "100"])
    axes.set(
        xlim=(-0.02, 100),
        xlabel="False yeses, % of clips that are no yes",
        ylabel="Yes and no right at the first try, %",
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower center", fontsize="small")
    figure.savefig(path, dpi=110)


def _with_threshold(ours: Voiceprompt, threshold: float) -> Voiceprompt:
    needed = ours.policy.confidence
    moved = needed.model_copy(
        update={"yes": threshold, "read_back": min(threshold, needed.read_back)}
    )
    return Voiceprompt(ours.recognizer, ours.policy.model_copy(update={"confidence": moved}))


def _point(judged: Judged, *conditions: str) -> tuple[float, float]:
    return FALSE_YES.rate(judged, *conditions).percent, FIRST_TRY.rate(judged, *conditions).percent
