// A small chart over time, with a key that gives the latest values.

import { h } from '../ui/dom.js';
import { rounded, whole } from '../ui/format.js';
import { swatch } from '../ui/widgets.js';

/** @typedef {Record<string, number>} Sample A value for each series. */

/** A chart is stretched over the samples that it has, once it has this many. */
const LEAST_SAMPLES = 20;
const HEIGHT = 100;
const SERIES_COLOURS = [
    '#6cb6ff', '#5fd49a', '#ffc857', '#ff8a7a', '#c79bff', '#56d8d0',
    '#f59bd0', '#b5d86a', '#d9a066', '#8f9cf5', '#aab6c9', '#e6ebf4',
    '#3d74d6', '#e8742c', '#2f9e6e', '#c2477f',
];

/** @param {number} index */
const colourOf = (index) => SERIES_COLOURS[index % SERIES_COLOURS.length];

/**
 * The least round number that is not below a value.
 * @param {number} value
 */
function roundUp(value) {
    const power = 10 ** Math.floor(Math.log10(value));
    return power * ([1, 2, 5].find((multiple) => multiple * power >= value) ?? 10);
}

/** @param {number} value */
const figure = (value) => (value >= 100 ? whole(value) : rounded(value, value < 10 ? 2 : 1));

/**
 * @param {number[]} values The last is at the right edge.
 * @param {number} top
 * @param {string} colour
 * @param {boolean} isFilled
 */
function plot(values, top, colour, isFilled) {
    const first = Math.max(LEAST_SAMPLES - values.length, 0);
    const line = values.map((value, i) => `${first + i} ${rounded(HEIGHT * (1 - value / top), 1)}`).join('L');
    if (isFilled) {
        return h('path', { d: `M${first} ${HEIGHT}L${line}V${HEIGHT}Z`, fill: colour });
    }
    return h('path.line', { d: `M${line}`, stroke: colour });
}

/**
 * @param {{id: string, title: string, unit: string, least: number, isStacked?: boolean}} kind Its axis reaches at
 *     least `least`.
 * @param {Sample[]} samples
 */
export function chart({ id, title, unit, least, isStacked = false }, samples) {
    const latest = samples.at(-1) ?? {};
    const names = Object.keys(latest);
    const heights = names.map((name, index) => {
        const summed = isStacked ? names.slice(0, index + 1) : [name];
        return samples.map((sample) => summed.reduce((sum, each) => sum + (sample[each] ?? 0), 0));
    });
    const top = roundUp(Math.max(least, ...heights.flat()));
    const width = Math.max(samples.length, LEAST_SAMPLES) - 1;
    const plots = heights.map((values, index) => plot(values, top, colourOf(index), isStacked)).reverse();
    const key = names.map((name, index) =>
        h('li', {}, swatch(colourOf(index)), h('span.name', {}, name), h('span.figure', {}, figure(latest[name]))),
    );
    return h(
        'figure.chart',
        { id },
        h('figcaption.spread', {}, h('h3', {}, title), h('span.quiet', {}, `0 to ${figure(top)} ${unit}`)),
        h('svg', { viewBox: `0 0 ${width} ${HEIGHT}`, preserveAspectRatio: 'none' }, plots),
        h('ul', {}, key),
    );
}
