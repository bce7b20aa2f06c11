import random

import pytest

from infrastructure.languages import language_of
from infrastructure.languages.javascript.templates import Astro, Svelte, Vue
from infrastructure.parsing.extraction import extract
from tests.maps.support import Mapped
from tests.support import Repo, Store

FILES = {
    "tides.ts": """
        export function height() {}
        export function fade() {}
        export const level = 0
        export interface Gauge<T> {}
    """,
    "TideChart.vue": "<template><svg /></template>",
    "harbour-card.vue": """
        <!-- <script>function commentedOut() {}</script> -->
        <template>
          <tide-chart v-if="count > 1" :peak="peak()" />
          <template v-for="fade in 3">{{ fade }}</template>
          <p title="level">Moorings are closed at spring tide</p>
        </template>

        <script lang="ts">
        export const count = <number>parseInt("2")
        </script>

        <script setup lang="ts" generic="T extends Gauge<string>">
        import TideChart from "./TideChart.vue"
        import { fade, height, level, type Gauge } from "./tides"

        function peak() {
          return height()
        }
        </script>

        <docs><script>function documented() {}</script></docs>
    """,
    "sizing.js": "export default { methods: { resize() {} } }",
    "berth/index.vue": """
        <script>
        import sizing from "../sizing"
        import TideChart from "../TideChart"

        export default {
          mixins: [sizing],
          methods: {
            book() { this.confirm() },
            confirm() { return <TideChart /> },
          },
        }
        </script>
        <template><button @click="book" @resize="resize" /></template>
    """,
    "Split.vue": """
        <template><a @click="resize()" /></template>
        <script src="./sizing.js"></script>
    """,
    "Gauge.vue": """
        <script setup lang="ts">
        import type { Gauge } from "./tides"
        let shown: Gauge<number>
        </script>
    """,
    "Buoy.svelte": """
        <script context="module">
          export function preload() {}
        </script>
        <script lang="ts">
          import { fade, height, level } from "./tides"
          import Chart from "./TideChart.vue"
          $: doubled = height()
        </script>
        <svelte:head><script>function analytics() {}</script></svelte:head>
        <Chart />
        <p transition:fade class="at {$level}">It's rising</p>
    """,
    "Coast.astro": """
        ---
        import Buoy, { preload } from "./Buoy.svelte"
        import { height, level } from "./tides"

        function title() {
          return preload()
        }
        ---
        <h1>{title()}</h1>
        {[1].map((level) => <p>It's {level}<br><Buoy at={height()} /></p>)}
        <script type="application/ld+json">{ "name": "coast" }</script>
        <script src="./sizing.js"></script>
        <script>
          function onScroll() {}
        </script>
    """,
    "card.test.ts": """
        import Card from "./harbour-card.vue"
        test("shows", () => { mount(Card) })
    """,
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("components")
    return Mapped(Store(folder / "home"), Repo(folder / "port").write(FILES))


def symbols(mapped, path):
    return {node.name: node.lines for node in mapped.symbols.values() if node.path == path}


def uses(mapped, key):
    return {target for source, doubt, target in mapped.ends("depends-on") if source == key}


@pytest.mark.parametrize(
    ("path", "expected"),
    {
        "TideChart.vue": {"TideChart": (1, 1)},
        "harbour-card.vue": {"HarbourCard": (1, 21), "count": (9, 9), "peak": (16, 18)},
        "berth/index.vue": {"Berth": (1, 13), "Berth.book": (8, 8), "Berth.confirm": (9, 9)},
        "Buoy.svelte": {"Buoy": (1, 11), "preload": (2, 2)},
        "Coast.astro": {"Coast": (1, 15), "title": (5, 7), "onScroll": (14, 14)},
    }.items(),
)
def test_a_component_and_its_scripts_symbols_are_at_their_lines(mapped, path, expected):
    assert symbols(mapped, path) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    {
        "harbour-card.vue::HarbourCard": "TideChart.vue::TideChart harbour-card.vue::count"
        " harbour-card.vue::peak tides.ts::Gauge",
        "harbour-card.vue::peak": "tides.ts::height",
        "berth/index.vue::Berth": "berth/index.vue::Berth.book sizing.js::default"
        " sizing.js::default.resize",
        "berth/index.vue::Berth.book": "berth/index.vue::Berth.confirm",
        "berth/index.vue::Berth.confirm": "TideChart.vue::TideChart",
        "Split.vue::Split": "sizing.js::default sizing.js::default.resize",
        "Buoy.svelte::Buoy": "TideChart.vue::TideChart tides.ts::fade tides.ts::height"
        " tides.ts::level",
        "Coast.astro::Coast": "Buoy.svelte::Buoy Coast.astro::title tides.ts::height",
        "Coast.astro::title": "Buoy.svelte::preload",
        "Coast.astro": "Buoy.svelte sizing.js tides.ts",
    }.items(),
)
def test_what_a_template_or_a_script_names_is_used(mapped, key, expected):
    assert uses(mapped, key) == set(expected.split())


