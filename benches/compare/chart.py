"""The time of a player-period, against the size of the crowd."""

from pathlib import Path

from matplotlib import pyplot, ticker

from .runs import Figure, Results, Run

# Told apart by the colour-blind too.
COLOURS = ("#56b4e9", "#0072b2", "#555555", "#d55e00", "#009e73")
MARKERS = "vos^D"


def draw(results: Results, curves: dict[str, dict[int, Run]], path: Path) -> None:
    # Equal figures then give an equal file.
    pyplot.rcParams.update({"svg.hashsalt": "sconce", "svg.fonttype": "none"})
    figure, axes = pyplot.subplots(figsize=(8, 4.5), layout="constrained")
    for (name, runs), colour, marker in zip(curves.items(), COLOURS, MARKERS, strict=True):
        sizes, times = list(runs), [results.median(Figure(run)) for run in runs.values()]
        axes.loglog(sizes, times, marker=marker, color=colour, label=name)
    figure.legend(loc="outside right center", frameon=False, reverse=True)
    axes.set(xlabel="Players", ylabel="Nanoseconds a player-period (lower is faster)")
    axes.set_title("The crowd at each size", loc="left")
    axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_locator(ticker.NullLocator())
    axes.grid(color="#e6e6e6")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
