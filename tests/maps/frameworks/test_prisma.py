import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

CALLS = {
    "prisma.client.boatTrip.create({})": "writes",
    "this.prismaService.boatTrip.updateMany({})": "writes",
    "(await getPrisma()).boatTrip.upsert({})": "writes",
    "context.db.boatTrip\n    .findUniqueOrThrow({})": "reads",
    "prisma?.boatTrip.count()": "reads",
    "const { client } = prisma; client.boatTrip.delete({})": "writes",
    "const orm = new PrismaClient(); orm.boatTrip.createManyAndReturn({})": "writes",
    "prisma.$transaction(async (within) => within.boatTrip.update({}))": "writes",
    "const { orm } = await import('./prisma'); orm.boatTrip.count()": "reads",
    "store.boatTrip.findMany()": "possibly reads",
    "prisma.ready(); store.boatTrip.create({ data })": "possibly writes",
    "prisma.ready(); client.messages.create({ model })": None,
    "const one = await prisma.boatTrip; cache.boatTrip.delete(one)": None,
    "prisma.ready(); store.unknown.findMany()": None,
    "db.boatTrip.createdAt()": None,
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prisma")
    files = {f"{n}.ts": f"async function run() {{\n  {call}\n}}" for n, call in enumerate(CALLS)}
    files["schema.prisma"] = 'model BoatTrip {\n  id Int @id\n  @@map("trips")\n}'
    return Mapped(Store(folder / "home"), Repo(folder / "port").write(files))


@pytest.mark.parametrize(("number", "call"), list(enumerate(CALLS)))
def test_a_call_on_a_client_reads_or_writes_however_the_client_is_held(mapped, number, call):
    start = f"{number}.ts::run "
    found = [edge.removeprefix(start) for edge in mapped.edges if edge.startswith(start)]

    assert found == ([f"{CALLS[call]} data-entity:trips"] if CALLS[call] else [])
