// A stream's events and its wall clock, in words for tooltips and axes.

/** @import {Stream} from './report.js' */
import { element } from '../dom.js';
import { MS, valueWords } from '../chart/scales.js';
import { tooltipLine } from '../chart/tooltip.js';

/**
 * @param {NonNullable<Stream['wall']>} wall
 * @param {number} ns on the stream's clock
 * @returns {string} as "2026-03-03 10:00:00.015"
 */
const wallTime = ({ originMs }, ns) => new Date(originMs + ns / MS).toISOString().slice(0, -1).replace('T', ' ');

/**
 * @param {NonNullable<Stream['wall']>} wall
 * @param {number} ns
 */
export const wallWords = (wall, ns) => (wall.estimate ? 'about ' : '') + wallTime(wall, ns).slice(wall.dated ? 0 : 5)
  + (wall.utc ? ' UTC' : '');

/**
 * @param {NonNullable<Stream['wall']>} wall
 * @param {number} ns
 * @param {boolean} toTheMillisecond
 */
export const timeOfDay = (wall, ns, toTheMillisecond) => wallTime(wall, ns).slice(11, toTheMillisecond ? 23 : 19);

/**
 * @param {Stream} stream
 * @param {import('../chart/description.js').Description} chart
 * @returns {NonNullable<import('../chart/chart.js').ChartOptions['describe']>}
 */
export function eventDescriber({ events, words, wall }, chart) {
  const showsSizes = chart.name === 'heap';
  const showsLength = chart.name === 'pauses';
  const size = (/** @type {number | null} */ bytes) => (bytes == null ? '?' : valueWords({ measure: 'size' }, bytes));
  return (source) => {
    const event = events.find((candidate) => candidate[0] === source);
    if (!event) return { above: [], below: [] };
    const [, x, duration, title, kind, cause, before, after, place] = event;
    const timed = chart.x.measure === 'clock';
    return {
      above: [element('strong', {}, words[title] || words[kind])],
      below: [
        element('hr'),
        tooltipLine('kind', words[kind]),
        words[cause] && tooltipLine('cause', words[cause]),
        !showsLength && duration != null && tooltipLine('lasted', valueWords({ measure: 'duration' }, duration)),
        !showsSizes && (before ?? after) != null && tooltipLine('heap', `${size(before)} → ${size(after)}`),
        x != null && tooltipLine(timed ? 'at' : chart.x.title, valueWords(chart.x, x)),
        x != null && wall && tooltipLine('when', wallWords(wall, x)),
        tooltipLine('in the log', place),
      ],
    };
  };
}
