# The default study. `bakeoff init` writes a copy to start from; docs/study.md lists every key.

seed: 0                 # decides the folds, the simulation and every model's random draws
results: results        # the output folder
metric: auto            # cost if there are costs, balanced_accuracy if very unbalanced, else accuracy
time_limit: 3600        # seconds for any one job of an algorithm

cv:
  folds: auto           # 10, or 5 above 200,000 rows
  repeats: auto         # 10 up to 2,000 rows, and fewer above
  inner_folds: 3        # for tuning, inside each training fold
  tune_rows: auto       # tune on at most 5,000 rows of a training fold; or a number, or all

datasets:
  car:
    path: data/car.data # beside this file; or `url` with `sha256`, or `simulate`
    credit: Bohanec, M. (1988), Car Evaluation, UCI Machine Learning Repository, CC BY 4.0
    columns: [buying, maint, doors, persons, lug_boot, safety, class]  # the file has no header
    target: class       # a name, or a position from 1; the default is the last column
    ordered:            # also: categorical, numeric, ignore, keep, group
      buying: [vhigh, high, med, low]
      maint: [vhigh, high, med, low]
      doors: [2, 3, 4, 5more]
      persons: [2, 4, more]
      lug_boot: [small, med, big]
      safety: [low, med, high]
      class: [unacc, acc, good, vgood]
    holdout: {first: 1350}  # the classic course split; or `fraction`, or `path`

  gaussians:
    simulate:
      classes:          # each is N(mean, variance * I)
        positive: {rows: 10000, mean: [1, 3], variance: 2}
        negative: {rows: 20000, mean: [10, 20], variance: 10}
      closer: 0.1       # a second pair has its means at this share of their distance
    costs:              # true class: {predicted class: cost}
      positive: {negative: 0.6}
      negative: {positive: 0.4}
    algorithms: [naive_bayes]  # a subset for this data set

# These are the ten that a study gets if it lists none. A setting given as a list is tuned.
algorithms:
  majority: {model: majority}
  naive_bayes: {model: naive_bayes}
  id3: {model: id3}
  c45: {model: c45}
  cart: {model: cart}   # tunes its pruning, ccp_alpha
  mlp: {model: mlp, epochs: [5, 20, 100]}
  svm_linear: {model: svm, kernel: linear, C: [0.01, 0.1, 1, 10]}
  svm_rbf: {model: svm, kernel: rbf, C: [1, 10, 100], relative_gamma: [0.25, 1, 4]}
  perceptron: {model: perceptron}
  knn: {model: knn}     # tunes k
