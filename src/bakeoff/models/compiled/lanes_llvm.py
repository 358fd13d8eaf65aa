"""The functions of `lanes` as LLVM's portable vector instructions, through `numba.extending`.

Each intrinsic takes the types of its arguments, and gives a signature and what writes its code.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, LANES))


FLOATS, CONDITION = Vector(types.float32), Vector(types.boolean)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    picks = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, picks)


def _broadcast(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, LANES), None)
    return _shuffle(builder, builder.insert_element(empty, scalar, ir.IntType(32)(0)), [0] * LANES)


def _as_vector(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    return _broadcast(builder, context.cast(builder, value, given, vector.dtype))


def _operands(context: Any, builder: Any, given: Any, values: Any) -> list[Any]:
    vector = next(kind for kind in given if isinstance(kind, Vector))
    return [_as_vector(context, builder, *pair, vector) for pair in zip(values, given, strict=True)]


def _cell(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The address of array[index], which are the first two arguments."""
    array_type, index_type = signature.args[:2]
    parts = [(values[1], index_type)]
    if isinstance(index_type, types.BaseTuple):
        parts = list(zip(cgutils.unpack_tuple(builder, values[1]), signature.args[1], strict=True))
    index = [context.cast(builder, *part, types.intp) for part in parts]
    array = context.make_array(array_type)(context, builder, values[0])
    return cgutils.get_item_pointer(context, builder, array_type, array, index)


def _call(builder: Any, name: str, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, [vector])


def _compare(builder: Any, symbol: str, a: Any, b: Any) -> Any:
    is_float = isinstance(a.type.element, ir.FloatType)
    return (builder.fcmp_ordered if is_float else builder.icmp_signed)(symbol, a, b)


def _choose(builder: Any, symbol: str, a: Any, b: Any) -> Any:
    return builder.select(_compare(builder, symbol, a, b), a, b)


def _fold(builder: Any, combine: Callable[[Any, Any], Any], vector: Any) -> Any:
    for distance in (4, 2, 1):
        vector = combine(vector, _shuffle(builder, vector, [i ^ distance for i in range(LANES)]))
    return builder.extract_element(vector, ir.IntType(32)(0))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        address = builder.bitcast(_cell(context, builder, signature, values), kind.as_pointer())
        return builder.load(address, align=4)

    return (Vector(array.dtype)(array, index), write) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cell = _cell(context, builder, signature, values)
        builder.store(values[2], builder.bitcast(cell, values[2].type.as_pointer()), align=4)

    fits = array.layout == "C" and array.dtype == vector.dtype
    return (types.void(array, index, vector), write) if fits else None


@intrinsic
def repeat(_: Any, array: Any, index: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _broadcast(builder, builder.load(_cell(context, builder, signature, values)))

    return Vector(array.dtype)(array, index), write


@intrinsic
def constant(_: Any, value: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_vector(context, builder, values[0], value, FLOATS)

    return FLOATS(value), write


@intrinsic
def where(_: Any, condition: Any, a: Any, b: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_operands(context, builder, (a, b), values[1:]))

    return a(condition, a, b), write


def _extreme(symbol: str, a: Any, b: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _choose(builder, symbol, *_operands(context, builder, (a, b), values))

    return a(a, b), write


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _extreme(">", a, b)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _extreme("<", a, b)


def _simply(write: Callable[..., Any]) -> Callable[..., Any]:
    """For code that needs only the builder and the values."""
    return lambda context, builder, signature, values: write(builder, *values)


@intrinsic
def pair_products(_: Any, a: Any, b: Any) -> Any:
    def write(builder: Any, *vectors: Any) -> Any:  # LLVM knows this pattern as one instruction
        short, long = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(v, short), long) for v in vectors))
        halves = (_shuffle(builder, products, [*range(k, 2 * LANES, 2)]) for k in (0, 1))
        return builder.add(*halves)

    return a(a, b), _simply(write)


@intrinsic
def sum_of(_: Any, a: Any) -> Any:
    return types.float32(FLOATS), _simply(lambda builder, a: _fold(builder, builder.fadd, a))


@intrinsic
def largest_of(_: Any, a: Any) -> Any:
    def write(builder: Any, vector: Any) -> Any:
        return _fold(builder, lambda a, b: _choose(builder, ">", a, b), vector)

    return a.dtype(a), _simply(write)


@intrinsic
def true_lanes(_: Any, condition: Any) -> Any:
    def write(builder: Any, condition: Any) -> Any:
        return builder.zext(builder.bitcast(condition, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(CONDITION), _simply(write)


@intrinsic
def first_lane(_: Any, lanes: Any) -> Any:
    return types.int64(types.int64), _simply(lambda b, lanes: b.cttz(lanes, ir.IntType(1)(0)))


def _define(operation: Any, write: Callable[..., Any], result: Vector | None = None) -> None:
    """A binary operator, between lanes and either lanes or a scalar."""

    def result_type(a: Any, b: Any) -> Any:
        vectors = {kind for kind in (a, b) if isinstance(kind, Vector)}
        return (result or vectors.pop()) if len(vectors) == 1 else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return write(builder, *_operands(context, builder, signature.args, values))

    type_callable(operation)(lambda _: result_type)
    for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(operation, *operands)(lower)


def _arithmetic(on_floats: str, on_integers: str) -> Callable[..., Any]:
    def write(builder: Any, a: Any, b: Any) -> Any:
        is_float = isinstance(a.type.element, ir.FloatType)
        return getattr(builder, on_floats if is_float else on_integers)(a, b)

    return write


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: _compare(builder, symbol, a, b)


for _name, _instructions in {
    "add": ("fadd", "add"),
    "sub": ("fsub", "sub"),
    "mul": ("fmul", "mul"),
}.items():
    _define(getattr(operator, _name), _arithmetic(*_instructions))
    _define(getattr(operator, "i" + _name), _arithmetic(*_instructions))
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _define(getattr(operator, _name), _comparison(_symbol), CONDITION)
# With a flag of its own, division is not turned into a slower reciprocal and refinement.
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b, flags=["nnan"]))
type_callable(abs)(lambda _: lambda a: a if a == FLOATS else None)
lower_builtin(abs, Vector)(_simply(lambda builder, a: _call(builder, "fabs", a)))
