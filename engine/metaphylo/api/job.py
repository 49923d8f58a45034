"""The decorator that makes a function a job."""

import inspect
import textwrap
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from metaphylo.api.options import Options, options_of
from metaphylo.api.reporting import Report, listener, listening
from metaphylo.api.writing import TABLE, Writer

P = ParamSpec("P")
T = TypeVar("T")


def job(*passed_on: Options, writer: Writer = TABLE) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Checks the options, and hands the job's report to its caller.

    ``passed_on`` are the options that it takes as ``**keywords`` for other functions. The
    ``writer`` turns its value into a file.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        signature, options = inspect.signature(function), options_of(function)
        for others in passed_on:
            options |= {name: each for name, each in others.items() if name not in options}

        def checked(name: str, value: Any) -> Any:
            return options[name].checked(value) if name in options else value

        @wraps(function)
        def called(*arguments: P.args, **keywords: P.kwargs) -> T:
            names = [*signature.parameters, *[""] * len(arguments)]
            given: Any = (
                map(checked, names, arguments),
                {n: checked(n, keywords[n]) for n in keywords},
            )
            with listening() as report:
                value = function(*given[0], **given[1])
            if (caller := listener.get(None)) is not None:
                caller.add(report)
            else:
                for sentence in report.warnings:
                    warnings.warn(sentence, stacklevel=2)
            return _marked(value, report)

        called.__doc__ = _documented(function.__doc__ or "", options)
        vars(called).update(
            options=options, writer=writer, __signature__=_whole(signature, options)
        )
        return called

    return decorate


def writer_of(function: Callable[..., Any]) -> Writer:
    return vars(function)["writer"]


def _marked(value: Any, report: Report) -> Any:
    if hasattr(value, "attrs"):  # pandas, which not every job has to import
        value = value.copy()  # the engine remembers the original
        value.attrs |= report.facts
    elif hasattr(value, "root") or hasattr(value, "_repr_svg_"):  # a tree or a figure
        value.provenance = report.facts
    return value


def _whole(signature: inspect.Signature, options: Options) -> inspect.Signature:
    """For `help`: with plain types, and with the options that are passed on."""
    own = signature.parameters
    listed = [options[name].declared if name in options else own[name] for name in own]
    listed += [
        each.declared.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, each in options.items()
        if name not in own
    ]
    return signature.replace(parameters=sorted(listed, key=lambda each: each.kind))


def _documented(docstring: str, options: Options) -> str:
    """In NumPy's layout, with the parameters between the text and its examples."""
    text, prompt, examples = inspect.cleandoc(docstring).partition(">>>")
    indented = textwrap.TextWrapper(92, initial_indent="    ", subsequent_indent="    ").fill
    listed = "".join(f"{name}\n{indented(each.help)}\n" for name, each in options.items())
    parameters = f"Parameters\n----------\n{listed}\n" * bool(listed)
    return f"{text.rstrip()}\n\n{parameters}Examples\n--------\n{prompt}{examples}"
