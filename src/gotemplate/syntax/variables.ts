/** The variables in sight, each with a note. A later one hides an earlier one of its name until its block ends. */
export class Variables<Note> {
  private readonly notes = new Map<string, Note[]>();
  private readonly names: string[] = [];

  constructor(root: Note) {
    this.declare('$', root);
  }

  declare(name: string, note: Note): void {
    this.names.push(name);
    if (!this.notes.get(name)?.push(note)) this.notes.set(name, [note]);
  }

  find(name: string): Note | undefined {
    return this.notes.get(name)?.at(-1);
  }

  /** Variables declared by `work` end with it. */
  block<T>(work: () => T): T {
    const known = this.names.length;
    const result = work();
    while (this.names.length > known) this.notes.get(this.names.pop()!)!.pop();
    return result;
  }
}
