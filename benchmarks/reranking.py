"""What the model in SATCHEL_MODEL does to a pack's accuracy and time, beside rule order."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec.structs import replace

from api.calls.batch import Batch, Command
from api.calls.routes import run_batch
from api.checkouts.client import open_checkout, wire_client
from api.cli.output import remark, table
from api.clients.local import LocalClient
from api.settings import read_settings
from api.wiring import wire
from application.packs.evaluation import accuracy, answer_of, depth, measures, score
from application.packs.stored import Pack
from application.runs import checkpoints
from benchmarks.cases import clone_of, oldest_first, read_cases


def main(
    cases: Annotated[Path, typer.Argument(help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
) -> None:
    ordered = oldest_first(read_cases(cases), clones)
    made: dict[bool, list[tuple[Pack, float]]] = {False: [], True: []}
    with TemporaryDirectory() as home:
        settings = replace(read_settings(), home=Path(home))
        client = wire_client(LocalClient(wire(settings)), settings)
        for case in ordered:
            checkout = open_checkout(settings, clone_of(clones, case).folder, case.base_commit)
            client.index(checkout, None, None)
            for rerank, packs in made.items():
                client.call(
                    run_batch, Batch((Command("PUT", "/switches/default", {"rerank": rerank}),))
                )
                started = time.perf_counter()
                packs.append((client.pack(checkout, case.text), time.perf_counter() - started))
            # Two cases can have the same text, and would then share a run and its choice.
            client.call(checkpoints.cancel, checkpoints.Cancel(made[True][-1][0].run))
            remark(f"{len(made[True])}/{len(ordered)} {case.id}: {made[True][-1][0].order}")

    rows = []
    for name, packs in zip(("rule", "model"), made.values(), strict=True):
        pairs = [(pack, case) for (pack, _), case in zip(packs, ordered, strict=True)]
        depths = [depth((item.path for item in pack.items), case) for pack, case in pairs]
        lines = measures([score(answer_of(pack.items), case) for pack, case in pairs]).lines
        rows.append(
            (
                name,
                sum(pack.order == name for pack, _ in packs),
                " / ".join(map(str, accuracy(depths).values())),
                lines,
                f"{median(seconds for _, seconds in packs):.2f}",
            )
        )
    print(table(("ORDER", "CASES", "ACC@1/3/5/10", "LINES", "MEDIAN SECONDS"), rows))


if __name__ == "__main__":
    typer.run(main)
