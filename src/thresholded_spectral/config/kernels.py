"""The real kernels that a regime may name: each class has a kernel's keys and its Gram matrix."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args

import numpy as np
from pydantic import BeforeValidator, Field

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.fields import NUMBER, WHOLE, Section, as_word, suggest

LengthScale = Annotated[float, Field(ge=1e-6, le=1e6), NUMBER]


class KernelSettings(Section):
    def gram(self, x: Floats) -> Floats:
        """K on equispaced points of [0, 1]."""
        raise NotImplementedError

    @property
    def alpha(self) -> float | None:
        """The exponent of its eigenvalues' decay, where theory gives one."""
        return None


def _stationary(at_distances: Floats) -> Floats:
    from scipy.linalg import toeplitz

    return toeplitz(at_distances)


class Matern(KernelSettings):
    name: Literal["matern"]
    nu: Annotated[float, Field(gt=0, le=20), NUMBER] = 1.5
    length_scale: LengthScale = 0.2

    def gram(self, x: Floats) -> Floats:
        from sklearn.gaussian_process import kernels

        # Distance 0 is set apart: scikit-learn moves it to 1e-16, where the Bessel function can overflow.
        apart = kernels.Matern(self.length_scale, nu=self.nu)(x[1:, None], x[:1, None])
        return _stationary(np.append(1, apart))

    @property
    def alpha(self) -> float:
        return 2 * self.nu + 1


class Gaussian(KernelSettings):
    """Its eigenvalues decay faster than any exponential."""

    name: Literal["gaussian"]
    length_scale: LengthScale = 0.2

    def gram(self, x: Floats) -> Floats:
        return _stationary(np.exp(-(((x - x[0]) / self.length_scale) ** 2) / 2))


class Brownian(KernelSettings):
    name: Literal["brownian"]

    def gram(self, x: Floats) -> Floats:
        return np.minimum.outer(x, x)

    @property
    def alpha(self) -> float:
        return 2


class Sobolev(KernelSettings):
    """The kernel of the norm Σ_(k<order) (∫f^(k))² + ∫(f^(order))²."""

    name: Literal["sobolev"]
    order: Annotated[int, Field(ge=1, le=4), WHOLE] = 1

    def gram(self, x: Floats) -> Floats:
        polynomials = np.array([_scaled_bernoulli(degree, x) for degree in range(self.order + 1)])
        rough = _stationary(_scaled_bernoulli(2 * self.order, x - x[0]))
        return polynomials.T @ polynomials - (-1) ** self.order * rough

    @property
    def alpha(self) -> float:
        return 2 * self.order


def _scaled_bernoulli(degree: int, x: Floats) -> Floats:
    from scipy.special import bernoulli, comb

    return np.polyval(comb(degree, np.arange(degree + 1)) * bernoulli(degree), x) / math.factorial(degree)


# Every subclass above is a choice.
KERNELS = {get_args(kind.__annotations__["name"])[0]: kind for kind in KernelSettings.__subclasses__()}


def as_kernel(value: Any) -> KernelSettings:
    """From a name, or a mapping with one."""
    if isinstance(value, KernelSettings):
        return value
    keys = value if isinstance(value, dict) else {"name": value}
    name = as_word(keys.get("name", ""))
    if name not in KERNELS:
        raise ValueError(f"{name!r} is not the 'name' of a kernel. {suggest(name, KERNELS)}")
    return KERNELS[name].model_validate(keys | {"name": name})


if TYPE_CHECKING:
    AnyKernel = KernelSettings
else:
    _MAPPINGS = Union[*KERNELS.values()]
    AnyKernel = Annotated[
        _MAPPINGS, BeforeValidator(as_kernel, json_schema_input_type=_MAPPINGS | Literal[*KERNELS])
    ]
