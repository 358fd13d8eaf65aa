# bakeoff's ensembles beside scikit-learn's. Any scikit-learn classifier joins by its import path.
results: results-forest
cv: {repeats: 2}
datasets:
  car:
    path: ../data/car.data
    columns: [buying, maint, doors, persons, lug_boot, safety, class]
algorithms:
  forest:
  boosting:
  their_forest: {model: sklearn.ensemble.RandomForestClassifier, max_features: [sqrt, 0.5]}
  their_boosting: {model: sklearn.ensemble.HistGradientBoostingClassifier}
