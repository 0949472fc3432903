"""The benchmarks' baseline: efsm_tuned as a competent user would write it, from stock parts."""

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier


class FiveSelectors(TransformerMixin, BaseEstimator):
    def __init__(self, params):
        self.params = params

    def fit(self, X, y):
        p, votes = self.params, np.zeros(X.shape[1], dtype=int)
        pca = PCA(min(p["pca_components"], *X.shape), random_state=0).fit(X)
        votes[np.abs(pca.components_).argmax(axis=1)] += 1
        rfe = RFE(SVC(kernel="linear"), n_features_to_select=p["rfe_genes"], step=0.1)
        votes += rfe.fit(X, y).support_
        r = np.corrcoef(X, rowvar=False)
        votes += ~np.triu(np.abs(r, out=r) > p["redundancy_threshold"], 1).any(axis=0)
        ridge = np.abs(np.atleast_2d(RidgeClassifier(p["ridge_alpha"]).fit(X, y).coef_)).max(axis=0)
        votes[np.argsort(-ridge)[: p["ridge_genes"]]] += 1
        votes[np.argsort(-X.var(axis=0))[: p["variance_genes"]]] += 1
        self.kept_ = votes >= min(p["min_votes"], votes.max())
        return self

    def transform(self, X):
        return X[:, self.kept_]


def pipeline(p):
    """A hard vote throughout: a soft one would also have to calibrate its SVM, which is slower."""
    weight = p["class_weight"]
    tree = DecisionTreeClassifier(max_depth=p["max_depth"], class_weight=weight)
    members = [
        ("svm", SVC(C=p["svm_c"], class_weight=weight)),
        ("knn", KNeighborsClassifier(p["n_neighbors"])),
        ("tree", make_pipeline(SelectKBest(k=p["tree_genes"]), tree)),
    ]
    vote = VotingClassifier(members, weights=[p[f"weight_{name}"] for name, _ in members])
    return make_pipeline(MinMaxScaler(), FiveSelectors(p), vote)
