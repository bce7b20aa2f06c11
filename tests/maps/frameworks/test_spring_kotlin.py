from tests.maps.frameworks.routes import handlers
from tests.maps.support import Mapped

CONTROLLER = """
    package shop

    const val API = "/api"

    @RestController
    @RequestMapping("$API/orders", produces = [MediaType.APPLICATION_JSON_VALUE])
    class Orders(private val store: Store) {
        @GetMapping
        fun list() = store.all()

        @PutMapping("/{id}", "/by-id/{id}")
        fun put() {}

        // @DeleteMapping("/{id}")
        @RequestMapping(path = ["/search"], method = [RequestMethod.POST])
        fun search() {}
    }
"""


def test_kotlin_is_read_as_java_is(store, repo):
    assert handlers(Mapped(store, repo.write({"Orders.kt": CONTROLLER}))) == {
        "GET /api/orders": "Orders.list",
        "PUT /api/orders/{id}": "Orders.put",
        "PUT /api/orders/by-id/{id}": "Orders.put",
        "POST /api/orders/search": "Orders.search",
    }


def test_a_prefix_holds_where_the_grammar_misreads_its_class(store, repo):
    code = """
        @RestController
        @RequestMapping("files", produces = [MediaType.APPLICATION_JSON_VALUE])
        @Tag(name = Tags.FILES)
        class Files {
            @PostMapping
            fun list() {}
        }

        data class Listing(val path: String)
    """

    assert Mapped(store, repo.write({"Files.kt": code})).named("endpoint") == {"POST /files"}
