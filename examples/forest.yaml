# How far ahead are ensembles? Any scikit-learn classifier joins by its import path.
results: results-forest
cv: {repeats: 2}
datasets:
  car:
    path: ../data/car.data
    columns: [buying, maint, doors, persons, lug_boot, safety, class]
algorithms:
  cart:
  svm_rbf:
  forest: {model: sklearn.ensemble.RandomForestClassifier, max_features: [sqrt, 0.5]}
  boosting: {model: sklearn.ensemble.HistGradientBoostingClassifier}
