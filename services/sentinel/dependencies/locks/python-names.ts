const FOR_DEVELOPMENT =
  /(?:^|[-_./])(?:dev|develop(?:ment)?|tests?|testing|lint(?:ing|ers?)?|docs?|ci|typing|mypy|coverage|bench(?:marks?)?)(?:[-_./]|$)/i;

/** As PEP 503 compares names. */
export function pythonName(written: string): string {
  return written.toLowerCase().replace(/[-_.]+/g, '-');
}

/** For a group of packages, or a file of them. One of another name, such as `prod` or `server`, may well be deployed. */
export function isNamedForDevelopment(name: string): boolean {
  return FOR_DEVELOPMENT.test(name);
}

/** The parts of a PEP 508 requirement that an audit needs. Extras and markers change no version. */
export function requirementOf(written: string): { name: string; version?: string; url?: string } | undefined {
  const match = /^\s*([a-z\d](?:[\w.-]*[a-z\d])?)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+).*|([(<>=!~][^;]*)?(?:;.*)?)$/i.exec(
    written,
  );
  if (!match) return undefined;
  const [, name, url, specifiers = ''] = match;
  const version = /(?:^|[(,])\s*===?\s*([^\s,()*]+)\s*(?:[,)]|$)/.exec(specifiers)?.[1];
  return { name: pythonName(name!), version, url };
}
