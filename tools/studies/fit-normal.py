"""Prints the coefficients of the approximations in inst/kernels/normal.h.

Each is a rational function fitted for relative error by iteratively
reweighted least squares in 60-digit arithmetic. Needs mpmath.
"""

import mpmath as mp

mp.mp.dps = 60


def fit(name, function, points, top, bottom):
    """Prints the best ratio of polynomials of degrees top and bottom."""
    values = [function(x) for x in points]
    weights = [mp.mpf(1)] * len(points)
    below = [(1 + abs(x)) ** bottom for x in points]
    best = None
    for sweep in range(25):
        rows = mp.matrix(len(points), top + bottom + 1)
        for i, (x, y) in enumerate(zip(points, values)):
            terms = [x**k / y for k in range(top + 1)]
            terms += [-(x**k) for k in range(1, bottom + 1)]
            for k, term in enumerate(terms):
                rows[i, k] = term * weights[i] / below[i]
        target = mp.matrix([w / b for w, b in zip(weights, below)])
        solution = list(mp.lu_solve(rows.T * rows, rows.T * target))
        p, q = solution[: top + 1], [mp.mpf(1)] + solution[top + 1 :]
        below = [mp.polyval(q[::-1], x) for x in points]
        errors = [
            abs(mp.polyval(p[::-1], x) / b / y - 1)
            for x, y, b in zip(points, values, below)
        ]
        if best is None or max(errors) < best[0]:
            best = (max(errors), p, q)
        if sweep > 2:
            weights = [w * mp.sqrt(e / max(errors)) for w, e in zip(weights, errors)]
    print(name, "relative error", mp.nstr(best[0], 3))
    for coefficients in best[1:]:
        print("  ", ", ".join(repr(float(c)) for c in coefficients))


def nodes(low, high, count=90):
    """Chebyshev nodes of an interval."""
    angles = [mp.pi * (i + 0.5) / count for i in range(count)]
    return [low + (high - low) * (1 - mp.cos(a)) / 2 for a in angles]


def scaled_tail(x):
    return mp.ncdf(-x) * mp.exp(x * x / 2)


def quantile_ratio(t):
    """|x| / s, where Phi(-|x|) = exp(-s) / 2 and t = sqrt(s + 1) - 1."""
    s = t * (t + 2)
    return mp.findroot(lambda x: mp.log(2 * mp.ncdf(-x)) + s, mp.sqrt(2) * t) / s


def log_remainder(y):
    return (2 * mp.atanh(mp.sqrt(y)) / mp.sqrt(y) - 2) / y


fit("tail", scaled_tail, [4 * u / (1 - u) for u in nodes(0, 1)], 8, 9)
fit("quantile", quantile_ratio, [mp.expm1(u) for u in nodes(0, mp.log(40))], 9, 10)
fit("exp", lambda r: mp.expm1(r) / r, nodes(-mp.log(2) / 2, mp.log(2) / 2), 9, 0)
fit("log", log_remainder, nodes(0, (3 - 2 * mp.sqrt(2)) ** 2), 5, 0)
