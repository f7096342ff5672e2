source_of_truth: [contracts/store.ts, contracts/bus.ts, contracts/graph.ts, docs/architecture.md]

# Imports of types count: they tie layers together just as well.
rules:
  - id: contracts-stand-alone
    text: Contracts import only zod, the stemmer and the decoder.
    fix: Move the shared definition into contracts/, or this code out of it.
    priority: critical
    paths: contracts
    except: &test-code ['*.test.ts', '**/testing/**']
    forbid: '**'
    allow: contracts
    forbid_packages: '*'
    allow_packages: [zod, stemmer, '@exodus/bytes']

  - id: only-contracts-below
    text: Languages, adapters and the client build on contracts alone.
    fix: Move what both sides need into contracts/, or let a service bring the two together.
    priority: critical
    paths: [languages, adapters, client]
    except: *test-code
    forbid: [graph, services, cli, scripts, tests, bench, package.json]
    independent: [languages, adapters, client]

  - id: graph-knows-no-store
    text: The graph builds on contracts and languages alone.
    fix: Move what both sides need into contracts/, or let a service bring the two together.
    priority: critical
    paths: graph
    except: *test-code
    forbid: '**'
    allow: [contracts, languages, graph]

  - id: no-io-in-the-core
    text: Languages and the graph do no I/O, apart from loading a grammar.
    fix: Take the data as an argument, and let a service read it.
    priority: critical
    paths: [languages, graph]
    except: ['*.test.ts', '**/testing/**', languages/tree-sitter/compile-grammar.ts]
    forbid_packages: [fs, child_process, net, http, https, http2, tls, dgram, dns, os, sqlite, worker_threads, process]

  - id: services-stay-apart
    text: No service imports another.
    fix: Send a request over the Bus, or move the shared code into graph/ or contracts/.
    priority: critical
    except: *test-code
    independent: services/*

  - id: services-see-interfaces
    text: A service sees a Store and a Bus, and never an adapter.
    fix: Take a Store or a Bus as an argument, and do the wiring in cli/.
    priority: critical
    paths: services
    except: ['*.test.ts', '**/testing/**', services/ingest]
    forbid: '**'
    allow: [contracts, graph, languages, services]

  - id: ingest-sees-only-git
    text: Of the adapters, ingest sees only git.
    fix: Take a Store or a Bus as an argument, and do the wiring in cli/.
    priority: critical
    paths: services/ingest
    except: *test-code
    forbid: '**'
    allow: [contracts, graph, languages, services, adapters/git]

  - id: the-viewer-asks-the-api
    text: The viewer reads only through the client.
    fix: Add what the screen needs to an operation, and ask for it through the client.
    priority: critical
    paths: web
    except: *test-code
    forbid: '**'
    allow: [contracts, client, web]

  - id: only-the-gateway-knows-mcp
    text: Only services/mcp-gateway knows MCP.
    fix: Define an operation in contracts/operations/. The gateway makes a tool of it.
    priority: high
    paths: &source [contracts, languages, graph, adapters, services, cli, client, web]
    except: ['*.test.ts', '**/testing/**', services/mcp-gateway]
    forbid_packages: '@modelcontextprotocol/*'

  - id: no-test-code-in-source
    text: The product imports no test code.
    fix: Move the helper out of testing/ if the product needs it.
    priority: high
    paths: *source
    except: *test-code
    forbid: *test-code
