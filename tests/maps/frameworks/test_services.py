import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

FILES = {
    "compose.yaml": """
        x-built: &built
          build: {context: ., dockerfile: web/Dockerfile}
        services:
          front:
            <<: *built
            depends_on:
              cache: {condition: service_started}
          cache:
            image: ${REGISTRY:-docker.io}/library/redis:7
    """,
    "compose.images.yml": "services:\n  front:\n    image: example/front-image\n",
    "broken/compose.yml": "services: [",
    "web/package.json": '{"name": "@shop/web", "dependencies": {"@shop/ui": "*", "ledger": "1"}}',
    "web/pay.tsx": """
        import Stripe from "stripe";

        export const pay = () => new Stripe().charges.create();
        export const rates = () => fetch("https://api.rates.io/v1");
        export const Footer = () => <a href="https://sponsor.io">Thanks</a>;
        // See "https://blog.rates.io/".
        export const local = () => fetch("http://localhost:3000/", "http://placeholder/");
    """,
    "ui/package.json": '{"name": "@shop/ui", "description": "Buttons."}',
    "ledger/pyproject.toml": '[project]\nname = "ledger"',
    "ledger/kafka.py": "def send(): ...",
    "ledger/post.py": "import kafka\nimport psycopg\n\ndef post():\n    kafka.send()",
    "ledger/tests/test_post.py": "import redis",
    "stock/go.mod": "module example.com/shop/stock/v2",
    "search/Cargo.toml": '[package]\nname = "search"',
    "billing/pom.xml": """
        <project>
          <parent><artifactId>starter</artifactId></parent>
          <artifactId>billing</artifactId>
        </project>
    """,
    "mail/setup.cfg": "[tool]\nname = other\n[metadata]\nName = mail  # as typed \n",
    "cart/src/Cart.csproj": "<Project/>",
    "broken/package.json": "{",
    "broken/tsconfig.json": "```json\n{}\n```",
    "broken/pyproject.toml": "[project",
    "broken/setup.cfg": "name = broken",
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("services")
    return Mapped(Store(folder / "home"), Repo(folder / "shop").write(FILES))


def test_services_come_from_manifests_and_compose_files(mapped):
    names = {"front", "@shop/ui", "ledger", "stock", "search", "billing", "mail", "Cart"}

    assert mapped.named("service") == names


def test_a_malformed_manifest_is_reported_and_still_searchable(mapped):
    broken = {path for path in FILES if path.startswith("broken/")}

    assert mapped.skipped == dict.fromkeys(broken, "parse failure")
    assert broken <= mapped.files


def test_a_service_depends_on_the_packages_of_its_own_ecosystem(mapped):
    needs = {(a, b) for a, _, b in mapped.ends("depends-on") if a.startswith("service:")}

    assert needs == {("service:front", "service:@shop/ui")}


def test_outside_systems_come_from_images_libraries_and_hosts(mapped):
    assert {(user, system) for user, _, system in mapped.ends("uses-external")} == {
        ("service:front", "outside-system:redis"),
        ("web/pay.tsx", "outside-system:stripe"),
        ("web/pay.tsx::pay", "outside-system:stripe"),
        ("web/pay.tsx::rates", "outside-system:api.rates.io"),
        ("ledger/post.py", "outside-system:postgresql"),
    }
    assert mapped.named("outside-system") == {"redis", "stripe", "api.rates.io", "postgresql"}


def test_a_page_lists_what_is_public_even_if_nothing_here_uses_it(api, store, repo):
    files = {
        "lib/a.py": "def open_py(): ...\ndef _shut(): ...",
        "lib/b.ts": "export function open_ts() {}\nfunction shut() {}",
        "lib/c.go": "package lib\nfunc Open_go() {}\nfunc shut() {}",
        "lib/d.rs": "pub fn open_rs() {}\nfn shut() {}",
    }
    store.index(repo.write(files))

    [page] = api.get("/repositories/shop/map/docs", node="lib")["pages"]["items"]

    listed = page["sections"]["Public symbols"].lower()
    assert (listed.count("open_"), "shut" in listed) == (4, False)


MANIFESTS = {
    "Gradle": ({"build.gradle": "", "settings.gradle": "rootProject.name = 'depot'"}, "depot"),
    "Gradle in Kotlin": (
        {
            "build.gradle.kts": "plugins { java }",
            "settings.gradle.kts": '// rootProject.name = "old"\nrootProject.name="depot"',
        },
        "depot",
    ),
    "Gradle's settings alone": ({"settings.gradle": 'rootProject.name = "depot"'}, "depot"),
    "Gradle with no name": ({"build.gradle": "", "settings.gradle": ""}, "root"),
    "Gradle in a folder": (
        {"android/build.gradle": "", "android/settings.gradle": "rootProject.name = 'App'"},
        "android",
    ),
    "Swift": ({"Package.swift": 'let package = Package(\n  name: "Depot",\n)'}, "Depot"),
    "sbt": ({"build.sbt": 'scalaVersion := "3.3.1"\nname := "depot"'}, "depot"),
    "sbt with projects": (
        {
            "build.sbt": """
                lazy val core = project.settings(name := "depot-core")
                lazy val all = (project in file(".")).settings(name := "depot")
            """
        },
        "depot",
    ),
    "pub": ({"pubspec.yaml": "name: 'depot' # as published\ndescription: >\n  Parcels"}, "depot"),
    "Mix": ({"mix.exs": "def project do\n  [app: :depot, deps: []]\nend"}, "depot"),
    "LuaRocks": (
        dict.fromkeys(
            ["depot-scm-1.rockspec", "rockspecs/depot-1.0-1.rockspec"], 'package="depot"'
        ),
        "depot",
    ),
    "CMake": (
        {"CMakeLists.txt": "# project(old)\nPROJECT (\n depot C)", "lib/CMakeLists.txt": "x()"},
        "depot",
    ),
    "CMake for an extension": (
        {"CMakeLists.txt": "project(native)", "pyproject.toml": '[project]\nname = "depot"'},
        "depot",
    ),
}


@pytest.mark.parametrize(("files", "name"), MANIFESTS.values(), ids=MANIFESTS)
def test_a_project_is_one_service(store, repo, files, name):
    assert Mapped(store, repo.write(files)).named("service") == {name}


def test_the_projects_of_a_build_depend_on_one_another(store, repo):
    files = {
        "settings.gradle": "rootProject.name = 'depot'\nproject(':web').projectDir = file('web')",
        "build.gradle": "dependencies { implementation project(':core') }",
        "web/build.gradle": "dependencies { api project(path: ':core') }",
        "core/build.gradle.kts": "",
        "app/pubspec.yaml": "name: app\ndependencies:\n  widgets: {path: ../widgets}",
        "widgets/pubspec.yaml": "name: widgets",
    }

    edges = Mapped(store, repo.write(files)).ends("depends-on")

    needs = {f"{a} {b}".replace("service:", "") for a, _, b in edges}
    assert needs == {"depot core", "web core", "app widgets"}
