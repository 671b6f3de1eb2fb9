"""How a text that is too long for the encoder is read whole."""

# Much shorter than the encoder's limit: in a long window, one insult is drowned by the calm words around it.
WINDOW = 64
OVERLAP = 8  # keeps a short phrase whole. More ranked held-out comments no better, and takes longer.


def windows(length: int, room: int) -> list[slice]:
    """The stretches in which to read `length` tokens, given that the encoder has `room` for so many at once."""
    if length <= room:
        return [slice(0, length)]
    size = min(WINDOW, room)
    stride = size - min(OVERLAP, size // 2)
    return [slice(start, start + size) for start in range(0, length - size + stride, stride)]
