from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    pass


class Charge(Base):
    __tablename__ = "charges"

    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str]
    amount_cents: Mapped[int]
    status: Mapped[str]


class AuditEntry(Base):
    __tablename__ = "audit_entries"

    id: Mapped[int] = mapped_column(primary_key=True)
    message: Mapped[str]
