"""From a source to an encoded table and its folds."""


rule download:
    output:
        file=plan.path("{dataset}/download"),
        receipt=plan.receipt("{dataset}/download"),
    log:
        plan.path("{dataset}/logs/download.log"),
    params:
        task=tasks.download,
    localrule: True
    run:
        session.run(params, input, output, log, threads)


rule encode:
    input:
        download=plan.download,
    output:
        table=plan.path("{dataset}/table.npz"),
        profile=plan.path("{dataset}/dataset.json"),
        receipt=plan.receipt("{dataset}/encode"),
    log:
        plan.path("{dataset}/logs/encode.log"),
    params:
        task=tasks.encode,
    priority: 100
    group:
        plan.group
    threads: plan.reading_threads
    resources:
        **plan.resources(),
    run:
        session.run(params, input, output, log, threads)


rule split:
    input:
        table=plan.path("{dataset}/table.npz"),
    output:
        folds=plan.path("{dataset}/folds.npz"),
        protocol=plan.path("{dataset}/protocol.json"),
        receipt=plan.receipt("{dataset}/split"),
    log:
        plan.path("{dataset}/logs/split.log"),
    params:
        task=tasks.split,
    priority: 100
    group:
        plan.group
    threads: 1
    resources:
        **plan.resources(),
    run:
        session.run(params, input, output, log, threads)
