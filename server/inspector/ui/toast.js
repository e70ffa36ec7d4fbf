// A line that says how something went, and goes by itself.

import { byId, h } from './dom.js';

const SHOWN_MS = { good: 2500, bad: 6000 };

/**
 * @param {string} text
 * @param {'good' | 'bad'} [mood]
 */
export function toast(text, mood = 'good') {
    const line = h(`p.toast.${mood}`, {}, text);
    byId('toasts').replaceChildren(line);
    setTimeout(() => line.remove(), SHOWN_MS[mood]);
}
