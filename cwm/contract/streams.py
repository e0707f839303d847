"""Random streams named by hashing, so that no result depends on the order of the work."""

from hashlib import blake2b


def stream(*name: int | str) -> int:
    """The signed 64-bit seed of the stream with this name."""
    spelled = "\0".join(map(str, name)).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(spelled, digest_size=8).digest(), "little", signed=True)
