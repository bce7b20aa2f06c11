import pytest

from infrastructure.languages import resolver_for


class Tree:
    def __init__(self, files):
        self.paths, self.text = files, files.get


def meant(files, module, *targets, place="web/src/deep"):
    """The file that an import means, in a project that lies in `web/`."""
    tree = Tree(
        {f"web/{path}": text for path, text in (dict.fromkeys(targets, "") | files).items()}
    )
    found = resolver_for("javascript", tree).files(place, module)
    return found[0].removeprefix("web/") if found else None


def vite(aliases, before=""):
    config = f"export default defineConfig(({{ mode }}) => ({{ resolve: {{ alias: {aliases} }} }}))"
    return {"vite.config.ts": f"{before}\n{config}"}


def depending_on(package):
    return {"package.json": f'{{"devDependencies": {{"{package}": "*"}}}}'}


NUXT = {"nuxt.config.ts": "export default defineNuxtConfig({})"}
WEBPACK = """
    const path = require("path")
    function at(folder) { return path.join(__dirname, "..", folder) }
    module.exports = { resolve: { alias: { sails$: at("src/sails/main.js"), "@": at("src") } } }
"""


@pytest.mark.parametrize(
    ("files", "module", "target"),
    [
        (depending_on("@sveltejs/kit"), "$lib/rope", "src/lib/rope.ts"),
        (depending_on("@sveltejs/kit"), "$lib", "src/lib/index.js"),
        (depending_on("@sveltejs/kit"), "$lib/rope.svelte", "src/lib/rope.svelte.ts"),
        ({"svelte.config.js": "let c = { kit: { files: { lib: 'own' } } }"}, "$lib/a", "own/a.js"),
        (
            {"svelte.config.js": "let c = { kit: { alias: { $ui: 'src/ui' } } }"},
            "$ui/a",
            "src/ui/a.js",
        ),
        ({"svelte.config.js": "let c = { kit: { alias: { 'x/*': 'y/*' } } }"}, "x/a", "y/a.js"),
        (NUXT, "~/utils/a", "utils/a.ts"),
        (NUXT | {"app/app.vue": "", "utils/a.ts": ""}, "@/utils/a", "app/utils/a.ts"),
        (NUXT | {"app/app.vue": ""}, "~~/server/a", "server/a.ts"),
        (NUXT | {"app/router.options.ts": ""}, "~/a", "a.ts"),
        (depending_on("nuxt"), "#shared/a", "shared/a.ts"),
        ({"nuxt.config.js": "export default { srcDir: 'client/' }"}, "~/a", "client/a.js"),
        ({"nuxt.config.js": "export default { alias: { k: '~/knots' } }"}, "k/a", "knots/a.js"),
        (depending_on("@vue/cli-service"), "@/Deck", "src/Deck/index.vue"),
        (vite("{ '@': fileURLToPath(new URL('./src', import.meta.url)) }"), "@/a", "src/a.ts"),
        (vite("{ '@': '/src' }"), "@/a", "src/a.ts"),
        (vite("{ '~/': `${path.resolve(__dirname, 'src')}/` }"), "~/a", "src/a.ts"),
        (vite("{ ui: join(top, 'ui') }", "const top: string = resolve('src')"), "ui", "src/ui.ts"),
        (vite("{ ...usual }", "const usual = { k: './knots' }"), "k/a", "knots/a.ts"),
        (vite("[{ find: '@', replacement: resolve('src') }]"), "@/a", "src/a.ts"),
        (vite(r"[{ find: /^@\/(.*)/, replacement: resolve('src/$1') }]"), "@/a", "src/a.ts"),
        ({"package.json": "{}", "build/webpack.base.js": WEBPACK}, "@/a", "src/a.js"),
        ({"package.json": "{}", "build/webpack.base.js": WEBPACK}, "sails", "src/sails/main.js"),
        ({"vue.config.js": "c.resolve.alias.set('a', r('x')).set('b', r('y'))"}, "b/c", "y/c.js"),
        ({"next.config.js": "c.resolve.alias['b'] = path.join(__dirname, 'y')"}, "b/c", "y/c.js"),
        (
            {"astro.config.mjs": "f({ vite: { resolve: { alias: { b: './y' } } } })"},
            "b/c",
            "y/c.js",
        ),
        ({"jsconfig.json": '{"compilerOptions": {"paths": {"b/*": ["./y/*"]}}}'}, "b/c", "y/c.js"),
        ({"package.json": '{"imports": {"#b/*": {"default": "./y/*.js"}}}'}, "#b/c", "y/c.ts"),
    ],
)
def test_an_alias_resolves(files, module, target):
    assert meant(files, module, target) == target


@pytest.mark.parametrize(
    ("files", "module", "decoy"),
    [
        ({"package.json": "{}"}, "$lib/a", "src/lib/a.js"),
        ({"package.json": "{}"}, "@/a", "src/a.js"),
        (vite("{ '@': '/src' }"), "@vue/a", "src/vue/a.js"),
        (vite("{ /* b: './y' */ }", "// alias: { b: './y' }"), "b/c", "y/c.js"),
        ({"package.json": "{}", "webpack.config.js": WEBPACK}, "sails/a", "src/sails/a.js"),
    ],
)
def test_an_alias_that_is_not_set_means_nothing(files, module, decoy):
    assert meant(files, module, decoy) is None


def test_an_alias_holds_only_in_its_own_project():
    assert meant(vite("{ '@': '/src' }"), "@/a", "src/a.ts", place="other/src") is None


def test_of_the_projects_that_a_tsconfig_refers_to_the_one_with_the_file_governs():
    def project(folder):
        paths = f'{{"paths": {{"@/*": ["./{folder}/*"]}}}}'
        return f'{{"include": ["{folder}/**/*.ts"], "compilerOptions": {paths}}}'

    files = {
        "tsconfig.json": '{"references": [{"path": "./node.json"}, {"path": "./app.json"}]}',
        "node.json": project("main"),
        "app.json": project("src"),
    }

    assert meant(files, "@/a", "main/a.ts", "src/a.ts") == "src/a.ts"
    assert meant(files, "@/a", "main/a.ts", "src/a.ts", place="web/main") == "main/a.ts"


@pytest.mark.parametrize(
    "before",
    [
        "const a = b, b = a; const c = [" + "(" * 5000,
        "const a0 = ['x'];" + "".join(f"const a{n + 1} = [...a{n}, ...a{n}];" for n in range(99)),
        "const a0 = 'x';" + "".join(f"const a{n + 1} = a{n} + a{n};" for n in range(999)),
    ],
    ids=["unclosed", "doubling lists", "doubling strings"],
)
def test_a_tangled_definition_costs_no_other_alias(before):
    config = {"vite.config.js": f"export const alias = {{ '@': '/src', b: a99 }}; {before}"}

    assert meant(config, "@/a", "src/a.ts") == "src/a.ts"
