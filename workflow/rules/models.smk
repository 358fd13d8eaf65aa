"""Each algorithm on each data set. A job that fails records that in its output, and ends well."""


rule train:
    input:
        recipe=plan.recipe("{dataset}/algorithms/{algorithm}"),
        table=rules.encode.output.table,
        profile=rules.encode.output.profile,
        folds=rules.split.output.folds,
        protocol=rules.split.output.protocol,
    output:
        record=plan.path("{dataset}/{algorithm}/train.npz"),
        model=plan.path("{dataset}/{algorithm}/model.npz"),
    log:
        plan.path("{dataset}/logs/{algorithm}.train.log"),
    priority: plan.priority(50)
    group:
        plan.group
    threads: 1
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/train.py"


rule evaluate:
    input:
        **rules.train.input,
    output:
        record=plan.path("{dataset}/{algorithm}/holdout.npz"),
    log:
        plan.path("{dataset}/logs/{algorithm}.evaluate.log"),
    priority: plan.priority(10)
    group:
        plan.group
    threads: 1
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/evaluate.py"


rule cross_validate:
    input:
        **rules.train.input,
    output:
        record=plan.path("{dataset}/{algorithm}/cv-{part}-of-{parts,[0-9]+}.npz"),
    log:
        plan.path("{dataset}/logs/{algorithm}.cv-{part}-of-{parts}.log"),
    priority: plan.priority(30)
    group:
        plan.group
    threads: 1
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/cross_validate.py"


rule summarise:
    input:
        recipe=plan.recipe("{algorithm}.summarise"),
        records=plan.records,
    output:
        result=plan.path("{algorithm}.json"),
    log:
        plan.path("logs/{algorithm}.summarise.log"),
    wildcard_constraints:
        algorithm="|".join(plan.algorithms),
    priority: 60
    localrule: True
    script:
        "../scripts/summarise.py"
