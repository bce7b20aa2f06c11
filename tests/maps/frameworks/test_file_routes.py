import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

HANDLER = "export default defineEventHandler(() => 1)"
FILES = {
    "kit/src/routes/(crew)/boats/[id=number]/+server.ts": """
        import { POST } from "../other"
        function PUT() {}
        export const GET = async () => {}
        function remove() {}
        export { remove as DELETE }
    """,
    "kit/src/routes/[[lang]]/[...rest]/+page@.svelte": "<p />",
    "kit/src/routes/[x+2e]well-known/+server.js": "export function fallback() {}",
    "kit/src/routes/+layout.server.ts": "export function load() {}",
    "kit/src/routes/join/helpers.ts": "export function GET() {}",
    "kit/src/routes/join/+page.server.ts": """
        function leave() {}
        function pay() {}
        export function load() {}
        export const actions = {
          default: async () => {
            return { inner: 1 }
          },
          async renew() {},
          leave,
          "sign-on": async () => {},
          "pay-up": guarded(pay),
        } satisfies Actions
    """,
    "moved/svelte.config.js": "export default { kit: { files: { routes: 'site' } } }",
    "moved/site/docks/+server.js": "export function GET() {}",
    "nuxt/nuxt.config.ts": "export default defineNuxtConfig({})",
    "nuxt/server/api/boats/index.post.ts": HANDLER,
    "nuxt/server/api/boats/[boat-id].get.prod.ts": "export default signedIn(() => 1)",
    "nuxt/server/api/(old)/routes/[...].ts": HANDLER,
    "nuxt/server/routes/feed.xml.ts": HANDLER,
    "nuxt/server/api/helpers.ts": "export const boats = []",
    "nuxt/server/middleware/log.ts": HANDLER,
    "nuxt/app/api/client.ts": "export default {}",
    "nuxt/app/pages/(crew)/boats/[id]/index.vue": "<template />",
    "nuxt/app/pages/old.vue": "<script setup>definePageMeta({ path: '/new' })</script>",
    "nuxt/app/components/pages/Pager.vue": "<template />",
    "nitro/nitro.config.ts": "export default defineNitroConfig({ srcDir: 'src' })",
    "nitro/src/routes/index.ts": HANDLER,
    "plain/server/routes/boats.js": "export default router",
    "plain/src/pages/Home.vue": "<template />",
    "plain/src/pages/verbs.ts": "export const GET = 'GET'",
    "astro/astro.config.mjs": "export default defineConfig({})",
    "astro/src/pages/boats/[...slug].astro": "<p />",
    "astro/src/pages/_parts/Row.astro": "<p />",
    "astro/src/pages/api/[id].json.ts": "export function POST() {}\nexport function ALL() {}",
    "next/app/pixel/route.ts": """
        import { POST } from "../auth/route"
        const PUT = 1
        export function GET() {}
    """,
    "next/app/auth/route.ts": "export const { GET, send: POST } = handlers",
    "next/app/again/route.ts": 'export { GET } from "../pixel/route"',
    "next/app/_private/route.ts": "export function GET() {}",
    "next/app/@modal/(.)pixel/page.tsx": "export default function Over() {}",
}
HANDLERS = {
    "kit": {
        "GET /boats/{id}": "GET",
        "DELETE /boats/{id}": "remove",
        "GET /{lang}/{rest}": "+page@.svelte",
        "ANY /.well-known": "fallback",
        "GET /join": "load",
        "POST /join": "actions.default",
        "POST /join?/renew": "actions.renew",
        "POST /join?/sign-on": "actions.sign-on",
        "POST /join?/leave": "leave",
        "POST /join?/pay-up": "pay",
    },
    "moved": {"GET /docks": "GET"},
    "nuxt": {
        "POST /api/boats": "default",
        "GET /api/boats/{boat-id}": "default",
        "ANY /api/routes/{rest}": "default",
        "ANY /feed.xml": "default",
        "GET /boats/{id}": "index.vue",
        "GET /new": "Old",
    },
    "nitro": {"ANY /": "default"},
    "plain": {},
    "astro": {
        "GET /boats/{slug}": "[...slug].astro",
        "POST /api/{id}.json": "POST",
        "ANY /api/{id}.json": "ALL",
    },
    "next": {"GET /pixel": "GET", "GET /again": "GET", "GET /auth": "", "POST /auth": ""},
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    return Mapped(Store(folder / "home"), Repo(folder / "port").write(FILES))


@pytest.mark.parametrize("project", HANDLERS)
def test_a_files_place_and_exports_give_its_endpoints_and_no_others(mapped, project):
    found = {
        endpoint.removeprefix("endpoint:"): handler.partition("::")[2]
        for handler, _, endpoint in mapped.ends("handles")
        if handler.startswith(f"{project}/")
    }

    assert found == HANDLERS[project]
