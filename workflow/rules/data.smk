"""From a source to an encoded table and its folds."""


rule download:
    input:
        recipe=plan.recipe("{dataset}/download"),
    output:
        file=plan.path("{dataset}/download"),
    log:
        plan.path("{dataset}/logs/download.log"),
    localrule: True
    script:
        "../scripts/download.py"


rule encode:
    input:
        recipe=plan.recipe("{dataset}/encode"),
        download=plan.download,
    output:
        table=plan.path("{dataset}/table.npz"),
        profile=plan.path("{dataset}/dataset.json"),
    log:
        plan.path("{dataset}/logs/encode.log"),
    params:
        files=plan.files,
    priority: 100
    group:
        plan.group
    threads: plan.reading_threads
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/encode.py"


rule split:
    input:
        recipe=plan.recipe("{dataset}/split"),
        table=rules.encode.output.table,
    output:
        folds=plan.path("{dataset}/folds.npz"),
        protocol=plan.path("{dataset}/protocol.json"),
    log:
        plan.path("{dataset}/logs/split.log"),
    priority: 100
    group:
        plan.group
    threads: 1
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/split.py"
