// Says which pane has the lower energy, and why.

import { amount } from "./pane.js";
import { percent } from "./photo.js";

/** @typedef {import("./pane.js").Pane} Pane */

/** Energies that differ by less than this share are the same, as far as float32 sums can tell. */
const SAME = 1e-4;

/** @param {Pane} pane */
const called = ({ name, solver, isWarm }) => `${name} (${solver === "none" ? "no CRF" : solver}${isWarm ? ", from the convex solution" : ""})`;

/**
 * Reports whether a pane's solver could stop in a local minimum that a convex start might avoid.
 * @param {Pane} pane
 */
export const couldStartConvex = (pane) => pane.outcome !== null && pane.solver === "nonconvex" && !pane.isWarm;

/**
 * @param {Pane} pane
 * @param {number} lowest energy of any labelling that has been found
 */
function reason(pane, lowest) {
  const [last, energy] = [pane.iterates.at(-1), pane.energy ?? 0];
  if (!last || !pane.outcome || pane.solver === "meanfield") return [];
  if (pane.solver !== "nonconvex") return `${pane.name}'s convex solution lost ${amount.format(Math.max(energy - (last.objective - last.floor), 0))} in rounding`;
  if (!pane.outcome.converged) return `${pane.name} was still descending at iteration ${last.iteration}`;
  if (energy > lowest * (1 + SAME)) return `${pane.name} stopped in a local minimum, ${amount.format(energy - lowest)} above the best found`;
  return `${pane.name} stopped in a local minimum, the best found`;
}

/** @type {Map<string, number>} the lowest energy so far, for each choice of kernels and unaries */
const lowest = new Map();

/**
 * @param {Pane[]} panes
 * @returns {[string, string]} the verdict, and its reason
 */
export function verdict(panes) {
  const failed = panes.find((pane) => pane.failed);
  if (failed) return [`Pane ${failed.name} has failed`, ", so there is nothing to compare."];
  if (panes[0].energyKey !== panes[1].energyKey) return ["Not comparable", ": the panes have different kernels, so they minimise different energies."];
  if (panes.some(({ outcome }) => !outcome)) return ["", "Solving…"];
  const [winner, loser] = panes.toSorted((a, b) => Number(a.energy) - Number(b.energy));
  const [low, high, key] = [Number(winner.energy), Number(loser.energy), `${winner.energyKey} ${winner.query.get("weaken")}`];
  const best = Math.min(lowest.get(key) ?? low, low);
  lowest.set(key, best);
  const reasons = panes.flatMap((pane) => reason(pane, best)).join(", and ");
  const outcome = high - low <= SAME * high
    ? "A and B have the same energy"
    : `${called(winner)} has the lower energy, by ${amount.format(high - low)} (${percent(1 - low / high)})`;
  return [outcome, reasons ? `: ${reasons}.` : "."];
}
