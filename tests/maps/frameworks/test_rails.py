from tests.maps.frameworks.routes import handlers
from tests.maps.support import Mapped


def controller(head, *actions):
    return "\n".join([head, *(f"  def {name}\n  end" for name in actions), "end"])


def routes(store, repo, drawn, **files):
    main = {"config/routes.rb": f"Rails.application.routes.draw do\n{drawn}\nend"}
    return handlers(Mapped(store, repo.write(main | files)))


def test_resources_nest_and_take_their_options(store, repo):
    found = routes(
        store,
        repo,
        """
        root "pages#home"
        concern(:noted) { resources :notes, only: :index }
        resources :categories, only: %i[show update], param: :slug, path: "c", concerns: :noted do
          get :preview, on: :member
          collection { post "search" }
          resources :people, except: [:new, :edit, :update, :destroy], shallow: true do
            get :badge
          end
        end
        resource :session, only: [:new, :destroy]
        # get "/gone" => "pages#gone"
        scope "(:locale)" do
          match "about" => "pages#about", via: [:get, :post]
        end
        %w[terms help].each { |page| get "/#{page}(.:format)", to: "pages##{page}" }
    """,
    )

    assert set(found) == {
        "GET /",
        "GET /c/{slug}",
        "PATCH /c/{slug}",
        "PUT /c/{slug}",
        "GET /c/{slug}/preview",
        "POST /c/search",
        "GET /c/{category_slug}/notes",
        "GET /c/{category_slug}/people",
        "POST /c/{category_slug}/people",
        "GET /people/{id}",
        "GET /people/{person_id}/badge",
        "GET /session/new",
        "DELETE /session",
        "GET /about",
        "POST /about",
        "GET /{locale}/about",
        "POST /{locale}/about",
        "GET /terms",
        "GET /help",
    }


def test_a_handler_is_found_through_namespaces_drawn_files_and_base_classes(store, repo):
    files = {
        "config/routes/admin.rb": "resources :users, only: %i[index show new destroy]",
        "app/controllers/users_controller.rb": controller("class UsersController", "index"),
        "app/controllers/sessions_controller.rb": controller("class SessionsController", "show"),
        "app/controllers/base_controller.rb": controller("class BaseController", "show"),
        "app/controllers/concerns/removing.rb": controller("module Removing", "destroy"),
        "app/controllers/admin/base_controller.rb": controller(
            "class Admin::BaseController", "show"
        ),
        "app/controllers/admin/users_controller.rb": """
            module Admin
              class UsersController < BaseController
                include Removing
                def index
                end
              end
            end
        """,
    }
    drawn = """
        get "users/index"
        resource :session, only: :show
        namespace :admin, path: "staff" do
          draw :admin
          get "all", to: "/users#index"
          get "health", to: "rails/health#show"
        end
    """

    assert routes(store, repo, drawn, **files) == {
        "GET /users/index": "UsersController.index",
        "GET /session": "SessionsController.show",
        "GET /staff/users": "Admin.UsersController.index",
        "GET /staff/users/{id}": "Admin.BaseController.show",
        "DELETE /staff/users/{id}": "Removing.destroy",
        "GET /staff/users/new": "possibly Admin.UsersController",
        "GET /staff/all": "UsersController.index",
        "GET /staff/health": "possibly config/routes.rb",
    }


def test_an_engine_is_served_where_it_is_mounted(store, repo):
    files = {
        "blog/blog.gemspec": 'Gem::Specification.new { |s| s.name = "blog" }',
        "blog/config/routes.rb": "Blog::Engine.routes.draw { resources :posts, only: :index }",
        "blog/lib/engine.rb": "class Blog::Engine\n  isolate_namespace Blog\nend",
        "blog/app/controllers/blog/posts_controller.rb": controller(
            "class Blog::PostsController", "index"
        ),
    }

    assert routes(store, repo, 'mount Blog::Engine => "/news"', **files) == {
        "GET /news/posts": "Blog.PostsController.index"
    }


def test_an_api_has_no_forms(store, repo):
    settings = {"config/application.rb": "class App\n  config.api_only = true\nend"}

    found = routes(store, repo, "resource :cart, except: %i[update create]", **settings)

    assert set(found) == {"GET /cart", "DELETE /cart"}


def test_concerns_that_use_one_another_are_reported(store, repo):
    drawn = "Rails.application.routes.draw do\nconcern(:a) { concerns :a, :a }\nconcerns :a\nend"

    mapped = Mapped(store, repo.write({"config/routes.rb": drawn}))

    assert mapped.skipped == {"config/routes.rb": "parse failure"}
