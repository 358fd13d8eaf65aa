# The course experiment on Car Evaluation: fixed settings, trained on the first 1,350 rows and
# tested on the last 378. docs/examples.md compares the results with those reported in courses.
results: results-classroom
metric: accuracy
cv: {folds: 5, repeats: 1}
datasets:
  car:
    path: ../data/car.data
    columns: [buying, maint, doors, persons, lug_boot, safety, class]
    ordered:
      buying: [vhigh, high, med, low]
      maint: [vhigh, high, med, low]
      doors: [2, 3, 4, 5more]
      persons: [2, 4, more]
      lug_boot: [small, med, big]
      safety: [low, med, high]
      class: [unacc, acc, good, vgood]
    holdout: {first: 1350}
    algorithms: [naive_bayes, id3, cart, svm_linear, svm_rbf, backprop, backprop_grid]
  car_unordered:  # courses give C4.5 one branch per value, where an order would allow thresholds
    path: ../data/car.data
    columns: [buying, maint, doors, persons, lug_boot, safety, class]
    holdout: {first: 1350}
    algorithms: [c45_unpruned]
algorithms:
  naive_bayes: {model: naive_bayes, alpha: 1}
  id3: {model: id3}
  c45_unpruned: {model: c45, prune: false, min_rows: 1}
  cart: {model: cart, ccp_alpha: 0}
  svm_linear: {model: svm, kernel: linear, C: 0.8, scale: false}
  svm_rbf: {model: svm, kernel: rbf, C: 0.85, gamma: scale, scale: false}
  backprop: {model: mlp, units: 37, activation: sigmoid, optimizer: sgd, batch_size: 1, learning_rate: 0.1, epochs: 200}
  # The table of layers against learning rate is under Tuning in car/details.md.
  backprop_grid:
    model: mlp
    units: 37
    activation: sigmoid
    optimizer: sgd
    batch_size: 1
    epochs: 200
    layers: [1, 2, 3]
    learning_rate: [0.01, 0.1, 0.5]
