// The pass that finds where code touches the outside. It puts the rules of framework.ts to a file's facts, and its
// findings become `PROVIDES` and `CONSUMES` edges. What it reads of other files counts among the file's dependencies.
import { symbolId, type GraphEdge } from '../../contracts/graph.ts';
import { Field, Kind, NOTE_WIDTH, Note, Op, SITE_WIDTH, SiteKind, UNKNOWN, WRITTEN_WIDTH } from '../facts/model.ts';
import { lastName } from '../facts/notes.ts';
import { fileKey } from '../linker/keys.ts';
import { TOO_DEEP } from '../linker/memo.ts';
import { NOT_LOADED } from '../linker/program.ts';
import type { Declaration, SourceFile } from '../linker/source-file.ts';
import { ContactEdges } from './edges.ts';
import { CallSite } from './evaluate/calls.ts';
import { definitionOf } from './evaluate/declarations.ts';
import { indexOf } from './evaluate/file-index.ts';
import { Session } from './evaluate/frame.ts';
import { roundsOf } from './evaluate/loops.ts';
import { moduleValue } from './evaluate/modules.ts';
import type { CodeFile } from './framework.ts';
import { findRpcs } from './grpc/find-rpcs.ts';
import { option } from './http/routers.ts';
import { CLASS_RULES, DECORATOR_RULES, FILE_RULES, WAKING_NAMES, Wakes } from './rules.ts';
import { UNKNOWN_VALUE, memberOf, text, type Call, type Place } from './values.ts';
import { findIn, findInRead, isKnownByType, passesKey } from './wrappers.ts';

const UNREAD = option('unread', 'contacts', 'file');

/** Runs after `linkFile`, in the same turn. Gives nothing when the facts of other files are needed first. */
export function linkContacts(file: SourceFile): { edges: GraphEdge[]; dependencies: number[] } | undefined {
  const finder = new ContactFinder(file);
  finder.attempt(() => finder.find());
  return finder.isComplete
    ? { edges: finder.edges.finish(), dependencies: file.program.memo.dependencies() }
    : undefined;
}

class ContactFinder {
  readonly edges = new ContactEdges();
  isComplete = true;
  private readonly session: Session;
  /** For each of the file's texts. */
  private readonly wakes: Uint8Array;

  constructor(private readonly file: SourceFile) {
    this.session = new Session(file);
    this.wakes = new Uint8Array(file.facts.texts.length);
  }

  find(): void {
    const { file, wakes } = this;
    const { texts } = file.facts;
    const names: string[] = [];
    let woken = 0;
    for (let index = 1; index < texts.length; index++) {
      const kinds = WAKING_NAMES.get(texts[index]!);
      if (kinds === undefined) continue;
      woken |= wakes[index] = kinds;
      names.push(texts[index]!);
    }
    const isNamed = (rule: { names?: readonly string[] }): boolean => names.some((name) => rule.names?.includes(name));
    const { contactHint } = file.program.rules;
    if (!contactHint || texts.some((each) => contactHint.test(each))) this.findInWritten();
    if (woken & Wakes.Read) this.findInReads();
    if (woken & Wakes.Decorator) this.findInDecorators();
    if (woken & Wakes.Class) this.findInClasses(CLASS_RULES.filter(isNamed));
    findRpcs(file, this.edges, (work) => this.attempt(work));
    for (const rule of FILE_RULES) {
      const isWritten =
        (woken & Wakes.File && isNamed(rule)) || (rule.text && texts.some((each) => rule.text!.test(each)));
      if (!isWritten && !rule.path?.test(file.path)) continue;
      this.attempt(() => this.edges.add(rule.find(this.codeFile()), { from: file.path, line: 1 }, 'exact'));
    }
  }

  private findInWritten(): void {
    const { file, wakes } = this;
    const { written } = file.facts;
    for (let at = 0; at < written.length; at += WRITTEN_WIDTH) {
      const expression = written[at + 2]!;
      const kinds = wakes[lastName(file.facts, file.first(expression))]!;
      if (
        file.op(expression) === Op.Index ? !(kinds & Wakes.Read) : !(kinds & Wakes.Call) && !passesKey(file, expression)
      )
        continue;
      this.attempt(() => {
        const { root } = this.session;
        for (const frame of kinds & Wakes.Call && file.op(expression) !== Op.Index
          ? roundsOf(root, file, expression)
          : [root]) {
          const { findings, evidence } = findIn(frame, file, expression);
          if (findings.length)
            this.edges.add(findings, { from: file.nodeId(written[at]!), line: written[at + 1]! }, evidence);
        }
      });
    }
  }

