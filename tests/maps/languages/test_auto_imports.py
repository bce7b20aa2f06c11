import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

EMPTY = "<template />"
FILES = {
    "nuxt/nuxt.config.ts": "export default defineNuxtConfig({ imports: { dirs: ['extra/**'] } })",
    "nuxt/app/components/boat/Card.vue": EMPTY,
    "nuxt/app/components/boat/BoatList.client.vue": EMPTY,
    "nuxt/app/components/Header.vue": EMPTY,
    "nuxt/app/composables/tide.ts": """
        const hidden = 1
        export function useTide() {}
        export const update = () => {}, other = 2
        export const crew = []
    """,
    "nuxt/app/composables/use-wind.ts": "export default function () {}",
    "nuxt/app/composables/deep/rain.ts": "export function useRain() {}",
    "nuxt/app/utils/index.ts": 'export * from "./deep/knots"',
    "nuxt/app/utils/deep/knots.ts": "export function knots() {}",
    "nuxt/app/extra/deep/fog.ts": "function fog() {}\nexport { fog as useFog }",
    "nuxt/shared/utils/money.ts": "export function money() {}",
    "nuxt/server/utils/db.ts": "export function useDb() {}",
    "nuxt/server/api/boats.get.ts": "export default eventHandler(() => useDb(money(useTide())))",
    "nuxt/layers/theme/nuxt.config.ts": "export default defineNuxtConfig({})",
    "nuxt/layers/theme/components/Flag.vue": "<template>{{ useTide() }}</template>",
    "nuxt/app/Tags.vue": """
        <template><header><boat-card /><LazyBoatList /><Flag /><Card /></header></template>
    """,
    "nuxt/app/Calls.vue": """
        <script setup>useTide(); useWind(); useFog(); money(); useRain(); useDb()</script>
        <template>{{ knots(hidden) }}</template>
    """,
    "nuxt/app/Shadows.vue": """
        <script setup lang="ts">
        import { knots } from "ropes"
        const { update } = useThing(knots())
        defineProps<{ crew?: string[] }>()
        </script>
        <template><a @click="update()">{{ crew }}</a></template>
    """,
    "nuxt/app/Named.vue": """
        <script setup>
        import { BoatCard } from "#components"
        import { ref, useTide as tide } from "#imports"
        tide(ref(BoatCard))
        </script>
    """,
    "nuxt/app/Fetching.vue": "<script setup>await useFetch('/api/boats')</script>",
    "vite/vite.config.ts": """
        import Found from "unplugin-vue-components/vite"
        import Imported from "unplugin-auto-import/vite"
        export default { plugins: [Found(), Imported({ dirs: ["./src/hooks"] })] }
    """,
    "vite/src/components/deep/sail-icon.vue": EMPTY,
    "vite/src/hooks/sail.ts": "export function useSail() {}",
    "vite/src/App.vue": '<template><SailIcon :size="useSail(useTide())" /></template>',
    "plain/components/Anchor.vue": EMPTY,
    "plain/composables/chain.ts": "export function useChain() {}",
    "plain/App.vue": '<template><anchor :length="useChain()" /></template>',
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("auto")
    return Mapped(Store(folder / "home"), Repo(folder / "port").write(FILES))


@pytest.mark.parametrize(
    ("user", "expected"),
    {
        "nuxt/app/Tags.vue::Tags": "Card BoatList Flag",
        "nuxt/app/Calls.vue::Calls": "useTide default fog money knots",
        "nuxt/app/Shadows.vue::Shadows": "",
        "nuxt/app/Named.vue::Named": "Card useTide",
        "nuxt/server/api/boats.get.ts::default": "useDb money",
        "nuxt/layers/theme/components/Flag.vue::Flag": "useTide",
        "vite/src/App.vue::App": "SailIcon useSail",
        "plain/App.vue::App": "",
    }.items(),
)
def test_a_name_that_nothing_imports_means_what_the_framework_would_import(mapped, user, expected):
    ends = mapped.ends("depends-on")
    used = {end.partition("::")[2] for start, doubt, end in ends if start == user and not doubt}

    assert used == set(expected.split())


def test_a_component_that_may_be_registered_globally_is_possibly_used(mapped):
    assert not mapped.lacks(
        "plain/App.vue::App possibly depends-on plain/components/Anchor.vue::Anchor"
    )


def test_a_page_possibly_uses_the_endpoint_that_it_fetches(mapped):
    assert any(
        start.startswith("nuxt/app/Fetching.vue") and end == "endpoint:GET /api/boats"
        for start, _, end in mapped.ends("depends-on")
    )


def test_a_new_export_is_linked_to_the_files_that_already_used_its_name(store, repo):
    page = "<script setup>useTide()</script>"
    repo.write({"nuxt.config.ts": "", "app.vue": page, "utils/tide.ts": "function useTide() {}"})
    edge = "app.vue::App depends-on utils/tide.ts::useTide"
    assert Mapped(store, repo).lacks(edge)

    repo.write({"utils/tide.ts": "export function useTide() {}"})

    assert not Mapped(store, repo).lacks(edge)
