"""What a marker does in the browser."""


def settled(page):
    page.wait_for_selector("body:not([aria-busy=true])")


def press(page, *keys):
    """As fast as they can be sent, with no wait between them."""
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    settled(page)


def submit(page, form, button="Save", **fields):
    for name, value in fields.items():
        field = page.locator(f"{form} [name='{name}']")
        field.set_checked(value) if isinstance(value, bool) else field.fill(str(value))
    page.locator(form).get_by_role("button", name=button).click()
    settled(page)
