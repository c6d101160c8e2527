"""Users' formulas: in the index i for a spectrum or a target, and in the size m for a claim."""

import ast
import inspect
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.regimes import SYMBOLS, RegimeSettings

SYNTAX = "Use ** for powers, * for products, and functions such as exp, log, sqrt, sin and where."


class FormulaError(ValueError):
    """Says what is wrong with a formula. The caller knows where it stands."""


def regime_names(settings: RegimeSettings) -> dict[str, float]:
    """The regime's own numbers, so that a sweep reaches its formulas."""
    names = {"pi": np.pi, "e": np.e} | {name: getattr(settings, name) for name in SYMBOLS}
    return {name: value for name, value in names.items() if value is not None}


def over_indices(formula: str, count: int, settings: RegimeSettings, key: str) -> Floats:
    """The formula at i = 1, …, count."""
    try:
        values = evaluate(formula, {"i": np.arange(1.0, count + 1), **regime_names(settings)})
    except FormulaError as error:
        raise settings.error(key, str(error)) from None
    return np.broadcast_to(values, count).copy()


def evaluate(formula: str | Callable[..., float], names: Mapping[str, float | Floats]) -> Floats:
    """A function is called with those of `names` that it has as arguments."""
    import numexpr

    try:
        with np.errstate(all="ignore"):
            if callable(formula):
                values = formula(**{name: names[name] for name in _arguments(formula, names)})
            else:
                values = numexpr.evaluate(_in_floats(formula), dict(names), global_dict={}, sanitize=True)
        return np.asarray(values).astype(float, casting="same_kind")
    except KeyError as error:
        raise FormulaError(f"The name {error} is unknown here. Choose from {', '.join(names)}.") from None
    except ArithmeticError:
        raise FormulaError("It divides by zero, or passes the range of floating point. Mend it.") from None
    except Exception as error:  # numexpr raises nearly every built-in kind.
        problem = f"It failed: {error}." if callable(formula) else f"{formula!r} is not a formula. {SYNTAX}"
        raise FormulaError(problem) from None


def _arguments(function: Callable[..., float], names: Mapping[str, object]) -> list[str]:
    parameters = inspect.signature(function).parameters.items()
    return [name for name, each in parameters if name in names or each.default is each.empty]


@cache
def _in_floats(formula: str) -> str:
    """Whole numbers would wrap at 32 bits in NumExpr and grow without end in Python, and True + True is 1."""
    tree = ast.parse(formula.strip(), mode="eval")
    for node in list(ast.walk(tree)):
        match node:
            case ast.Constant(value=int(whole)):
                node.value = float(whole)
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()):
                node.left = ast.BinOp(ast.Constant(1.0), ast.Mult(), node.left)
            # Where such a sum or product stands for a condition, it is turned back into one.
            case ast.Call(func=ast.Name(id="where"), args=[condition, *_]):
                node.args[0] = _as_condition(condition)
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr() | ast.BitXor()):
                node.left, node.right = _as_condition(node.left), _as_condition(node.right)
            case ast.UnaryOp(op=ast.Invert()):
                node.operand = _as_condition(node.operand)
    return ast.unparse(tree)


def _as_condition(node: ast.expr) -> ast.expr:
    is_number = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.Mult)
    return ast.Compare(node, [ast.NotEq()], [ast.Constant(0.0)]) if is_number else node
