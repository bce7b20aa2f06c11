import re

import pytest

from application.maps.queries import get_impact
from domain.maps.clues import Route
from domain.maps.endpoints import RouteTable, route_path
from domain.maps.facts import Facts
from infrastructure.frameworks import Source
from tests.maps.support import Asker, Mapped
from tests.support import ROOT, Repo, Store

FILES = {
    "fastapi/api/__init__.py": "",
    "fastapi/api/main.py": """
        from fastapi import FastAPI

        from api import items

        V1 = "/v1"
        app = FastAPI()
        app.include_router(items.router, prefix=f"{V1}/shop")
        app.add_api_route("/ping", items.ping, methods=["HEAD"])
    """,
    "fastapi/api/items.py": """
        from fastapi import APIRouter

        router: APIRouter = GuardedRouter(prefix="/items")

        @router.get("/{id:int}")
        async def show(id): ...

        @router.post(
            "",
            status_code=201,
        )
        def create(): ...

        # @router.delete("/{id}")
        def ping(): ...
    """,
    "fastapi/tests/test_items.py": """
        @app.get("/only-in-a-test")
        def fake(): ...

        def test_showing(client):
            client.get("/v1/shop/items/7?full=1")
    """,
    "flask/site/__init__.py": """
        from flask import Flask

        def create_app():
            from site.users import bp, Avatar

            app = Flask(__name__)
            app.register_blueprint(bp, url_prefix=app.config["PEOPLE"])
            app.add_url_rule("/avatar", view_func=Avatar.as_view("avatar"))
    """,
    "flask/config.py": 'PEOPLE = "/people"',
    "flask/site/users.py": """
        from flask import Blueprint

        bp = Blueprint("users", __name__, url_prefix="/replaced")

        @bp.route("/<int:id>", methods=["GET", "PUT"])
        @login_required
        def user(id): ...

        class Avatar(MethodView):
            def get(self): ...
            def delete(self): ...

        register(bp, routes=["/face"], view_func=Avatar.as_view("face"), methods=["GET"])
        teams = Namespace("teams")
        rest = Api(bp, prefix="/rest")
        rest.add_namespace(teams, "/teams")

        @teams.route("")
        class Teams(Resource):
            @login_required
            def post(self): ...
    """,
    "django/project/urls.py": r"""
        from django.urls import include, path, re_path

        from blog import views

        urlpatterns = [
            path("blog/", include("blog.urls")),
            path("old/", include([re_path(r"^(?P<year>\d{4})/$", views.archive)])),
        ]
    """,
    "django/blog/__init__.py": "",
    "django/blog/urls.py": """
        from django.urls import include, path

        from . import views

        router = SimpleRouter()
        router.register("tags", views.Tags)
        urlpatterns = [path("<slug:slug>/", cached(views.Post.as_view()))]
        urlpatterns += [path("api/", include(router.urls))]
    """,
    "django/blog/views.py": """
        def archive(request): ...
        def render(): ...

        class Post:
            def get(self):
                return render()

        class Tags:
            @action(detail=True, url_path="merge-into")
            def merge(self): ...

        class NeverRegistered:
            @action(detail=False)
            def unseen(self): ...
    """,
    "express/app.js": """
        const app = require("express")();
        app.use("/carts", guard, require("./carts"));
        app.get("/health", (request, response) => { response.end() });
        app.get("env");
        cache.get("/not-a-route", fallback);
    """,
    "express/carts.js": """
        const router = require("express").Router();
        function show() {}
        function empty() {}
        router.route("/:id").get(show).delete(guard, wrap(empty));
        module.exports = router;
    """,
    "nest/main.ts": 'app.setGlobalPrefix("api");',
    "nest/cats.controller.ts": """
        @Controller("cats")
        export class Cats {
          @Get(":id")
          @UseGuards(Guard)
          show() {}

          @Post() create() {}
        }
    """,
    "next/app/(shop)/posts/[id]/route.ts": "export async function PATCH() {}",
    "next/app/about/page.tsx": "export default function About() {}",
    "next/pages/api/hooks/index.js": "export default function hook() {}",
    "go/go.mod": "module example.com/go",
    "go/books/books.go": """
        package books

        type Shelf struct{}

        func (s *Shelf) List() {}
        func (s *Shelf) Lend() {}
    """,
    "go/plain.go": """
        package main

        import "net/http"

        var basePath = ""

        func status() {}

        func plain(mux *http.ServeMux) {
            mux.HandleFunc("GET /status/{part...}", status)
            http.Handle(basePath+"/metrics", http.HandlerFunc(status))
            slog.Any("error", status)
        }
    """,
    "go/gin.go": """
        package main

        import (
            "example.com/go/books"
            "github.com/gin-gonic/gin"
        )

        func main() {
            r, made := gin.New(), books.NewShelf()
            shelf := books.Shelf{}
            v2 := r.Group("/v2")
            v2.GET("books", shelf.List)
            v2.Group("/loans").Use(guard).POST("", made.Lend)
            admin(v2.Group("/admin"))
        }

        func admin(group *gin.RouterGroup) {
            group.Match([]string{"PUT", "PATCH"}, "/:key", status)
        }
    """,
    "spring/src/main/java/shop/Pets.java": """
        @RestController
        @RequestMapping("/pets")
        class Pets {
            @GetMapping({"/{id}", "/by-id/{id}"})
            Pet show() {}

            @RequestMapping(path = "/adopt", method = RequestMethod.POST)
            void adopt() {}
        }
    """,
}
HANDLERS = {
    "fastapi": {
        "GET /v1/shop/items/{id}": "show",
        "POST /v1/shop/items": "create",
        "HEAD /ping": "ping",
    },
    "flask": {
        "GET /people/{id}": "user",
        "PUT /people/{id}": "user",
        "GET /people/face": "Avatar",
        "GET /avatar": "Avatar.get",
        "DELETE /avatar": "Avatar.delete",
        "POST /people/rest/teams": "Teams.post",
    },
    "django": {
        "ANY /blog/{slug}": "Post",
        "ANY /blog/api/tags": "Tags",
        "ANY /blog/api/tags/{pk}": "Tags",
        "ANY /blog/api/tags/{pk}/merge-into": "Tags.merge",
        "ANY /old/{year}": "archive",
    },
    "express": {
        "GET /carts/{id}": "show",
        "DELETE /carts/{id}": "empty",
        "GET /health": "get /health",
    },
    "nest": {"GET /api/cats/{id}": "Cats.show", "POST /api/cats": "Cats.create"},
    "next": {"PATCH /posts/{id}": "PATCH", "GET /about": "About", "ANY /api/hooks": "hook"},
    "go": {
        "GET /status/{part}": "status",
        "ANY /metrics": "status",
        "GET /v2/books": "Shelf.List",
        "POST /v2/loans": "possibly Shelf.Lend",
        "PUT /v2/admin/{key}": "status",
        "PATCH /v2/admin/{key}": "status",
    },
    "spring": {
        "GET /pets/{id}": "Pets.show",
        "GET /pets/by-id/{id}": "Pets.show",
        "POST /pets/adopt": "Pets.adopt",
    },
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("endpoints")
    return Mapped(Store(folder / "home"), Repo(folder / "shop").write(FILES))


@pytest.mark.parametrize("framework", HANDLERS)
def test_each_route_has_its_whole_path_and_its_handler(mapped, framework):
    found = {
        route.rpartition(":")[2]: " ".join([*doubt, handler.partition("::")[2]])
        for handler, doubt, route in mapped.ends("handles")
        if handler.startswith(f"{framework}/")
    }

    assert found == HANDLERS[framework]


def test_a_test_that_makes_a_request_possibly_tests_its_handler(mapped):
    test = "fastapi/tests/test_items.py::test_showing"

    assert mapped.edges[f"{test} possibly tests endpoint:GET /v1/shop/items/{{id}}"] == 5
    assert mapped.edges[f"{test} possibly tests fastapi/api/items.py::show"] == 5


def test_a_change_reaches_an_endpoint_through_a_method_of_its_view(mapped):
    found = Asker(*mapped.origin)(get_impact, changed=("render",))

    assert [one.node.name for one in found.endpoints.items if one.certain] == ["ANY /blog/{slug}"]


def test_the_framework_in_the_manual_finds_its_routes():
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/languages.md").read_text("utf-8"), re.S
    )
    exec(example, module := {})
    [framework] = module["FRAMEWORKS"]

    source = Source("app.rb", 'require "sinatra"\nget "/a/:id" do\nend', Facts())
    assert list(framework.read(source)) == [Route(2, "GET", "/a/:id")]


