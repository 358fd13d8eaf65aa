"""Fit and predict through the Python interface, on one thread, beside the peers."""

import multiprocessing
import os
import signal
import statistics
import time
import warnings

import numpy as np
import peers
import tables
import weka

NOT_ON_A_MILLION = ("svm_rbf", "knn")


def best_time(model, X, y, test_X, test_y):
    """The best of up to 15 runs in about a second, and the accuracy."""
    times = []
    while len(times) < 15 and sum(times) < 1:
        started = time.perf_counter()
        predicted = model.fit(X, y).predict(test_X)
        times.append(time.perf_counter() - started)
    return min(times), float(np.mean(predicted == test_y))


def patiently(seconds, work, *arguments):
    """The answer of `work`, from a process of its own; (seconds, None) if it takes longer."""

    def answer():
        os.setsid()
        sender.send(work(*arguments))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=answer)
    process.start()
    sender.close()
    if receiver.poll(seconds):
        return receiver.recv()
    os.killpg(process.pid, signal.SIGKILL)
    return seconds, None


def run(options):
    """A peer that is stopped for want of patience gives a lower bound of the ratio."""
    warnings.simplefilter("ignore")
    for warm_up in (tables.split("car"), tables.split("spambase")):
        for algorithm in options.algorithms:
            peers.OURS[algorithm]().fit(*warm_up[:2]).predict(warm_up[2])
    print(
        "| Table | Algorithm | bakeoff | Accuracy | Fastest "
        "peer | Its time | Its accuracy | Ratio |"
    )
    print("| --- | --- | ---: | ---: | --- | ---: | ---: | ---: |")
    ratios = []
    for name in options.tables:
        data = tables.split(name)
        for algorithm in options.algorithms:
            make = peers.OURS[algorithm]
            if name == "1m" and algorithm in NOT_ON_A_MILLION:
                continue
            best_time(make(), *(part[:3000] for part in data))  # other kernels may have to load
            ours, rivals = best_time(make(), *data), peers.peers(algorithm, data[0])
            if name == "1m" and algorithm == "svm_linear":
                rivals = {"LinearSVC": rivals["LinearSVC"]}
            found, seconds = {}, options.patience
            for peer in sorted(rivals, key=lambda peer: peer != "intelex"):
                limit = options.patience if peer == "LinearSVC" else seconds
                found[peer] = patiently(limit, best_time, rivals[peer], *data)
                seconds = min(seconds, found[peer][0] + 4)  # only the fastest counts
            if algorithm == "c45" and weka.JAR.exists():
                found["J48"] = patiently(2 * options.patience, weka.time_j48, *data)
            other_loss = found.pop("LinearSVC", None)  # another model, so a row of its own
            if found:
                peer = min(found, key=lambda peer: found[peer][0])
                ratios.append(found[peer][0] / ours[0])
                show(name, algorithm, ours, peer, found[peer])
            if other_loss:
                show(name, algorithm, ours, "LinearSVC", other_loss)
    reached = f"{sum(ratio >= 2 for ratio in ratios)} of {len(ratios)} ratios are 2 or more"
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}; {reached}.")


def show(table, algorithm, ours, peer, theirs):
    over, accuracy = ("over ", "n/a") if theirs[1] is None else ("", f"{theirs[1]:.1%}")
    print(
        f"| {table} | {algorithm} | {1000 * ours[0]:,.1f} ms | {ours[1]:.1%} | {peer} "
        f"| {over}{1000 * theirs[0]:,.1f} ms | {accuracy} | {over}{theirs[0] / ours[0]:.1f} |",
        flush=True,
    )
