"""The functions of `Model` that are formulas in its other functions."""

from typing import Any, NoReturn


class NoExpansion(ValueError):
    """The claim uses something that this back end does not have."""


def missing(name: str) -> Any:
    def refuse(*_: Any) -> NoReturn:
        raise NoExpansion(f"{name} has no expansion")

    return refuse


class Formulas:
    """For a model with `share(w)`, which returns w if it lies in [0, 1], and the densities."""

    def expm1(self: Any, x: Any) -> Any:
        return self.exp(x) - 1

    def log1p(self: Any, x: Any) -> Any:
        return self.log(1 + self.num(x))

    def minimum(self: Any, x: Any, y: Any) -> Any:
        x, y = self.num(x), self.num(y)
        larger = self.maximum(x, y)
        return y if larger is x else x if larger is y else x + y - larger

    def beta_w(self: Any, x: Any, w: Any) -> Any:
        return self.beta(x) / (1 + self.share(w) * self.beta(x))

    def _marginal(self: Any, x: Any, w: Any) -> Any:
        return (1 - self.share(w)) * self.phi(x) + w * self.g(x)

    def l_value(self: Any, x: Any, w: Any) -> Any:
        return (1 - w) * self.phi(x) / self._marginal(x, w)

    def q_value(self: Any, x: Any, w: Any) -> Any:
        null = (1 - self.share(w)) * self.Phi_bar(size := abs(x))
        return null / (null + w * self.G_bar(size))

    def m_value(self: Any, x: Any, w: Any) -> Any:
        return ((1 - w) * self.phi(x) + w * self.g_minus(abs(x))) / self._marginal(x, w)

    def r(self: Any, w: Any, t: Any) -> Any:
        w, t = self.share(w), self.share(t)
        return w / (1 - w) * (t / (1 - t))

    integral, f_n, u_star = missing("an integral"), missing("f_n"), missing("u*")
    w0, w1, w2, w_star = missing("w₀"), missing("w₁"), missing("w₂"), missing("w*")
