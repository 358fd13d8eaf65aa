"""The strong learners that bakeoff's winner is measured against, each with its own defaults."""

from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def catboost(X, y, new):
    from catboost import CatBoostClassifier

    text = list(X.select_dtypes("category").columns)

    def with_words(frame):
        return frame.assign(**{name: frame[name].astype(object).fillna("?") for name in text})

    model = CatBoostClassifier(thread_count=1, verbose=False, allow_writing_files=False)
    model.fit(with_words(X), y, cat_features=text)
    return model.predict_proba(with_words(new), thread_count=1)


def lightgbm(X, y, new):
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_jobs=1, verbose=-1).fit(X, y).predict_proba(new)


def forest(X, y, new):
    return _encoded(RandomForestClassifier(300, random_state=0)).fit(X, y).predict_proba(new)


def logistic(X, y, new):
    return _encoded(LogisticRegression(max_iter=1000)).fit(X, y).predict_proba(new)


def _encoded(model):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_exclude="category")),
        (one_hot, make_column_selector(dtype_include="category")),
    )
    return make_pipeline(columns, model)


RIVALS = {"CatBoost": catboost, "LightGBM": lightgbm, "forest": forest, "logistic": logistic}
