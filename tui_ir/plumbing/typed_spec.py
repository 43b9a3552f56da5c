"""The mark that lets a SPEC run code."""


class TypedSpec(str):
    """A SPEC that the user has just typed, on the command line or at a prompt.

    Only such a one may be `python:FILE.py:NAME`. Text that is stored, or built from this, is a
    plain string again, so nothing that is read from a file can run code.
    """

    __slots__ = ()