def test_a_use_in_a_template_is_cited_at_its_line(mapped):
    assert mapped.edges["harbour-card.vue::HarbourCard depends-on TideChart.vue::TideChart"] == 3


def test_a_test_tests_the_component_that_it_mounts(mapped):
    assert not mapped.lacks("card.test.ts::shows tests harbour-card.vue::HarbourCard")


def test_a_component_does_not_hide_an_import_of_its_name(mapped):
    assert set(symbols(mapped, "Gauge.vue")) == {"Gauge.vue", "shown"}
    assert uses(mapped, "Gauge.vue::shown") == {"tides.ts::Gauge"}


def test_a_templates_text_is_packed(mapped):
    store, repo = mapped.origin

    pack = store.pack(repo, "moorings are closed at spring tide")

    assert "Moorings are closed at spring tide" in pack.block


@pytest.mark.parametrize(
    ("syntax", "text", "expected"),
    [
        (Vue, """<template><a :b="{ c: d, 'e': f.g }" h="i" :j /></template>""", "d f.g j"),
        (Vue, "<template>{{ `a ${b(/c/)}` }} { d } <!-- {{ e }} --></template>", "b"),
        (Vue, '<template><X #row="{ a }">{{ a }}</X>{{ b | c }}{{ a }}</template>', "X b c a"),
        (Vue, '<template><a :key="b" v-for="b of c" v-grow /></template>', "vFor c vGrow"),
        (Vue, '<template><a @b="c => d(c, ...e)" /><p v-pre>{{ f }}</p></template>', "d e vPre"),
        (
            Vue,
            '<template lang="pug">\ntide-chart(:a="b")\n  p {{ c }}\n</template>',
            "tideChart b c",
        ),
        (Svelte, "{#each a as { b }, c (d(b))}{b}{c}{:else}{e}{/each}{c}", "a d e c"),
        (Svelte, "{#await a() then b}{b}{:catch c}{c}{/await}", "a"),
        (Svelte, "{#snippet a(b)}{@const c = d(b)}{c}{/snippet}{@render e()}", "d e"),
        (
            Svelte,
            '<A.B {c} {...d} bind:e use:f={g} on:click={() => h > 1} in="i" />',
            "c d g h A.B e f",
        ),
        (Svelte, "<style>a { color: red }</style><header>{'}'}{a}</header>", "a"),
        (Astro, "{a ? <B>don't</B> : <>{c}</>}{d < e}", "a B c d e"),
        (Astro, "<a b=`/${c}` /><p is:raw>{d}</p>{e && <li>}{f}", "c e f"),
    ],
)
def test_a_template_uses_the_names_that_it_does_not_bind(syntax, text, expected):
    assert [use.name for use in syntax(text).uses] == expected.split()


@pytest.mark.parametrize("path", ["harbour-card.vue", "Buoy.svelte", "Coast.astro"])
def test_a_damaged_component_still_has_sound_facts(path):
    draw = random.Random(7)
    for _ in range(150):
        start = draw.randrange(len(whole := FILES[path]))
        text = whole[:start] + draw.choice("<>{}\"'`/ ") + whole[start + draw.randrange(60) :]

        facts = extract(path, text, language_of(path, text), 10)

        assert facts.is_sound()
        assert max(part.lines[1] for part in facts.parts) <= text.count("\n") + 1
