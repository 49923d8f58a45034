"""A control for one of a job's options. Its default, help and range are those of the job."""

from collections.abc import Callable, Mapping
from typing import Any

from metaphylo.api.options import options_of
from pages.parts.frame import widgets

MOST_BUTTONS = 5


def control(
    job: Callable[..., Any],
    name: str,
    label: str,
    setting: str = "",
    titles: Mapping[str, str] | None = None,
    most: float | None = None,
    **more: Any,
) -> dict[str, Any]:
    """Gives it as a keyword argument. The link calls it ``setting``, or else by its name.

    ``titles`` are the choices to offer, and ``most`` is a bound for a page.
    """
    declared, setting = options_of(job)[name], setting or name
    option, default = declared.option, more.pop("default", declared.default)
    about = option.help.removeprefix("Figures: ")
    more.setdefault("help", about[:1].upper() + about[1:])
    if isinstance(default, bool):
        return {name: widgets.switch(setting, label, default, **more)}
    if titles := titles or {choice: choice.capitalize() for choice in option.choices}:
        menu = widgets.segments if len(titles) <= MOST_BUTTONS else widgets.choice
        return {name: menu(setting, label, titles, default, **more | {"help": None})}
    if isinstance(default, int | float):
        bounds = (type(default)(bound or 0) for bound in (option.least, most or option.most))
        return {name: widgets.number(setting, label, next(bounds), next(bounds), default, **more)}
    return {name: widgets.text(setting, label, **more)}
