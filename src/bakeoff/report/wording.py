"""Figures and names as a reader wants to see them."""

from typing import Any

from bakeoff.data.findings import one_line

METRIC_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "kappa": "kappa",
    "auc": "AUC",
    "log_loss": "log loss",
    "cost": "expected cost",
}
SHARES = ("accuracy", "balanced_accuracy")


def percent(value: float | None, digits: int = 1) -> str:
    """With more digits where rounding would claim none or all."""
    if value is None:
        return "n/a"
    while 0 < value < 1 and digits < 4 and round(100 * value, digits) in (0, 100):
        digits += 1
    return f"{100 * value:.{digits}f}%"


def score(value: float | None, metric: str) -> str:
    if value is None or metric in SHARES:
        return percent(value)
    return f"{value:.3f}" if abs(value) >= 0.01 or value == 0 else f"{value:.2g}"


def interval(entry: dict[str, Any], metric: str) -> str:
    return f"{score(entry['low'], metric)} to {score(entry['high'], metric)}"


def gap(value: float, metric: str) -> str:
    return f"{100 * abs(value):.1f} points" if metric in SHARES else score(abs(value), metric)


def seconds(value: float | None) -> str:
    if value is None:
        return "n/a"
    amount, unit = (value, "s") if value >= 0.9995 else (1000 * value, "ms")
    return f"{amount:,.0f} {unit}" if amount >= 10 else f"{amount:.2g} {unit}"


def size(n_bytes: int) -> str:
    return f"{n_bytes / 1e6:,.1f} MB" if n_bytes >= 1e6 else f"{n_bytes / 1e3:,.0f} kB"


def count(value: float) -> str:
    """A number of rows, which is an average or a sum of fractions and so need not be whole."""
    return f"{value:,.1f}".removesuffix(".0")


def settings(chosen: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in chosen.items())


def shorten(text: str, most: int) -> str:
    text = one_line(text)
    return text if len(text) <= most else text[: most - 1] + "…"
