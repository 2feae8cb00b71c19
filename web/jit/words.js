// The shape of the page's data (that of `vmscope jit --json`), and its figures in words.

/**
 * @typedef {object} Reason
 * @property {string} reason the engine's words
 * @property {string} meaning
 * @property {string | null} advice
 *
 * @typedef {Reason & {count: number, position: string | null, code: string | null, inlined?: string,
 *   inlined_is_guess?: boolean}} Exit
 *
 * @typedef {object} Compilation
 * @property {number} number
 * @property {string} tier
 * @property {string} kind
 * @property {number | null} compile_ms
 * @property {number | null} at_ms
 * @property {(Reason & {detail: string | null, at_ms: number | null}) | null} discarded
 * @property {Exit[]} exits
 *
 * @typedef {object} JitFunction
 * @property {string} id
 * @property {string | null} position
 * @property {number} discarded
 * @property {number} exits
 * @property {number | null} compile_ms
 * @property {number | null} wasted_ms
 * @property {string | null} pattern
 * @property {string | null} reason
 * @property {number | null} megamorphic_sites
 * @property {string} [source]
 * @property {number} [executions]
 * @property {Compilation[]} compilations
 */

/** @param {number | null | undefined} count */
export const countText = (count) => (count == null ? '' : count.toLocaleString('en-US'));

/** @param {number | null | undefined} ms */
export function timeText(ms) {
  if (ms == null) return '';
  if (ms >= 10000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms.toFixed(ms >= 100 || ms === 0 ? 0 : ms >= 1 ? 1 : 2)} ms`;
}
