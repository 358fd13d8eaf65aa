# Eight classic tables from the UCI Machine Learning Repository. Needs the network.
results: results-uci
cv: {repeats: 3}
datasets:
  car: {path: ../data/car.data}
  iris:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/iris/iris.data
    sha256: 6f608b71a7317216319b4d27b4d9bc84e6abd734eda7872b71a458569e2656c0
  wine:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/wine/wine.data
    sha256: 6be6b1203f3d51df0b553a70e57b8a723cd405683958204f96d23d7cd6aea659
    target: 1
  credit:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/credit-screening/crx.data
    sha256: fff49bc186cbddb3ace7371d40d9fbbb3af4f126019c13ff3f562249b1454f4d
  tic-tac-toe:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/tic-tac-toe/tic-tac-toe.data
    sha256: a996a756484d0cf8cbad1680d823aadbfcff8ae2d78c450e6999362d580301c5
  mushroom:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/mushroom/agaricus-lepiota.data
    sha256: e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e
    target: 1
  nursery:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/nursery/nursery.data
    sha256: 8e0389c3dd37590248a921c2726d869ee96b817761a35eb8416afa24f31f931d
  spambase:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/spambase/spambase.data
    sha256: b1ef93de71f97714d3d7d4f58fc9f718da7bbc8ac8a150eff2778616a8097b12
