// Colours for a canvas, which style sheets do not reach, and word of when they change.

/** @import {Colour} from './description.js' */

const darkScheme = matchMedia('screen and (prefers-color-scheme: dark)');

export const theme = {
  printing: false,
  /** @type {Set<() => void>} */
  listeners: new Set(),

  /** @param {Colour} colour */
  pick: (colour) => colour[darkScheme.matches && !theme.printing ? 1 : 0],
  /** @param {string} name a custom property of base.css, such as "faint" */
  shade: (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`),
};

/** @param {boolean} printing */
function themeChanged(printing) {
  theme.printing = printing;
  // Charts are drawn for paper before the browser switches to its print styles.
  document.documentElement.classList.toggle('printing', printing);
  for (const listener of theme.listeners) listener();
}

darkScheme.addEventListener('change', () => themeChanged(theme.printing));
addEventListener('beforeprint', () => themeChanged(true));
addEventListener('afterprint', () => themeChanged(false));

/**
 * A style attribute that gives an element the colour as --hue; see chart.css.
 * @param {Colour} colour
 */
export const hueStyle = ([onLight, onDark]) => `--on-light:${onLight};--on-dark:${onDark}`;
