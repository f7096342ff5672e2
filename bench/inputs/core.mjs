export function coreInputs({ functionAt, fileAt, pairAt, phraseAt, afterAnEdit, base }) {
  const target = (n) => ({ target: functionAt(n).id });
  return {
    query_codebase: (n) => ({ query: phraseAt(n) }),
    get_source: (n) => ({ path: functionAt(n).path, start_line: functionAt(n).start }),
    get_file_summary: (n) => ({ path: fileAt(n) }),
    who_calls: (n) => ({ function: functionAt(n).id }),
    find_references: target,
    who_imports: (n) => ({ path: pairAt(n).to }),
    get_impact: target,
    'get_impact of edits': afterAnEdit({ base }),
    get_related: target,
    search_text: (n) => ({ pattern: functionAt(n).name }),
    'search_text by regex': (n) => ({ pattern: `\\b${functionAt(n).name}\\W`, regex: true }),
    list_repos: () => ({}),
    get_status: { input: () => ({}), mayBeEmpty: true },
    export_graph: () => ({}),
  };
}
