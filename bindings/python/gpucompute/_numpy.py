"""NumPy, imported when one of its names is first used, since much of the package needs none."""

from typing import TYPE_CHECKING, Any


class _Deferred:
    def __getattr__(self, name: str) -> Any:
        try:
            import numpy
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError("this needs NumPy: pip install numpy") from error
        self.__dict__[name] = value = getattr(numpy, name)
        return value


if TYPE_CHECKING:
    import numpy as np
else:
    np = _Deferred()

__all__ = ["np"]
