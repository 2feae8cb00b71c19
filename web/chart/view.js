// The stretch of an x axis that is in view. Charts that share one zoom together.

/** @import {Axis, Range} from './description.js' */
import { MS } from './scales.js';

export class View {
  /** @type {Set<() => void>} */
  listeners = new Set();

  /** @param {Axis} axis */
  constructor({ min, max, measure, logarithmic }) {
    const margin = measure === 'clock' ? (max - min) / 100 || MS : Math.max((max - min) / 100, 0.6);
    /** @type {Range} */
    this.whole = logarithmic ? [min, max > min ? max : min * 10] : [min - margin, max + margin];
    /** @type {Range} */
    this.range = this.whole;
    this.narrowest = measure === 'clock' ? MS : 2;
  }

  get zoomed() {
    return this.range !== this.whole;
  }

  /**
   * Shows that stretch, or the nearest to it that lies within the whole.
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const [first, last] = this.whole;
    const width = Math.max(to - from, this.narrowest);
    const start = Math.min(Math.max((from + to - width) / 2, first), last - width);
    this.range = width < (last - first) * 0.999 ? [start, start + width] : this.whole;
    for (const listener of this.listeners) listener();
  }

  reset() {
    this.show(...this.whole);
  }

  /**
   * @param {number} factor above 1 zooms in
   * @param {number} [around] the x that stays where it is
   */
  zoom(factor, around = (this.range[0] + this.range[1]) / 2) {
    this.show(around + (this.range[0] - around) / factor, around + (this.range[1] - around) / factor);
  }

  /** @param {number} widths how far, in widths of the view */
  pan(widths) {
    const [from, to] = this.range;
    this.show(from + (to - from) * widths, to + (to - from) * widths);
  }
}

/**
 * @param {number[]} xs rising
 * @param {number} x
 * @returns {number} how many are below x
 */
export function countBelow(xs, x) {
  let [low, high] = [0, xs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (xs[middle] < x) low = middle + 1;
    else high = middle;
  }
  return low;
}
