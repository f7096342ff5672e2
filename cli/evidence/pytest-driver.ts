/**
 * Runs pytest under coverage.py, in the project's own interpreter. Each test case is a context of its own, and whatever
 * runs during an import is in none. Its one argument is a JSON file that says what to run and where to report.
 */
export const PYTEST_DRIVER = String.raw`
import importlib, importlib.util, json, os, sys, threading

with open(sys.argv[1], encoding="utf-8") as file:
    request = json.load(file)
root = os.path.realpath(request["root"])


def report(result):
    with open(request["result"], "w", encoding="utf-8") as file:
        json.dump(result, file)


def relative(path):
    return os.path.relpath(os.path.realpath(str(path)), root).replace(os.sep, "/")


def test_of(item):
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    name = getattr(item, "originalname", None) or item.name
    return relative(getattr(item, "path", None) or item.fspath), ".".join(classes + [name])


class Recorder:
    def __init__(self):
        self.context, self.found, self.cases, self.is_complete = "", set(), [], False

    def switch(self, context):
        self.context = context
        measuring.switch_context(context)

    def pytest_collection_finish(self, session):
        self.expected = len(session.items) + len(self.cases)

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.cases[-1]["outcomes"].append("failed" if report.when == "call" else "error")
        elif report.skipped or report.when == "call":
            self.cases[-1]["outcomes"].append(report.outcome if report.outcome != "rerun" else "skipped")

    def pytest_sessionfinish(self, exitstatus):
        self.is_complete = exitstatus in (0, 1, 5) and len(self.cases) == getattr(self, "expected", -1)


def hooks(recorder):
    only, current = request.get("only"), set(request["current"])

    class Hooks:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_make_collect_report(self, collector):
            result = (yield).get_result()
            path = getattr(collector, "path", None) or collector.fspath
            if result.passed or not os.path.isfile(str(path)):
                return
            path = relative(path)
            recorder.found.add(path)
            if only is None or any(each.split("::")[0] == path for each in only):
                recorder.cases.append({"path": path, "name": "", "outcomes": ["error" if result.failed else "skipped"]})

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items):
            wanted = None if only is None else set(only)
            kept = []
            for item in items:
                path, name = test_of(item)
                test = path + "::" + name
                recorder.found.add(test)
                if test not in current and (wanted is None or test in wanted or path in wanted):
                    kept.append(item)
            items[:] = kept

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_protocol(self, item):
            path, name = test_of(item)
            recorder.cases.append({"path": path, "name": name, "outcomes": []})
            recorder.switch(str(len(recorder.cases) - 1))
            yield
            recorder.switch("")

    return Hooks()


def keep_imports_out(recorder):
    load = importlib._bootstrap._load_unlocked

    def load_outside_tests(spec):
        context = recorder.context
        if not context or threading.current_thread() is not threading.main_thread():
            return load(spec)
        recorder.switch("")
        try:
            return load(spec)
        finally:
            recorder.switch(context)

    # Warnings pass over the frames of importlib, by their file name.
    load_outside_tests.__code__ = load_outside_tests.__code__.replace(co_filename=load.__code__.co_filename)
    importlib._bootstrap._load_unlocked = load_outside_tests


if __name__ == "__main__":
    missing = [name for name in ("pytest", "coverage") if not importlib.util.find_spec(name)]
    if missing:
        report({"missing": missing})
        sys.exit()
    import coverage, pytest

    # Of the project's settings for coverage, only this bears on what is true.
    concurrency = [each for each in coverage.Coverage(data_file=None).get_option("run:concurrency") or [] if each != "multiprocessing"]
    measuring = coverage.Coverage(data_file=None, config_file=False, source=[root], concurrency=concurrency or None)
    measuring.set_option("run:disable_warnings", ["no-data-collected", "already-imported", "couldnt-parse"])
    words = request["words"]
    if importlib.util.find_spec("pytest_cov"):
        words.append("--no-cov")
    if importlib.util.find_spec("xdist"):
        words += ["-n", "0"]

    sys.path[0] = os.getcwd()
    sys.argv[1:] = words
    recorder = Recorder()
    keep_imports_out(recorder)
    measuring.start()
    pytest.main(words, plugins=[recorder, hooks(recorder)])
    measuring.stop()

    if recorder.is_complete:
        data, lines = measuring.get_data(), {}
        for path in data.measured_files():
            name = relative(path)
            for line, contexts in data.contexts_by_lineno(path).items():
                for context in contexts:
                    lines.setdefault(context, {}).setdefault(name, []).append(line)
        report({"found": sorted(recorder.found), "cases": recorder.cases, "lines": lines})
    sys.stdout.flush()
    # A thread that a test left behind must not keep the run alive.
    import atexit
    atexit._run_exitfuncs()
    os._exit(0)
`;
