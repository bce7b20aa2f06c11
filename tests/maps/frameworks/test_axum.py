from tests.maps.frameworks.routes import handlers
from tests.maps.support import Mapped

FILES = {
    "Cargo.toml": '[package]\nname = "shop"',
    "src/main.rs": """
        //! ```
        //! Router::new().route("/in-the-docs", get(health))
        //! ```
        use axum::{routing::get, Router};
        mod orders;
        const API: &str = "/api";

        fn app(base: &str) -> Router {
            let orders = orders::router().layer(auth());
            let mut api = Router::new().nest("/orders", orders).merge(staff::router());
            if debug() {
                api = api.route("/debug", axum::routing::any(|| async { "on" }));
            }
            let app = Router::new().nest(&format!("{API}/v1"), with_health(api));
            let app = if base.is_empty() { app } else { Router::new().nest(base, app) };
            app.merge(router())
        }

        fn router() -> Router {
            Router::new().route("/files/{*path}", on(MethodFilter::PUT, list))
        }

        fn with_health(router: Router) -> Router {
            router.route("/health", get(health))
        }

        async fn health() {}
        async fn list() {}

        mod staff {
            pub fn router() -> Router {
                Router::new().route("/staff", get(list))
            }
            async fn list() {}
        }

        #[cfg(test)]
        mod tests {
            fn fake() -> Router { Router::new().route("/only-in-a-test", get(health)) }
        }
    """,
    "src/orders.rs": """
        use axum::Router;

        pub fn router() -> Router {
            let one = get(show::<Json>).delete(cancel).layer(limit());
            Router::new()
                .route("/", get(list).post(create))
                .route("/:id", one)
                .routes(routes!(refund))
        }

        async fn list() {}
        async fn create() {}
        async fn show<T>() {}
        async fn cancel() {}

        #[utoipa::path(post, path = "/{id}/refund")]
        async fn refund() {}

        #[utoipa::path(get, path = "/never-added")]
        async fn unused() {}
    """,
}


def test_routers_are_joined_across_variables_functions_and_files(store, repo):
    assert handlers(Mapped(store, repo.write(FILES))) == {
        "GET /api/v1/orders": "list",
        "POST /api/v1/orders": "create",
        "GET /api/v1/orders/{id}": "show",
        "DELETE /api/v1/orders/{id}": "cancel",
        "POST /api/v1/orders/{id}/refund": "refund",
        "GET /api/v1/staff": "staff.list",
        "ANY /api/v1/debug": "app",
        "GET /api/v1/health": "health",
        "PUT /files/{path}": "list",
    }
