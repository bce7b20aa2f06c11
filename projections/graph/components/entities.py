"""Data entities, and what reads and writes them. Tables of one name are one entity."""

from msgspec.structs import replace

from domain.maps.clues import Access, Gateway, Table
from domain.packs.corpus import Relation, Shape
from projections.graph.components.component import Component, ComponentCollector, declared
from projections.graph.linking.outline import Symbol


def detect_entities(collector: ComponentCollector) -> None:
    by_name: dict[str, str] = {}
    by_model: dict[Symbol | None, str] = {}
    tables = [(one.clue, one) for one in collector.clues if isinstance(one.clue, Table)]
    # A model says what a table is now, where a migration says what it once was.
    for table, found in sorted(tables, key=lambda pair: not pair[0].model):
        entity = declared(Shape.DATA_ENTITY, table.name.lower(), found)
        aliases = (table.model,) if table.model else ()
        key = collector.add(replace(entity, lines=(table.line, table.last_line), aliases=aliases))
        collector.add_edge(found, Relation.DEPENDS_ON, key)
        by_name[entity.name] = key
        if table.model:
            by_name.setdefault(table.model.lower(), key)
            by_model[Symbol(found.file, found.part)] = key
    for found in collector.clues:
        if isinstance(found.clue, Gateway) and found.target in by_model:
            by_model[Symbol(found.file, found.part)] = by_model[found.target]
    for found in collector.clues:
        if isinstance(access := found.clue, Access):
            name = access.table.lower()
            known = by_name.get(name) if name else by_model.get(found.target)
            if known or (name and access.certain):
                key = known or collector.add(Component(Shape.DATA_ENTITY, name))
                relation = Relation.WRITES if access.writes else Relation.READS
                collector.add_edge(found, relation, key, certain=access.certain)
