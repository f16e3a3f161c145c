// Numbers as people read them.

export const count = new Intl.NumberFormat("en").format;

/** Gives four significant digits. */
export const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 }).format;

/** @param {number} n */
export function bytes(n) {
  return n < 2 ** 30 ? `${(n / 2 ** 20).toFixed(1)} MB` : `${(n / 2 ** 30).toFixed(2)} GB`;
}

/**
 * Gives a length of time in its two greatest units.
 * @param {number} seconds
 */
export function duration(seconds) {
  const s = Math.round(seconds);
  if (s < 60) return `${s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min ${s % 60} s`;
  return `${Math.floor(s / 3600)} h ${Math.floor(s / 60) % 60} min`;
}

/**
 * Gives a score in percentage points.
 * @param {number} fraction
 */
export const points = (fraction) => (100 * fraction).toFixed(1);
