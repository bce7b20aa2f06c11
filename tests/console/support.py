"""Using the console without a browser."""

import re

W = "/console/default"


def sign_in(client, token):
    """Gives the value that the session's forms carry."""
    page = client.post("/", data={"token": f" {token}\n"})
    return re.search(r'name="csrf" value="(\w+)"', page.text)[1]