def test_routers_that_mount_each_other_end(store, repo):
    mounts = "".join(
        f'r{a}.include_router(r{b}, prefix="/{b}")\n' for a in range(30) for b in range(30)
    )
    repo.write({"loop.py": f'import fastapi\n{mounts}@r0.get("/end")\ndef end(): ...'})

    routes = [route for *_, route in Mapped(store, repo).ends("handles")]

    assert 0 < len(routes) <= 16
    assert all(route.endswith("/end") for route in routes)


@pytest.mark.parametrize(
    "spelling", ["<int:id>/", ":id?", "[id]", "[...id]", "{id:[0-9]{2}}", r"(?P<id>(\d)+)", "*id"]
)
def test_every_framework_spells_a_parameter_the_same_in_the_map(spelling):
    assert route_path("users/", spelling) == "/users/{id}"


def test_a_request_finds_the_route_that_fits_best():
    table = RouteTable(
        [("GET", "/users/{id}", "one"), ("GET", "/users/me", "me"), ("ANY", "/users", "all")]
    )

    assert table.find("GET", "/users/me/") == ["me"]
    assert table.find("GET", "/users/7?x=1") == ["one"]
    assert table.find("POST", "/users") == ["all"]
    assert table.find("POST", "/users/7") == []


def test_a_package_called_app_is_no_part_of_a_next_route(store, repo):
    paths = ("packages/app/src/app/one/route.ts", "apps/app/app/two/route.ts", "app/app/route.ts")
    repo.write(dict.fromkeys((*paths, "webapps/app/x/route.ts"), "export function GET() {}"))

    assert Mapped(store, repo).named("endpoint") == {"GET /one", "GET /two", "GET /app", "GET /x"}
