"""The one exception that users are meant to see."""


class UserError(Exception):
    """A mistake in a file, a setting or a command. The message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [f"Error: {self}"]
