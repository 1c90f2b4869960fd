/** Lets long polls sleep until their run changes. Lost with the object, which ends the polls too. */
export class Changes {
  readonly #waiting = new Map<string, Set<() => void>>();

  /** Resolves at the run's next event, or after `ms`. */
  next(id: string, ms: number): Promise<void> {
    const waiting = this.#waiting.get(id) ?? new Set();
    this.#waiting.set(id, waiting);
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        waiting.delete(finish);
        if (waiting.size === 0) this.#waiting.delete(id);
        resolve();
      };
      const timer = setTimeout(finish, ms);
      waiting.add(finish);
    });
  }

  announce(id: string): void {
    for (const finish of this.#waiting.get(id) ?? []) finish();
  }
}
