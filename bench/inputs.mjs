import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { accessInputs } from './inputs/access.mjs';
import { browsingInputs } from './inputs/browsing.mjs';
import { endpointInputs } from './inputs/endpoints.mjs';
import { historyInputs } from './inputs/history.mjs';
import { organisationInputs } from './inputs/organisation.mjs';
import { pageInputs } from './inputs/pages.mjs';
import { structureInputs } from './inputs/structure.mjs';
import { summarizerInputs } from './inputs/summarizer.mjs';
import { markInputs } from './inputs/marks.mjs';
import { intentInputs } from './inputs/intent.mjs';
import { integrationInputs } from './inputs/integration.mjs';
import { reasoningInputs } from './inputs/reasoning.mjs';
import { ruleInputs } from './inputs/rules.mjs';
import { evidenceInputs } from './inputs/evidence.mjs';
import { alignmentInputs } from './inputs/alignment.mjs';
import { findingInputs } from './inputs/findings.mjs';
import { coverageInputs } from './inputs/coverage.mjs';
import { checkoutOf, scratch, spread } from './repositories.mjs';

let made = 0;

/** For each operation, what prepares its `n`th call and gives the input. The preparation is not timed. */
export function inputsFor(product, subjects) {
  const { functions, files, phrases } = subjects;
  const id = (n) => spread(functions, n).id;
  const addRemote = async () => {
    const { name, job } = JSON.parse(await product.cli('add', tinyRemote(), '--json'));
    return { repo: name, id: job.id };
  };
  let remote;
  const someRemote = () => (remote ??= addRemote());
  const onRemote = async () => ({ repo: (await someRemote()).repo });
  return {
    query_codebase: (n) => ({ query: spread(phrases, n) }),
    get_source: (n) => ({ path: spread(functions, n).path, start_line: spread(functions, n).start }),
    get_file_summary: (n) => ({ path: spread(files, n) }),
    who_calls: (n) => ({ function: id(n) }),
    find_references: (n) => ({ target: id(n) }),
    who_imports: (n) => ({ path: spread(files, n) }),
    get_impact: (n) => ({ target: id(n) }),
    get_related: (n) => ({ target: id(n) }),
    search_text: (n) => ({ pattern: spread(functions, n).name }),
    list_repos: () => ({}),
    get_status: () => ({}),
    export_graph: () => ({}),
    index_repository: () => ({ path: product.root }),
    switch_project: () => ({ path: product.root }),
    list_folders: () => ({ path: product.root }),
    remove_repo: async () => ({ repo: (await addRemote()).repo }),
    add_repo: () => ({ url: tinyRemote() }),
    add_repos: () => ({ list: tinyRemote() }),
    reindex_repo: onRemote,
    pause_repo: onRemote,
    resume_repo: onRemote,
    get_job: async () => ({ id: (await someRemote()).id }),
    list_jobs: () => ({}),
    list_dead_letters: () => ({}),
    // A local process starts without dead letters, so these two are timed as they refuse.
    replay_dead_letter: () => ({ id: 'none' }),
    discard_dead_letter: () => ({ id: 'none' }),
    ...markInputs(product, subjects),
    ...intentInputs(product, subjects),
    ...integrationInputs(product, subjects),
    ...reasoningInputs(product, subjects),
    ...ruleInputs(product, subjects),
    ...evidenceInputs(product, subjects),
    ...alignmentInputs(product, subjects),
    ...findingInputs(product, subjects),
    ...coverageInputs(product, subjects),
    ...accessInputs(product, subjects),
    ...browsingInputs(product, subjects),
    ...endpointInputs(product, subjects),
    ...organisationInputs(product, subjects),
    ...historyInputs(product, subjects),
    ...structureInputs(product, subjects),
    ...pageInputs(product, subjects),
    ...summarizerInputs(product, subjects),
  };
}

function tinyRemote() {
  const folder = scratch();
  writeFileSync(join(folder, 'main.py'), `def made${++made}():\n    return 1\n`);
  return pathToFileURL(checkoutOf(folder)).href;
}
