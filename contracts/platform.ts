/** The platform that a working tree's answers take everything else from. It never leaves the process that made it. */
export interface Platform {
  /** Its own copy of the working tree's repository, if it has one. */
  copy(): Promise<{ name: string; revision?: string } | undefined>;
  call(name: string, input: object): Promise<unknown>;
}
