"""The errors that Surehand raises. Each message names the cause and, where there is one, the cure."""


class SurehandError(Exception):
    """Something failed, and the message is fit to show to a person."""


class UsageError(SurehandError):
    """Bad input or set-up. Nothing was done."""


class NotInstalled(UsageError):
    """The words after Open name nothing that can be opened."""


class Halt(SurehandError):
    """The run ends here, and no planner is asked for a way round."""


class CutShort(SurehandError):
    """Some of the keys were sent, and the rest were not."""


class NotReady(SurehandError):
    """The window or control cannot take input or be read just now. No input was sent, so trying again is safe."""


class Cancelled(SurehandError):
    def __init__(self, by: str = "") -> None:
        super().__init__(f"The run was interrupted by {by}." if by else "The run was interrupted.")
