/** As PEP 503 compares names. */
export function pythonName(written: string): string {
  return written.toLowerCase().replace(/[-_.]+/g, '-');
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
