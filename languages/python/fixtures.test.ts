import { expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const FILES = {
  'app.py': 'class Server:\n    def stop(self): ...\nclass Store:\n    def stop(self): ...',
  'conftest.py': `
import pytest
from app import Server, Store
@pytest.fixture
def server():
    yield Server()  # -> app.py::Server
@pytest.fixture(name="store")
def make_store(server) -> Store: ...
`,
  'other/conftest.py': 'import pytest\n@pytest.fixture\ndef far(): ...',
  'tests/test_a.py': `
import pytest
from app import Store
def test_types(server, store, far, tmp_path):
    server.stop()  # -> app.py::Server.stop
    store.stop()  # -> app.py::Store.stop
@pytest.mark.parametrize("server", [1])
@pytest.mark.usefixtures("store")
def test_given(server):
    server.stop()
def helper(server):
    server.stop()
class TestOwn:
    @pytest.fixture
    def server(self):
        return Store()  # -> app.py::Store
    def test_nearest(self, server):
        server.stop()  # -> app.py::Store.stop
`,
};

test('a parameter of a test or fixture is the nearest fixture of that name', async () => {
  const linked = await checkCalls(FILES);
  expect(linked.edgesOfType('REFERENCES').filter((edge) => !edge.includes('-> app.py'))).toEqual([
    'conftest.py::make_store -> conftest.py::server',
    'tests/test_a.py::TestOwn.test_nearest -> tests/test_a.py::TestOwn.server',
    'tests/test_a.py::test_given -> conftest.py::make_store',
    'tests/test_a.py::test_types -> conftest.py::make_store',
    'tests/test_a.py::test_types -> conftest.py::server',
  ]);
});

test('a nearer conftest.py takes over when it appears', async () => {
  const linked = await checkCalls(FILES);
  await linked.update({ ...FILES, 'tests/conftest.py': FILES['other/conftest.py'].replace('far', 'server') });
  expect(linked.edgesOfType('REFERENCES')).toContain('tests/test_a.py::test_types -> tests/conftest.py::server');
});
