import pytest

from tests.maps.frameworks.routes import handlers
from tests.maps.support import Mapped


def controller(name, *actions, base=""):
    namespace, _, last = f"App/Http/Controllers/{name}".rpartition("/")
    methods = "".join(f"    public function {action}() {{}}\n" for action in actions)
    head = "<?php\nnamespace " + namespace.replace("/", "\\")
    return {f"app/Http/Controllers/{name}.php": f"{head};\nclass {last} {base}\n{{\n{methods}}}"}


CONTROLLERS = (
    controller("PhotoController", "index", "update", base="extends Base")
    | controller("Base", "show")
    | controller("Api/PhotoController", "index")
    | controller("Ping", "__invoke")
)


def test_groups_resources_and_each_way_to_name_a_handler(store, repo):
    web = r"""<?php
        use App\Http\Controllers;
        use App\Http\Controllers\PhotoController as Photos;

        Route::get('/', function () { return view('home'); });
        Route::match(['get', 'post'], 'ping/{id?}', Controllers\Ping::class)->name('ping');
        Route::any('all', [\App\Http\Controllers\Api\PhotoController::class, 'index']);
        /*
        Route::get('gone', Controllers\Ping::class);
        */
        Route::middleware('auth')->prefix('me')->group(function () {
            Route::controller(Photos::class)->group(fn () => Route::put('{photo:slug}', 'update'));
            Route::group(['prefix' => 'old'], function () {
                Route::apiResource('categories.photos', Photos::class)
                    ->except('store', 'update')->shallow();
            });
            require __DIR__.'/more/own.php';
        });
    """
    own = r"<?php Route::resource('tags', 'PhotoController', ['only' => ['index']]);"
    files = {"routes/web.php": web, "routes/more/own.php": own, **CONTROLLERS}

    assert handlers(Mapped(store, repo.write(files))) == {
        "GET /": "routes/web.php",
        "GET /ping/{id}": "Ping.__invoke",
        "POST /ping/{id}": "Ping.__invoke",
        "ANY /all": "PhotoController.index",
        "PUT /me/{photo}": "PhotoController.update",
        "GET /me/old/categories/{category}/photos": "PhotoController.index",
        "GET /me/old/photos/{photo}": "Base.show",
        "DELETE /me/old/photos/{photo}": "possibly PhotoController",
        "GET /me/tags": "possibly routes/more/own.php",
    }


PROVIDER = r"""<?php
class RouteServiceProvider
{
    protected $namespace = 'App\Http\Controllers';

    public function map()
    {
        Route::prefix('v1')->namespace($this->namespace . '\Api')
            ->group(base_path('routes/api.php'));
    }
}
"""
APPLICATION = "<?php return App::configure()->withRouting(api: __DIR__.'/../routes/api.php'%s);"


@pytest.mark.parametrize(
    ("files", "prefix"),
    [
        ({}, "api"),
        ({"bootstrap/app.php": APPLICATION % ""}, "api"),
        ({"bootstrap/app.php": APPLICATION % ", apiPrefix: 'v2'"}, "v2"),
        ({"app/Providers/RouteServiceProvider.php": PROVIDER}, "v1"),
    ],
)
def test_the_api_is_under_the_prefix_that_loads_it(store, repo, files, prefix):
    repo.write({"routes/api.php": "<?php Route::get('photos', 'A@index');", **files})

    assert Mapped(store, repo).named("endpoint") == {f"GET /{prefix}/photos"}


def test_a_string_names_a_controller_within_the_namespace_that_loads_it(store, repo):
    api = "<?php Route::get('photos', ['uses' => 'PhotoController@index']);"
    repo.write({"routes/api.php": api, "app/Providers/Routes.php": PROVIDER, **CONTROLLERS})

    assert list(Mapped(store, repo).ends("handles")) == [
        (
            "app/Http/Controllers/Api/PhotoController.php::PhotoController.index",
            [],
            "endpoint:GET /v1/photos",
        )
    ]
