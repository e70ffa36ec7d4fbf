// Small parts that several panels use.

import { nameOf } from '../model/crowd.js';
import { state } from '../model/store.js';
import { stateColour } from './colours.js';
import { h } from './dom.js';
import { duration } from './format.js';

/** @import { Child } from './dom.js' */

/** @param {string} name One of the symbols in index.html. */
export function icon(name) {
    return h('svg.icon', { 'aria-hidden': 'true' }, h('use', { href: `#icon-${name}` }));
}

/** @param {string} colour */
export function swatch(colour) {
    return h('i.swatch', { style: `background: ${colour}` });
}

/** @param {string} name */
export function stateLabel(name) {
    return h('span.state', {}, swatch(stateColour(name)), name);
}

/**
 * @param {number} share From 0 to 1.
 * @param {string} [colour]
 */
export function bar(share, colour = 'var(--accent)') {
    const percent = Math.round(100 * Math.min(Math.max(share, 0), 1));
    return h('span.bar', {}, h('i', { style: `width: ${percent}%; background: ${colour}` }));
}

/**
 * @param {Child} name
 * @param {number} share
 * @param {string} figure
 * @param {string} [colour]
 */
export function gauge(name, share, figure, colour) {
    return h('div.gauge', {}, h('span.name', {}, name), bar(share, colour), h('span.figure', {}, figure));
}

/**
 * A link that selects an entity.
 * @param {number | null} id
 */
export function entityLink(id) {
    return id === null ? 'nobody' : h('button.link', { 'data-show': id }, nameOf(id));
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
export function section(id, title, ...children) {
    return h('details.section', { id, open: true }, h('summary', {}, title), ...children);
}

/** @param {[string, Child][]} pairs Those with no value are left out. */
export function facts(pairs) {
    const known = pairs.filter(([, value]) => value !== null && value !== undefined && value !== false);
    return h('dl.facts', {}, ...known.map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));
}

/** @param {Child[]} children */
export function note(...children) {
    return h('p.note', {}, ...children);
}

/**
 * @param {number} tick
 * @param {number} now
 */
export function ago(tick, now) {
    return tick >= now ? 'now' : `${duration((now - tick) / state.level.tick_rate)} ago`;
}

/**
 * @param {string[]} names
 * @param {string} [chosen]
 */
export function options(names, chosen) {
    return names.map((name) => h('option', { value: name, selected: name === chosen }, name));
}
