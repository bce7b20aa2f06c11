"""A map's endpoints in a form that tests can compare."""


def handlers(mapped):
    """Each method and path, with the name of its handler or else its file."""
    return {
        route.rpartition(":")[2]: " ".join([*doubt, handler.rpartition("::")[2]])
        for handler, doubt, route in mapped.ends("handles")
    }
