"""The `gpucompute` command, which the wheel has beside the library and the OpenCL driver."""

import importlib.resources
import os
import signal
import sys


def main() -> None:
    tool = str(importlib.resources.files("gpucompute") / "_bin" / "gpucompute")
    if not os.access(tool, os.X_OK):
        sys.exit("gpucompute: this package was built without jansson, which the command needs")
    # Python ignores these, and the programs that the command starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(tool, ["gpucompute", *sys.argv[1:]])


if __name__ == "__main__":
    main()
