"""Using the console in a browser."""


def sign_in(page, token, path="/"):
    page.goto(path)
    page.get_by_label("Token").fill(token)
    press(page, "Sign in")


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def follow(page, name):
    press(page, name, "link")


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]
