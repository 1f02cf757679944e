"""Predicts how an MPI application behaves on another machine.

    >>> rehearse.replay("lammps-melt", platform="gigabit-ethernet").simulated_time
    >>> rehearse.sweep("lammps-melt", vary={"latency": [1e-6, 2e-6]}).to_pandas()

Each function is the command of that name, and its keywords are the command's options. docs/python.md is the manual.
"""
from ._builder import Ranks, TraceBuilder
from ._commands import Trace, compare, load, platform, replay, run, sweep, tolerance
from ._errors import Error, InputError, Note, ProgramError
from ._results import Comparison, PlatformDescription, Prediction, Record, Result, Rows, Sweep, Tolerances

__version__ = "0.2.0"
__all__ = [
    "Comparison",
    "Error",
    "InputError",
    "Note",
    "PlatformDescription",
    "Prediction",
    "ProgramError",
    "Ranks",
    "Record",
    "Result",
    "Rows",
    "Sweep",
    "Tolerances",
    "Trace",
    "TraceBuilder",
    "compare",
    "load",
    "platform",
    "replay",
    "run",
    "sweep",
    "tolerance",
]
