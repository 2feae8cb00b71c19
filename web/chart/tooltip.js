// The page's one tooltip.

/** @import {Child} from '../dom.js' */
import { element } from '../dom.js';

const tooltip = element('div', { class: 'tooltip screen-only', role: 'status', hidden: true });
document.body.append(tooltip);

/**
 * Shows it beside a point of the viewport, on whichever side has room.
 * @param {number} x
 * @param {number} y
 * @param {Child[]} content
 */
export function showTooltip(x, y, content) {
  tooltip.replaceChildren(element('div', {}, content));
  tooltip.hidden = false;
  tooltip.style.left = '0';
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = x + 14 + width < document.documentElement.clientWidth ? x + 14 : Math.max(x - 14 - width, 4);
  const below = y + 14 + height < innerHeight || y < height;
  tooltip.style.left = `${left + scrollX}px`;
  tooltip.style.top = `${(below ? y + 14 : y - 14 - height) + scrollY}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

/**
 * @param {Child} label
 * @param {string} value
 */
export const tooltipLine = (label, value) => element('div', { class: 'reading' },
  element('span', { class: 'faint' }, label), element('span', {}, value));
