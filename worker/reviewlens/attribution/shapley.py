"""Shapley values from few coalitions."""

from functools import cache
import numpy as np

T, W = np.polynomial.legendre.leggauss(12)
T, W = (T + 1) / 2, W / 2


@cache
def plan(n, m):
    r = np.random.default_rng(n)
    if m >= 2**n:
        Z = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)
        Z[[1, -1]] = Z[[-1, 1]]
    else:
        Z = r.random((1000, n)).argsort(1) < r.integers(1, n, 1000)[:, None]
        Z = np.unique(np.vstack([Z, ~Z, np.eye(n, dtype=bool), ~np.eye(n, dtype=bool)]), axis=0)
        Z = np.vstack([np.zeros(n, bool), np.ones(n, bool), Z])
    rho, a = np.exp(-3 / n), np.exp(1.5 / n)
    c = rho * a**0.5
    X = Z.astype(float)

    def K(A, B):
        return np.exp(np.log(a) * (1 - A) @ (1 - B).T + np.log(c) * (A @ (1 - B).T + (1 - A) @ B.T))

    k1, k0 = np.where(Z, 1, c), np.where(Z, c, a)
    P = 0
    for t, w in zip(T, W):
        e = k0 + t * (k1 - k0)
        P = P + w * (k1 - k0) * e.prod(1, keepdims=True) / e
    pick = list(range(len(Z)))
    if m < len(Z):
        R, v, L, pick = P.copy(), a ** (n - X.sum(1)) + 1e-3, np.zeros((m, len(Z))), []
        for i in range(m):
            g = (R**2).sum(1) / v
            g[pick] = -1
            j = i if i < 2 else g.argmax()
            pick.append(j)
            L[i] = (K(X[j : j + 1], X)[0] - L[:i, j] @ L[:i]) / v[j] ** 0.5
            R -= np.outer(L[i], R[j] / v[j] ** 0.5)
            v = np.maximum(v - L[i] ** 2, 1e-6)
    return Z[pick], np.linalg.solve(K(X[pick], X[pick]) + 1e-3 * np.eye(len(pick)), P[pick]).T


class Estimator:
    def __init__(self, budget):
        self.budget = budget

    def coalitions(self, words):
        return np.minimum(2 ** np.minimum(words, 30), np.maximum(2, self.budget * words))

    def solve(self, play, sizes):
        plans = [plan(n, int(self.coalitions(n))) for n in sizes]
        out = []
        for (Z, M), y in zip(plans, play([p[0] for p in plans])):
            v = M @ (y - y.mean(0))
            out.append((v + (y[1] - y[0] - v.sum(0)) / len(v), y[0], y[1]))
        return out
