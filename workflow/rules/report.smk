"""Pictures and pages."""


rule compare_rules:
    input:
        recipe=plan.recipe("{dataset}/compare_rules"),
        protocol=rules.split.output.protocol,
    output:
        record=plan.path("{dataset}/decision_rules.npz"),
    log:
        plan.path("{dataset}/logs/compare_rules.log"),
    group:
        plan.group
    threads: 1
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/compare_rules.py"


rule draw_tree:
    input:
        recipe=plan.recipe("draw_tree"),
        model=rules.train.output.model,
    output:
        index=plan.path("{dataset}/{algorithm}/tree.json"),
    log:
        plan.path("{dataset}/logs/{algorithm}.draw_tree.log"),
    group:
        plan.group
    threads: 1
    resources:
        mem_mb=plan.memory,
        runtime=plan.minutes,
    script:
        "../scripts/draw_tree.py"


rule plot:
    input:
        recipe=plan.recipe("{dataset}/plot"),
        results=plan.results_on,
    output:
        figures=directory(plan.path("{dataset}/figures")),
    log:
        plan.path("{dataset}/logs/plot.log"),
    priority: 60
    localrule: True
    script:
        "../scripts/plot.py"


rule report:
    input:
        recipe=plan.recipe("report"),
        results=plan.algorithm_results,
        pictures=plan.pictures,
    output:
        markdown=plan.report,
        html=plan.path("report.html"),
        summary=plan.path("summary.json"),
        study=plan.path("study.json"),
    log:
        plan.path("logs/report.log"),
    localrule: True
    script:
        "../scripts/report.py"
