def test_a_page_is_found_by_its_dotted_name_and_lists_no_private_name(api, store, repo):
    files = {
        "src/web/__init__.py": "",
        "src/web/app.py": "from web.json.codec import _quote, dumps\ndef run(): dumps(_quote())",
        "src/web/json/__init__.py": "",
        "src/web/json/codec.py": "def _quote(): ...\n\ndef dumps(value): ...\n",
    }
    store.index(repo.write(files).commit("Start"))

    [page] = api.get("/repositories/shop/map/docs", node="web.json")["pages"]["items"]

    [public] = [text for title, text in page["sections"].items() if "Public" in title]
    assert ("dumps" in public, "_quote" in public) == (True, False)
