"""The console's requests: signing in and out, and the checks before every page."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from api.calls import messages, problems
from api.calls.routes import ROUTE_OF
from api.calls.throttle import Throttle
from api.console import auth, site
from api.console.page_request import ROOT, PageRequest, query_string
from api.console.rendering import HEADERS, View
from application.access import sign_ins
from application.access.authentication import authenticate
from application.core.context import Context, Services
from application.entities import workspaces
from domain.access.token import Caller
from domain.errors import Refusal, Unauthenticated

STATIC = StaticFiles(directory=Path(__file__).with_name("static"))
FORM_FIELDS = 20

Form = Mapping[str, str]
Answer = Callable[[Request, Form], Response]


class Console:
    def __init__(self, services: Services, entry: auth.ConsoleAuth, throttle: Throttle) -> None:
        self._services, self._auth, self._throttle = services, entry, throttle

    def handlers(self) -> Iterator[tuple[str, str, Callable[[Request], Awaitable[Response]]]]:
        """Each method and path, with what answers there."""
        answers: list[tuple[str, str, Answer]] = [
            ("GET", "/", self._greet),
            ("POST", "/", self._sign_in),
            ("POST", "/sign-out", self._sign_out),
            *((method, path, partial(self._show, page)) for method, path, page in site.PAGES),
            ("GET", ROOT + "/{rest:path}", partial(self._show, _no_such_page)),
        ]
        for method, path, answer in answers:
            yield method, path, partial(self._handle, answer)

    async def _handle(self, answer: Answer, request: Request) -> Response:
        try:
            self._auth.check_host(request)
            form = await self._form(request) if request.method == "POST" else {}
            response = await run_in_threadpool(answer, request, form)
        except Unauthenticated as refusal:
            wanted = _address(request) if request.method == "GET" else ROOT
            response = _sign_in_page(wanted, refusal)
        except Refusal as refusal:
            problem = problems.problem_of(refusal)
            response = View("turned_away", problem.status, problem=problem).render()
        response.headers.update(HEADERS)
        return response

    async def _form(self, request: Request) -> Form:
        """Read a form. A large one is read only after the caller has been authenticated."""
        auth.check_origin(request)
        if not messages.is_small(request):
            await run_in_threadpool(self._caller, request)
        body = await messages.read_body(request, self._services.limits)
        try:
            pairs = parse_qsl(body.decode(), errors="strict", max_num_fields=FORM_FIELDS)
        except ValueError as error:
            raise problems.Malformed(f"The form cannot be read: {error}.") from error
        for name, value in pairs:
            messages.refuse_nul(value, f"The field `{name}`")
        return {name: value.replace("\r\n", "\n") for name, value in pairs}

    def _caller(self, request: Request) -> Caller:
        secret = auth.session_of(request)
        if (caller := self._auth.local_caller(secret, self._services.now())) is None:
            caller = sign_ins.signed_in_as(self._services, secret)
            self._throttle.admit(caller.token.id)
        request.state.caller = caller
        return caller

    def _greet(self, request: Request, form: Form) -> Response:
        onward = _onward(request.query_params.get("next"))
        if ticket := request.query_params.get("ticket"):
            try:
                secret = self._auth.redeem(ticket, self._services.now() + sign_ins.LIFETIME)
                return self._with_session(request, onward, secret)
            except Unauthenticated as refusal:
                return onward if self._is_signed_in(request) else _sign_in_page(ROOT, refusal)
        return onward if self._is_signed_in(request) else _sign_in_page(ROOT)

    def _is_signed_in(self, request: Request) -> bool:
        with suppress(Unauthenticated):
            return bool(self._caller(request))
        return False

    def _sign_in(self, request: Request, form: Form) -> Response:
        try:
            bearer = authenticate(self._services, form.get("token", "").strip())
            self._throttle.admit(bearer.token.id)
            request.state.caller = bearer
            ROUTE_OF[workspaces.list_workspaces].admit(bearer, {})  # which every page calls
            secret = sign_ins.sign_in(self._services, bearer)
        except Refusal as refusal:
            return _sign_in_page(form.get("next", ROOT), refusal)
        return self._with_session(request, _onward(form.get("next")), secret)

    def _sign_out(self, request: Request, form: Form) -> Response:
        auth.check_form(auth.session_of(request), form)
        return self._with_session(request, RedirectResponse("/", 303), None)

    def _with_session(self, request: Request, response: Response, secret: str | None) -> Response:
        """End the sign-in whose cookie this replaces: nobody could sign it out afterwards."""
        if replaced := auth.cookie_of(request):
            self._auth.sign_out(replaced)
            sign_ins.sign_out(self._services, replaced)
        return auth.with_session(request, response, secret)

    def _show(self, page: site.Page, request: Request, form: Form) -> Response:
        context, secret = Context(self._services, self._caller(request)), auth.session_of(request)
        if request.method == "POST":
            auth.check_form(secret, form)
        query = {name: given[-1].strip() for name, given in messages.query_of(request).items()}
        filled = {name: value for name, value in query.items() if value}
        page_request = PageRequest(context, request.path_params, filled, form)
        try:
            answer = page(page_request)
        except Refusal as refusal:
            problem = problems.problem_of(refusal)
            answer = View("refusal", problem.status, problem=problem)
        if isinstance(answer, Response):
            return answer
        frame = site.frame(page_request, quote(request.scope["path"], safe="/:"))
        return answer.render(frame | {"csrf": auth.csrf_token(secret)})


def _no_such_page(page_request: PageRequest) -> View:
    return View("refusal", 404, problem=problems.problem(404, "There is no page at this address."))


def _sign_in_page(wanted: str, refusal: Refusal | None = None) -> Response:
    status = problems.problem_of(refusal).status if refusal else 200
    return View("sign_in", status, wanted=wanted, refusal=refusal).render()


def _address(request: Request) -> str:
    return quote(request.scope["path"], safe="/:") + query_string(request.query_params)


def _onward(wanted: str | None) -> Response:
    """Redirect to the wanted page if it is one of the console's, and otherwise to its root."""
    return RedirectResponse(wanted if wanted and wanted.startswith(f"{ROOT}/") else ROOT, 303)
