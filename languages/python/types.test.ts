import { describe, expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const ANIMALS = `
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
`;
const check = (text) => checkCalls({ 'main.py': `import typing as t\nfrom typing import *\n${ANIMALS}${text}` });

describe('annotations', () => {
  test.each([
    ['Optional[Cat]', 'x'],
    ['"Cat | None"', 'x'],
    ['t.Annotated["Cat", 1]', 'x'],
    ['type[Cat]', 'x()'],
    ['Callable[[int], Cat]', 'x(1)'],
    ['tuple[Dog, Cat]', 'x[1]'],
    ['t.Tuple[Cat, ...]', 'x[5]'],
    ['List[Cat]', 'x[1:][-1]'],
    ['Dict[Dog, Cat]', 'x.get(1)'],
    ['"Mapping[str, Sequence[Cat]]"', 'x["a"][0]'],
    ['Iterable[Cat]', 'next(iter(sorted(x)))'],
    ['set[Cat]', 'max(list(x))'],
    ['Deque[Cat]', 'x.popleft()'],
    ['Coroutine[Dog, Dog, Cat]', '(await x)'],
    ['Dog', 'cast("Cat", x)'],
  ])('%s gives a Cat as %s', (type, use) => check(`async def f(x: ${type}):\n    ${use}.speak()  # -> Cat.speak`));

  test('Any does not fall back to the value', () => check('pet: Any = Cat()  # -> Cat\ndef f():\n    pet.speak()'));

  test('aliases, type variables and Self', () =>
    check(`
T = TypeVar("T")
Bounded = TypeVar("Bounded", bound="Dog")
Pets = list[Cat]
Pair: TypeAlias = "tuple[T, T]"
type Many[X] = list[X]
class Box(Generic[T]):
    def get(self) -> T: ...
    def same(self) -> Self: ...
class Crate[X](Box[X]): ...
def f(a: Pets, b: Pair[Dog], c: Many[Cat], d: Crate[Dog], e: Bounded):
    a[0].speak()  # -> Cat.speak
    b[0].speak()  # -> Dog.speak
    c[0].speak()  # -> Cat.speak
    d.same().get().speak()  # -> Box.same, Box.get, Dog.speak
    e.speak()  # -> Dog.speak
`));

  test("a project's own Union or cast is nothing special", () =>
    check(`
class Union:
    def speak(self): ...
def cast(a, b): ...
def f(x: Union):
    x.speak()  # -> Union.speak
    cast(Cat, x).speak()  # -> cast
`));

  test('names in annotations are references, and literals are not', async () => {
    const linked = await check('def f(a: "list[Cat]", b: Literal["Dog"]): ...');
    expect(linked.edgesOfType('REFERENCES')).toEqual(['main.py::f -> main.py::Cat']);
  });

  test('fields of named tuples and typed dictionaries', () =>
    check(`
class Row(NamedTuple):
    cat: Cat
    dog: Dog
class Home(TypedDict):
    cat: Cat
    dog: Dog
def f(row: Row, home: Home, key):
    _, dog = row
    dog.speak()  # -> Dog.speak
    home["dog"].speak()  # -> Dog.speak
    home.get("cat").speak()  # -> Cat.speak
    home[key].speak()
`));
});

describe('flow', () => {
  test('a local reads the assignments that reach it', () =>
    check(`
def f(flag):
    pet = Cat()  # -> Cat
    pet.speak()  # -> Cat.speak
    if flag:
        pet = Dog()  # -> Dog
        pet.speak()  # -> Dog.speak
        return
    pet.speak()  # -> Cat.speak
    while flag:
        pet.speak()  # -> Cat.speak, Dog.speak
        pet = Dog()  # -> Dog
    pet = flag
    pet.speak()
`));

  test('conditions narrow names and attributes', () =>
    check(`
def is_dog(x) -> TypeGuard[Dog]: ...
def f(pet: Cat | Dog, other, home):
    isinstance(home.pet, Dog) and home.pet.speak()  # -> Dog.speak
    home = other
    home.pet.speak()
    if is_dog(other):  # -> is_dog
        other.speak()  # -> Dog.speak
    match home:
        case Cat() as cat:
            cat.speak()  # -> Cat.speak
        case _:
            home.speak()
    if not isinstance(pet, Cat):
        return pet.speak()  # -> Dog.speak
    pet.speak()  # -> Cat.speak
    assert type(other) is Dog
    other.speak()  # -> Dog.speak
`));

  test('a declared type outlasts an unknown value, and a new object refines it', () =>
    check(`
class Lion(Cat):
    def speak(self): ...
def f(pet: Cat, make):
    pet = make()
    pet.speak()  # -> Cat.speak
    pet = Lion()  # -> Lion
    pet.speak()  # -> Lion.speak
`));

  test('loops unpack what containers hold', () =>
    check(`
def f(cats: list[Cat], dogs: dict[str, Dog]):
    for index, cat in enumerate(cats):
        cat.speak()  # -> Cat.speak
    for first, (name, second) in zip(cats, dogs.items()):
        second.speak()  # -> Dog.speak
    sorted(cats, key=lambda each: each.speak())  # -> Cat.speak
    head, *rest = cats
    rest[0].speak()  # -> Cat.speak
`));
});

describe('inferred results', () => {
  test('generators, coroutines and context managers', () =>
    check(`
from contextlib import asynccontextmanager, contextmanager
def cats():
    yield Cat()  # -> Cat
async def dogs():
    yield Dog()  # -> Dog
async def fetch():
    return Dog()  # -> Dog
@contextmanager
def borrowed():
    yield from cats()  # -> cats
@asynccontextmanager
async def rented() -> AsyncIterator[Dog]:
    yield
async def f():
    (await fetch()).speak()  # -> fetch, Dog.speak
    fetch().speak()  # -> fetch
    async for dog in dogs():  # -> dogs
        dog.speak()  # -> Dog.speak
    with borrowed() as cat:  # -> borrowed
        cat.speak()  # -> Cat.speak
    async with rented() as other:  # -> rented
        other.speak()  # -> Dog.speak
`));

  test('attributes, properties, class methods and enums', () =>
    check(`
import enum, functools
class Home:
    def __init__(self, dog: Dog):
        self.dog = dog
    @functools.cached_property
    def cat(self):
        return Cat()  # -> Cat
    @classmethod
    def build(cls):
        return cls(None)
    @staticmethod
    def free(self):
        self.build()
class Size(enum.Enum):
    SMALL = 1
    def label(self): ...
Home.build().dog.speak()  # -> Home.build, Dog.speak
Home(None).cat.speak()  # -> Home, Cat.speak
Size.SMALL.label()  # -> Size.label
`));

  test('methods of builtins never lead into the project, and count as known', async () => {
    const linked = await check(
      'def get(): ...\ndef f():\n    {}.get(1), "a b".split()[0].upper(), len([]), ValueError()',
    );
    expect(linked.unresolved).toEqual([]);
  });
});