  private findInReads(): void {
    const { file, wakes } = this;
    const { sites } = file.facts;
    for (let at = 0; at < sites.length; at += SITE_WIDTH) {
      const read = sites[at + 3]!;
      if ((sites[at] !== SiteKind.Reference && sites[at] !== SiteKind.Alias) || file.op(read) !== Op.Member) continue;
      if (!(wakes[lastName(file.facts, file.first(read))]! & Wakes.Read)) continue;
      this.attempt(() => {
        const findings = findInRead(this.session.root, file, read, () => text([file.text(file.second(read))]));
        this.edges.add(findings, { from: file.nodeId(sites[at + 1]!), line: sites[at + 2]! }, 'exact');
      });
    }
  }

  private findInDecorators(): void {
    const { file, wakes } = this;
    const { notes } = file.facts;
    const { root } = this.session;
    for (let at = 0; at < notes.length; at += NOTE_WIDTH) {
      if (notes[at] !== Note.Decorator) continue;
      const decorator = new CallSite(root, file, notes[at + 2]!);
      if (!(wakes[lastName(file.facts, decorator.calleeExpression)]! & Wakes.Decorator)) continue;
      const target = file.declaration(notes[at + 1]!);
      this.attempt(() => {
        for (const callee of decorator.callees) {
          if (callee.kind !== 'outside') continue;
          for (const rule of DECORATOR_RULES.filter(({ origin }) => origin.test(callee.origin))) {
            const owner = indexOf(file).classOf(target);
            const findings = rule.find(
              decorator,
              definitionOf(root, target),
              owner && definitionOf(root, owner),
              callee,
            );
            const place = decorator.place ?? this.placeOf(target);
            this.edges.add(
              findings,
              { ...place, from: target.nodeId ?? place.from },
              isKnownByType(callee) ? 'inferred' : 'exact',
            );
          }
        }
      });
    }
  }

  private findInClasses(rules: typeof CLASS_RULES): void {
    const { file } = this;
    for (let index = 1; index < file.declarationCount; index++) {
      if (file.field(index, Field.Bases) === UNKNOWN || file.field(index, Field.Kind) !== Kind.Class) continue;
      this.attempt(() => {
        const definition = definitionOf(this.session.root, file.declaration(index));
        const bases = definition.outsideBases();
        for (const rule of rules) {
          const base = bases.find(({ origin }) => rule.origin.test(origin));
          if (base) this.edges.add(rule.find(definition, base), this.placeOf(file.declaration(index)), 'exact');
        }
      });
    }
  }

  /** Facts keep the lines of few declarations. For the others, the first use within is near enough. */
  private placeOf(declaration: Declaration): Place {
    const { file } = this;
    const { sites } = file.facts;
    const symbol = file.field(declaration.index, Field.Symbol);
    let { line } = declaration;
    for (let at = 0; !line && at < sites.length; at += SITE_WIDTH) if (sites[at + 1] === symbol) line = sites[at + 2]!;
    return { from: file.nodeId(symbol), line: line || 1 };
  }

  private codeFile(): CodeFile {
    const { file, session } = this;
    const { program, path, facts } = file;
    const own = moduleValue(session.root, program.module({ kind: 'file', path }));
    return {
      path,
      exported: (name) => memberOf(own, name),
      placeOf: (name) => {
        for (let index = 1; index < file.declarationCount; index++) {
          if (file.declaration(index).nodeId === symbolId(path, name)) return this.placeOf(file.declaration(index));
        }
        return { from: path, line: 1 };
      },
      calls: (names) => {
        const calls: Call[] = [];
        for (let at = 2; at < facts.written.length; at += WRITTEN_WIDTH) {
          const call = facts.written[at]!;
          if (file.op(call) === Op.Index || names?.includes(file.text(lastName(facts, file.first(call)))) === false)
            continue;
          calls.push(new CallSite(session.root, file, call));
        }
        return calls;
      },
      module: (specifier) => {
        const target = program.resolver.resolve(path, specifier);
        return target ? moduleValue(session.root, program.module(target)) : UNKNOWN_VALUE;
      },
      has: (other) => {
        program.memo.depend(fileKey(other));
        return program.tree.files.has(other);
      },
    };
  }

  /**
   * Goes on after missing facts, so that one round learns of as many as it can. A rule that fails on odd code costs what
   * it would have found there, and answers name the file.
   */
  attempt(work: () => void): void {
    this.session.beginQuestion();
    try {
      work();
    } catch (error) {
      if (error === NOT_LOADED) this.isComplete = false;
      else if (error !== TOO_DEEP) this.edges.add([UNREAD], { from: this.file.path, line: 1 }, 'exact');
    }
  }
}
