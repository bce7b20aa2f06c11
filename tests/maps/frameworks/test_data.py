import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

FILES = {
    "sql/schema.sql": """
        -- CREATE TABLE commented_out (id int);
        create table if not exists public."ledger" (id int);
    """,
    "sql/report.py": '''
        def report(db):
            """Select a month from the calendar."""
            db.run("""
                WITH recent AS (SELECT EXTRACT(DAY FROM posted) FROM ledger)
                SELECT * FROM recent JOIN branches ON note = 'moved from savings'
                FOR UPDATE -- keeps others from writing
            """)
            db.run("SELECT 1 FROM information_schema.columns")

        def settle(db):
            print("update the ledger from scratch")
            db.run("UPDATE ledger "
                   "SET id = 1")

        def purge(db):
            db.run("delete from ledger")
    ''',
    "django/blog/__init__.py": "",
    "django/blog/models.py": """
        from django.db import models

        class Stamped(models.Model):
            class Meta:
                abstract = True

        class Post(Stamped):
            title = models.CharField()

        class Author(AbstractUser):
            pass

        class Length(Func):
            output_field = models.IntegerField()

            def takes(self, model: models.Model): ...

        class Tag(models.Model):
            class Meta:
                db_table = "labels"
    """,
    "django/blog/views.py": """
        from blog.models import Post, Tag

        def listing():
            return Post.objects.filter(title="")

        def label():
            Tag.objects.create()

        def prune():
            Post.objects.filter(title="").delete()
    """,
    "alchemy/models.py": """
        from sqlalchemy import select

        class Account(Base):
            __tablename__ = "accounts"

        def balance(session):
            return session.scalars(select(Account))

        def enrol(session):
            session.add(Account())
    """,
    "prisma/schema.prisma": """
        model CartItem { // one line of a cart
          id Int @id
          @@map("cart_items")
        }
    """,
    "prisma/cart.ts": """
        function list() { return prisma.cartItem.findMany() }
        function add() { return prisma.cartItem.create({}) }
    """,
    "jpa/src/main/java/vet/PetOwner.java": "package vet;\n@Entity\nclass PetOwner {}",
    "jpa/src/main/java/vet/Owners.java": """
        package vet;
        interface Owners extends JpaRepository<PetOwner, Long> {}
    """,
    "jpa/src/main/java/vet/Desk.java": """
        package vet;
        class Desk {
            private Owners owners;
            void look() { owners.findAll(); }
            void admit(PetOwner owner) { owners.save(owner); }
        }
    """,
    "gorm/store.go": """
        package store

        import "gorm.io/gorm"

        type Category struct { gorm.Model }

        func All(db *gorm.DB) { db.Find(&[]Category{}) }

        func Add(db *gorm.DB) {
            db.Create(&Category{})
        }
    """,
}
USES = {
    "sql": {
        "report reads ledger",
        "report reads branches",
        "settle writes ledger",
        "purge possibly writes ledger",
    },
    "django": {
        "listing reads blog_post",
        "label writes labels",
        "prune reads blog_post",
        "prune writes blog_post",
    },
    "alchemy": {"balance reads accounts", "enrol writes accounts"},
    "prisma": {"list reads cart_items", "add writes cart_items"},
    "jpa": {"Desk.look reads pet_owner", "Desk.admit writes pet_owner"},
    "gorm": {"All reads categories", "Add writes categories"},
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    return Mapped(Store(folder / "home"), Repo(folder / "shop").write(FILES))


@pytest.mark.parametrize("library", USES)
def test_each_read_and_write_reaches_its_table(mapped, library):
    found = {
        " ".join([user.partition("::")[2], *doubt, relation, table.partition(":")[2]])
        for relation in ("reads", "writes")
        for user, doubt, table in mapped.ends(relation)
        if user.startswith(f"{library}/")
    }

    assert found == USES[library]


def test_nothing_else_passes_for_a_table(mapped):
    used = {use.split()[-1] for uses in USES.values() for use in uses}

    assert mapped.named("data-entity") == used | {"blog_author"}


def test_a_session_is_no_model_and_a_core_table_is_one(store, repo):
    text = """
        from sqlalchemy import Table
        from sqlalchemy.orm import Session

        audit = Table("audit", metadata)

        class User(Base):
            __tablename__="users"

        def listing(db: Session):
            return db.query(User).all()

        def note():
            return audit.insert()

        class UserSession(Base):
            __tablename__ = "visits"

        def visits():
            return UserSession.query.all()

        def others():
            return DBSession.query(User).all()
    """

    assert not Mapped(store, repo.write({"a.py": text})).lacks(
        "a.py::listing reads data-entity:users",
        "a.py::note writes data-entity:audit",
        "a.py::visits reads data-entity:visits",
        "a.py::others reads data-entity:users",
    )
