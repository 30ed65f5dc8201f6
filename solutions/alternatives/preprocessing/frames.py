"""A model-written further solution, with pandas."""

import numpy as np
import pandas as pd


def clean_records(table, today):
    occupation = table["occupation"].fillna("")
    # Dates written as YYYYMMDD differ by 10,000 for each completed year.
    born = table["birthday"].str.replace("-", "").astype(int)
    return table.assign(
        occupation=occupation.mask(occupation.str.strip() == "", "unknown"),
        salary=table["salary"].where(table["salary"] >= 0),
        age=(int(today.replace("-", "")) - born) // 10_000,
    ).drop_duplicates()


def iqr_outliers(values, k):
    series = pd.Series(values)
    first, third = series.quantile([0.25, 0.75])
    return ~series.between(first - k * (third - first), third + k * (third - first))


def moving_average(values, window):
    return pd.Series(values).rolling(window, center=True, min_periods=1).mean()


def integrate_sources(clinic, lab):
    converted = lab.assign(weight_kg=lab["weight_lb"] * 0.45359237).set_index("id")
    both = clinic.set_index("patient_id").combine_first(converted).sort_index()
    return both[["age", "weight_kg", "glucose"]].reset_index(names="patient_id")


def min_max_scale(X):
    table = pd.DataFrame(X)
    return ((table - table.min()) / (table.max() - table.min())).fillna(0)


def standardize(train, test):
    table = pd.DataFrame(train)
    return (pd.DataFrame(test) - table.mean()) / table.std(ddof=0).where(table.nunique() > 1, 1)


def one_hot(values, categories):
    return pd.get_dummies(values).reindex(columns=categories, fill_value=False)


def pca(X, k):
    left, singular, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return [pd.DataFrame(-left * singular).iloc[:, :k], pd.Series(singular**2 / sum(singular**2)).head(k)]


def sample_rows(X, n, replace, seed):
    return pd.DataFrame(X).sample(n, replace=replace, random_state=seed).sort_index()


def plot_pca_scores(X, labels):
    from sklearn.decomposition import PCA

    table = pd.DataFrame(X)
    scores = pd.DataFrame(PCA(2).fit_transform((table - table.mean()) / table.std()), columns=["PC1", "PC2"])
    return scores.assign(kind=labels).plot.scatter("PC1", "PC2", c="kind", cmap="viridis")


why_one_component = "B"
what_scores_show = "D"
outlying_tumours = "A"
