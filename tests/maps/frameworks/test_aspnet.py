from tests.maps.frameworks.routes import handlers
from tests.maps.support import Mapped

CONTROLLERS = {
    "Base.cs": """
        namespace Shop.Web;

        [ApiController, Route(Paths.Api + "/[controller]")]
        public abstract class Crud<T> : ControllerBase
        {
            [HttpGet("{id:int}")]
            public virtual T Get(int id) => default;

            [HttpDelete("{id}")]
            public virtual void Delete(int id) {}

            [HttpPut("{id}")]
            public virtual void Put(int id) {}
        }
    """,
    "Paths.cs": """
        namespace Shop.Web;

        public static class Paths
        {
            public const string Api = "api";

            public static class Orders
            {
                public const string All = $"/{Api}/everything";
            }

            public static class Users
            {
                public const string All = "/users";
            }
        }
    """,
    "Orders.cs": """
        namespace Shop.Web;

        public class OrdersController : Crud<Order>
        {
            public override Order Get(int id) => null;

            [NonAction]
            public override void Delete(int id) {}

            [HttpPost("[action]/{page?}")]
            public Task SearchAsync() => null;

            [HttpGet, HttpPost]
            [Route("export/{**rest}")]
            [HttpPatch("~/export")]
            public void Export() {}

            [HttpGet(Paths.Orders.All, Name = "all")]
            public void All() {}

            // [HttpGet("gone")]
            private void Helper() {}
        }
    """,
    "Others.cs": """
        namespace Shop.Web;

        [Area("Staff"), Route("[area]/[controller]/[action]")]
        public class ReportsController : Controller
        {
            [ActionName("Today")]
            public void Daily() {}

            public override void OnActionExecuting(Context context) {}
        }

        public class HomeController : Controller
        {
            [HttpGet]
            public void Index() {}
        }
    """,
}
MINIMAL = {
    "Program.cs": """
        using Shop;

        var app = WebApplication.Create();
        var api = app.MapGroup("/api").RequireAuthorization();
        api.MapGroup("todos").WithTags("a").MapTodos();
        Users.Register(api.MapGroup("users"));
        app.MapGet("/", () => "Hello");
        api.MapMethods("/ping", new[] { "GET", "POST" }, Users.List);
        mapper.Map("name", other);
    """,
    "Todos.cs": """
        namespace Shop;

        public static class Todos
        {
            public static void MapTodos(this RouteGroupBuilder group)
            {
                group.MapGet("/", List).WithName("list");
                var one = group.MapGroup("{id:guid}");
                one.MapDelete("", (Guid id) => 1);
            }

            static void List() {}
        }

        public static class Users
        {
            public static void Register(IEndpointRouteBuilder routes)
            {
                routes.MapPut("{name=me}", List);
            }

            public static void List() {}
        }
    """,
}


def test_attributes_route_actions_with_what_their_classes_inherit(store, repo):
    assert handlers(Mapped(store, repo.write(CONTROLLERS))) == {
        "GET /api/Orders/{id}": "OrdersController.Get",
        "PUT /api/Orders/{id}": "Crud.Put",
        "POST /api/Orders/Search/{page}": "OrdersController.SearchAsync",
        "GET /api/Orders/export/{rest}": "OrdersController.Export",
        "POST /api/Orders/export/{rest}": "OrdersController.Export",
        "PATCH /export": "OrdersController.Export",
        "GET /api/everything": "OrdersController.All",
        "ANY /Staff/Reports/Today": "ReportsController.Daily",
    }


def test_a_change_to_a_base_class_moves_the_endpoints_of_those_that_extend_it(store, repo):
    Mapped(store, repo.write(CONTROLLERS))

    repo.write({"Base.cs": CONTROLLERS["Base.cs"].replace("/[controller]", "/v2/[controller]")})

    assert "POST /api/v2/Orders/Search/{page}" in Mapped(store, repo).named("endpoint")


def test_groups_are_followed_through_variables_and_functions(store, repo):
    assert handlers(Mapped(store, repo.write(MINIMAL))) == {
        "GET /": "Program.cs",
        "GET /api/ping": "Users.List",
        "POST /api/ping": "Users.List",
        "GET /api/todos": "Todos.List",
        "DELETE /api/todos/{id}": "Todos.MapTodos",
        "PUT /api/users/{name}": "Users.List",
    }


def test_a_path_that_the_projects_own_attribute_computes_is_shown_as_unknown(store, repo):
    code = """
        public class VersionedAttribute : Attribute, IRouteTemplateProvider {}
        public class PutByIdAttribute : HttpPutAttribute {}

        [Versioned(1), Authorize]
        public class TagsController : Controller
        {
            [HttpGet("all")]
            public void All() {}

            [PutById]
            public void Put() {}
        }
    """

    assert Mapped(store, repo.write({"Tags.cs": code})).named("endpoint") == {
        "GET /${TagsController}/all",
        "PUT /${TagsController}/${PutById}",
    }
