// A description's boxes as an icicle. Choosing a box widens it to fill the card; choosing it again goes back.

/** @import {Box, Description} from './description.js' */
import { element } from '../dom.js';
import { chartCard } from './chart.js';
import { hueStyle } from './theme.js';
import { hideTooltip, showTooltip, tooltipLine } from './tooltip.js';

const BOX_HEIGHT = 26;
const NARROWEST_SHOWN = 0.002;
const NARROWEST_TAB_STOP = 0.02;

/** @param {Description} chart */
export function icicleCard(chart) {
  /** @type {Box | null} */
  let chosen = null;

  const cells = chart.boxes.map((box) => {
    const explain = (/** @type {number} */ x, /** @type {number} */ y) => showTooltip(x, y, [
      element('strong', {}, box.label), tooltipLine('total', box.amount), element('p', { class: 'faint' }, box.detail),
    ]);
    return element('button', {
      class: 'box hued',
      style: `${hueStyle(box.colour)};top:${box.depth * BOX_HEIGHT}px;height:${BOX_HEIGHT - 2}px`,
      onmousemove: ({ clientX, clientY }) => explain(clientX, clientY),
      onfocus: ({ target }) => explain(target.getBoundingClientRect().left, target.getBoundingClientRect().bottom),
      onmouseleave: hideTooltip,
      onblur: hideTooltip,
      onclick: () => {
        chosen = chosen === box ? null : box;
        place();
      },
    }, element('span', {}, box.label, ' ', element('span', { class: 'amount' }, box.amount)));
  });

  function place() {
    const { from, to } = chosen ?? { from: 0, to: 1 };
    chart.boxes.forEach((box, i) => {
      const left = Math.max((box.from - from) / (to - from), 0);
      const width = Math.min((box.to - from) / (to - from), 1) - left;
      cells[i].hidden = width < NARROWEST_SHOWN;
      cells[i].tabIndex = width < NARROWEST_TAB_STOP ? -1 : 0;
      cells[i].setAttribute('aria-pressed', String(box === chosen));
      Object.assign(cells[i].style, { left: `${left * 100}%`, width: `calc(${width * 100}% - 1px)` });
    });
    const depth = chart.boxes.reduce((deepest, box, i) => Math.max(deepest, cells[i].hidden ? 0 : box.depth), 0);
    icicle.style.height = `${(depth + 1) * BOX_HEIGHT}px`;
  }

  const icicle = element('div', { class: 'icicle' }, cells);
  place();
  return chartCard(chart, null, icicle);
}
