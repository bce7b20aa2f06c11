"""JPA's entities, and Spring Data's repositories."""

import re
from collections.abc import Iterator

from domain.maps.clues import Clue, Gateway
from domain.maps.facts import PartKind
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.orm import Verb, accesses, snake_case, table_of

_ENTITY = re.compile(r"@Entity\b")
_NAMED = re.compile(r'@Table\s*\((?:[^()]*?\bname\s*=\s*)?\\?"+(\w+)')
_REPOSITORY = re.compile(r"\bextends\s+\w*Repository<(\w+)")
_VERBS = (
    Verb(r"(?P<model>\w+Repo\w*)\.(save|delete|remove|update|insert)\w*", writes=True),
    Verb(r"(?P<model>\w+Repo\w*)\.(find|get|read|query|search|stream|count|exists)\w*"),
    Verb(r"(EntityManager|Session)\.(persist|merge|remove)", writes=True),
    Verb(r"(EntityManager|Session)\.(find|getReference)"),
    Verb(r"(?P<model>[A-Z]\w*)\.(save|delete)\w*", writes=True),
    Verb(r"(?P<model>[A-Z]\w*)\.(findAll|findBy|countBy|existsBy)\w*"),
)


def models(source: Source) -> Iterator[Clue]:
    for part in source.parts(PartKind.CLASS):
        if source.find(_ENTITY, part.signature):
            named = source.find(_NAMED, part.signature)
            yield table_of(part, named[1] if named else snake_case(part.name))
        elif repository := source.find(_REPOSITORY, part.signature):
            yield Gateway(part.lines[0], repository[1])


FRAMEWORKS = (
    Framework(models, ["java"], signs=["@Entity", "Repository<"]),
    Framework(
        accesses(_VERBS),
        ["java"],
        signs=["Repo", "EntityManager", ".save", ".delete", ".find", "By"],
    ),
)
