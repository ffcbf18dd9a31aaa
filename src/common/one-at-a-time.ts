interface JobQueue {
  /** Starts the job once the one before it has ended, however that went. */
  <T>(job: () => Promise<T>): Promise<T>;
  /** Resolves when no job is left, counting those that come meanwhile. */
  idle(): Promise<void>;
}

export function oneAtATime(): JobQueue {
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(job: () => Promise<T>): Promise<T> {
    const done = last.then(job);
    last = done.catch(() => {});
    return done;
  }
  inTurn.idle = async (): Promise<void> => {
    const awaited = last;
    await awaited;
    if (awaited !== last) await inTurn.idle();
  };
  return inTurn;
}
