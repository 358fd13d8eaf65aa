# Handwritten digits, 8 x 8 pixels from 0 to 16. First write the copy that scikit-learn ships:
#   ./run python -c "from sklearn.datasets import load_digits as d; d(as_frame=True).frame.to_csv('digits.csv', index=False)"
results: results-digits
datasets:
  digits:
    path: digits.csv
    credit: Optical Recognition of Handwritten Digits, UCI Machine Learning Repository
algorithms:
  naive_bayes: {model: naive_bayes, binarize: 7}
  knn: {model: knn, scale: false}  # pixels share one unit
  perceptron: {model: perceptron}
