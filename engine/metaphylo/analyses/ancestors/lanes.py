"""For kernels: `LANES` numbers in single precision as one value, which lives in vector registers.

Such values add, subtract, multiply and divide with each other and with plain numbers. LLVM fits
them to any processor. Loops over arrays take twice as long, since each step goes to memory.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic, models, overload, register_model

LANES = 64
_BIAS, _MANTISSA_BITS = 127, 23
_SINGLES, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


class _Lanes(numba.types.Type):  # type: ignore[misc]
    pass


_TYPE = _Lanes("lanes")
register_model(_Lanes)(lambda manager, type_: models.PrimitiveModel(manager, type_, _SINGLES))
Lanes = Any


def _operation(result: Any, emit: Callable[..., Any], *types: Any) -> Any:
    """For an intrinsic that spreads any plain number among its arguments over all lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        spread = (
            value if type_ == _TYPE else _all(builder, context.cast(builder, value, type_, single))
            for value, type_ in zip(values, types, strict=True)
        )
        return emit(builder, *spread)

    single = numba.float32
    return result(*types), generate


def _all(builder: Any, number: Any) -> Any:
    empty = ir.VectorType(number.type, LANES)(ir.Undefined)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, _WORDS(None))


def _overload_arithmetic(symbol: Any, instruction: str) -> None:
    @intrinsic
    def applied(typing_context: Any, a: Any, b: Any) -> Any:
        def emit(builder: Any, a: Any, b: Any) -> Any:
            return getattr(builder, instruction)(a, b, flags=("contract",))

        return _operation(_TYPE, emit, a, b)

    @overload(symbol, jit_options={"forceinline": True})
    def on_lanes(a: Any, b: Any) -> Any:
        def implementation(a: Any, b: Any) -> Any:
            return applied(a, b)

        return implementation if _TYPE in (a, b) else None


_overload_arithmetic(operator.add, "fadd")
_overload_arithmetic(operator.sub, "fsub")
_overload_arithmetic(operator.mul, "fmul")
_overload_arithmetic(operator.truediv, "fdiv")


@intrinsic
def filled(typing_context: Any, number: Any) -> Any:
    return _operation(_TYPE, lambda builder, lanes: lanes, number)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of a contiguous array of rows × `LANES`, with four bytes in each cell."""
    start = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(start, _SINGLES.as_pointer()), [values[1]])


@intrinsic
def load(typing_context: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=4)

    return (_TYPE(array, numba.intp), generate) if array.layout == "C" else None


@intrinsic
def store(typing_context: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _row(context, builder, signature, values), align=4)

    return (numba.void(array, numba.intp, _TYPE), generate) if array.layout == "C" else None


@intrinsic
def total(typing_context: Any, lanes: Any) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        while (half := lanes.type.count // 2) >= 1:
            places = ir.VectorType(ir.IntType(32), half)
            low, high = (places(list(range(start, start + half))) for start in (0, half))
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, at) for at in (low, high)))
        return builder.extract_element(lanes, ir.IntType(32)(0))

    return _operation(numba.float32, emit, lanes)


@intrinsic
def larger(typing_context: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), a, b)

    return _operation(_TYPE, emit, a, b)


@intrinsic
def by_bit(typing_context: Any, words: Any, bit: Any, if_set: Any, if_clear: Any) -> Any:
    """A choice in each lane. ``words`` were loaded from an array of 32-bit integers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = _all(builder, builder.shl(ir.IntType(32)(1), values[1]))
        own = builder.and_(builder.bitcast(values[0], _WORDS), mask)
        return builder.select(builder.icmp_unsigned("!=", own, _WORDS(None)), *values[2:])

    return _TYPE(_TYPE, numba.int32, _TYPE, _TYPE), generate


@intrinsic
def power(typing_context: Any, lanes: Any) -> Any:
    """The power of two in positive numbers."""

    def emit(builder: Any, lanes: Any) -> Any:
        biased = builder.lshr(builder.bitcast(lanes, _WORDS), _WORDS(_MANTISSA_BITS))
        return builder.sitofp(builder.sub(biased, _WORDS(_BIAS)), _SINGLES)

    return _operation(_TYPE, emit, lanes)


@intrinsic
def with_power(typing_context: Any, lanes: Any, power: Any) -> Any:
    """Positive numbers, with this power of two in place of their own."""

    def emit(builder: Any, lanes: Any, power: Any) -> Any:
        mantissa = builder.and_(builder.bitcast(lanes, _WORDS), _WORDS((1 << _MANTISSA_BITS) - 1))
        biased = builder.add(builder.fptosi(power, _WORDS), _WORDS(_BIAS))
        bits = builder.or_(mantissa, builder.shl(biased, _WORDS(_MANTISSA_BITS)))
        return builder.bitcast(bits, _SINGLES)

    return _operation(_TYPE, emit, lanes, power)
