"""Which repository a checkout is of, and the name that a new one gets."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from application.core.context import Context, Request
from application.core.session import Reading, reading, writing
from application.maps.resemblance import Sample, shares_files, shares_history, stored_map
from domain.entities.configuration import WORKFLOW, Workflow
from domain.errors import Conflict
from domain.identity import Id, short_id
from domain.maps.repository_identity import IDENTITIES, STREAM, Identity, Known, identify, is_same

SUFFIX_CHARACTERS = 6

_SUFFIX = re.compile(rf"-[a-z2-7]{{{SUFFIX_CHARACTERS}}}$")


class FindRepository(Request, frozen=True):
    repository: Id
    """The name that it is to have if it is new."""
    identity: Identity
    also_called: Annotated[tuple[Id, ...], Meta(max_length=8)] = ()
    """Other names under which it may have been mapped."""
    sample: Sample | None = None
    """Send it when an answer asks for it."""
    exactly: bool = False
    """Have that name or none. It is refused if another repository has it."""
    force: bool = False
    """With `exactly`, make the checkout one of that repository's, whatever it seems to be."""
    workflow_ref: Id | None = None
    """Give the repository a workflow of its name, with this `external_ref`."""


class Named(Struct, frozen=True):
    repository: str
    is_new: bool = False
    """The workspace has no such repository, and this is the name that it would get."""
    instead_of: str | None = None
    """The name that a new repository would have had, were it not taken."""
    is_recorded: bool = False
    """Identifying it would record nothing."""
    needs_sample: bool = False
    """Nothing is decided. Ask again with a `sample`."""


def find_repository(context: Context, request: FindRepository) -> Named:
    """Say which repository a checkout is of. It records nothing."""
    return _Naming(reading(context, request), request).named()


def identify_repository(context: Context, request: FindRepository) -> Named:
    """Record which repository a checkout is of, so that no other can take its name."""
    before = reading(context, request)
    named = _Naming(before, request).named()
    if named.is_recorded or named.needs_sample:
        return named
    with writing(context, request) as session:
        if (last := session.last(STREAM)) and last.position > before.position:
            named = _Naming(session, request).named()
        if named.needs_sample:
            return named
        name, known = named.repository, session.load(IDENTITIES, STREAM)
        session.append(STREAM, identify(known, name, request.identity))
        if _lacks_workflow(session, request, name):
            workflow = Workflow(repositories=(name,), external_ref=request.workflow_ref)
            session.save(WORKFLOW, name, workflow)
    return replace(named, is_recorded=True)


def _lacks_workflow(session: Reading, request: FindRepository, name: str) -> bool:
    return bool(request.workflow_ref) and not (request.exactly or session.saved(WORKFLOW, name))


class _Naming:
    def __init__(self, session: Reading, request: FindRepository) -> None:
        self._session = session
        self._request = request
        self._identity = request.identity
        self._names = (request.repository, *request.also_called)
        self._known = session.load(IDENTITIES, STREAM)
        self._made_here = [name for name in self._of_this_folder() if self._is_linked(name)]

    def named(self) -> Named:
        request, wanted = self._request, self._request.repository
        if request.exactly and (request.force or not self._exists(wanted)):
            return self._answer(wanted)
        for name in [wanted] if request.exactly else self._candidates():
            verdict = self._verdict(name)
            if verdict is None and request.sample is None:
                return Named(name, needs_sample=True)
            if verdict or (verdict is None and self._resembles(name, request.sample or Sample())):
                return self._answer(name)
        if request.exactly:
            raise Conflict(
                f"The repository {wanted!r} has another remote or history than this checkout. "
                "Choose another name or, if they are one repository, add --force."
            )
        free = next(filter(self._is_free, self._new_names()))
        return Named(free, is_new=True, instead_of=None if free == wanted else wanted)

    def _answer(self, name: str) -> Named:
        return Named(
            name,
            is_new=not self._exists(name),
            is_recorded=not identify(self._known, name, self._identity)
            and not _lacks_workflow(self._session, self._request, name),
        )

    def _candidates(self) -> list[str]:
        """The likeliest first. Commits and files count only if a name or path agrees."""
        names, folder = self._names, self._identity.folder
        certain = [name for name, one in self._known.items() if is_same(one, self._identity)]
        at_path = [name for name, one in self._known.items() if folder in one.folders]
        every = dict.fromkeys([*certain, *self._made_here, *at_path, *filter(self._exists, names)])

        def distance(name: str) -> tuple[bool, int, bool, bool]:
            spellings = name, _SUFFIX.sub("", name)
            rank = min((names.index(one) for one in spellings if one in names), default=len(names))
            return not self._is_here(name), rank, name not in certain, name not in names

        return sorted(every, key=distance)

    def _verdict(self, name: str) -> bool | None:
        if name not in self._known:
            return None
        known = self._known[name]
        if name in self._made_here:
            known = known.plus(Identity(place=self._identity.place))
        return is_same(known, self._identity)

    def _resembles(self, name: str, sample: Sample) -> bool:
        session, is_here = self._session, self._is_here(name)
        stored = stored_map(session, name)
        if stored is None or (is_here and stored.commit is None):
            return is_here or (self._request.exactly and name not in self._known)
        if shares_history(session, stored, sample):
            return True
        both_have_history = stored.commit and self._identity.root and sample.commits
        files_decide = is_here or (not both_have_history and self._may_be_a_copy(name))
        return files_decide and shares_files(session, stored, sample)

    def _may_be_a_copy(self, name: str) -> bool:
        """Whether shared files may decide. Alone they cannot: new projects often share most."""
        if self._request.exactly or self._identity.folder in self._known.get(name, Known()).folders:
            return True
        is_of_another_folder = self._request.workflow_ref and self._workflow_ref(name)
        return name not in self._known and not is_of_another_folder

    def _is_here(self, name: str) -> bool:
        places = self._known.get(name, Known()).places
        return name in self._made_here or self._identity.place in places

    def _exists(self, name: str) -> bool:
        catalog = self._session.catalog
        return name in self._known or bool(catalog.refs(name))

    def _is_free(self, name: str) -> bool:
        """A repository that is to get a workflow cannot have the name of one for other work."""
        workflow = self._session.find(WORKFLOW, name) if self._request.workflow_ref else None
        is_for_other_work = workflow and (
            workflow.external_ref or name not in workflow.repositories
        )
        return not (is_for_other_work or self._exists(name))

    def _new_names(self) -> Iterator[str]:
        identity, wanted = self._identity, self._request.repository
        yield wanted
        key = next(iter(identity.remotes), identity.root or identity.place)
        for tried in count():
            yield f"{wanted[:120]}-{short_id(key, tried, length=SUFFIX_CHARACTERS)}"

    def _of_this_folder(self) -> Iterator[str]:
        """The names under which a folder may have a workflow though it was never identified."""
        if ref := self._request.workflow_ref:
            for name in self._names:
                yield from (name, f"{name}-{short_id(ref, length=SUFFIX_CHARACTERS)}")

    def _is_linked(self, name: str) -> bool:
        return self._workflow_ref(name) == self._request.workflow_ref

    def _workflow_ref(self, name: str) -> str | None:
        workflow = self._session.find(WORKFLOW, name)
        return workflow.external_ref if workflow else None
