// Maps as the server sends them: a value and its count, in turn.

/**
 * @param {Uint16Array} runs
 * @param {number} length of the map
 */
export function expand(runs, length) {
  const values = new Uint16Array(length);
  for (let run = 0, at = 0; run < runs.length; run += 2) values.fill(runs[run], at, (at += runs[run + 1]));
  return values;
}

/** Reads a map at positions that never fall. */
export class Cursor {
  /** The position after the run that was read last. */
  end = 0;
  #runs;
  #run = -2;

  /**
   * @param {Uint16Array} runs
   * @param {number} [start] the position of the first run
   */
  constructor(runs, start = 0) {
    this.#runs = runs;
    this.end = start;
  }

  /** @param {number} position before the start, the value is 0 */
  at(position) {
    while (this.end <= position) this.end += this.#runs[(this.#run += 2) + 1];
    return this.#run < 0 ? 0 : this.#runs[this.#run];
  }
}
