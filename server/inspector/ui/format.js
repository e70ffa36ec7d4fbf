// Numbers, times and places as text.

/** @import { Point, Source } from '../api/types.js' */

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

/** @param {number} value */
export function whole(value) {
    return WHOLE.format(value);
}

/**
 * With no more decimals than it needs.
 * @param {number} value
 */
export function rounded(value, decimals = 2) {
    return String(Number(value.toFixed(decimals)));
}

/**
 * As a world file has it.
 * @param {Point} point
 */
export function pointText(point) {
    return `[${point.map((value) => rounded(value, 1)).join(', ')}]`;
}

/**
 * Hours as `17:05`, and likewise minutes with their seconds.
 * @param {number} value
 */
export function sexagesimal(value) {
    const sixtieths = Math.floor(value * 60 + 1e-6);
    return `${Math.floor(sixtieths / 60)}:${String(sixtieths % 60).padStart(2, '0')}`;
}

/** @param {number} seconds */
export function duration(seconds) {
    return seconds < 99 ? `${seconds.toPrecision(seconds < 0.1 ? 1 : 2)} s` : `${whole(seconds / 60)} min`;
}

/** @param {Source | null} source */
export function sourceText(source) {
    return source ? `${source.file}:${source.line}` : '';
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}
