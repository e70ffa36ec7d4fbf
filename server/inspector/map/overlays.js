// The overlays that can be switched on and off, and the menu for that. The choice is kept by the browser.

import { isPlaying, state, update, watch } from '../model/store.js';
import { byId, fieldById, h, render } from '../ui/dom.js';
import { options } from '../ui/widgets.js';
import { drawHappenings } from './happenings.js';
import { drawCones, drawLastKnown, drawLeashes, drawPaths, drawQuery } from './minds.js';
import { drawLights, drawMarkers, drawRoutes } from './places.js';

/** @import { Pen } from './pen.js' */

/**
 * @typedef {object} Overlay
 * @property {string} id
 * @property {string} group
 * @property {string} title
 * @property {(pen: Pen) => void} [draw] One without this changes how something else is drawn.
 * @property {boolean} [isUsual] It is on until it is switched off.
 * @property {boolean} [isHint] It is always on for someone who is playing.
 */

const STORAGE_KEY = 'npcd.overlays';

/** @param {string[]} kinds */
const happenings = (...kinds) => (/** @type {Pen} */ pen) => drawHappenings(pen, kinds);

/** @param {boolean} ofEnemies */
const cones = (ofEnemies) => (/** @type {Pen} */ pen) => drawCones(pen, ofEnemies);

/**
 * In the order in which they are drawn.
 * @type {Overlay[]}
 */
const OVERLAYS = [
    { id: 'navmesh', group: 'Level', title: 'Navmesh' },
    { id: 'lights', group: 'Level', title: 'Lights', draw: drawLights, isUsual: true, isHint: true },
    { id: 'routes', group: 'Level', title: 'Routes and links', draw: drawRoutes, isUsual: true },
    { id: 'markers', group: 'Level', title: 'Markers, spawn points and triggers', draw: drawMarkers },
    { id: 'names', group: 'Level', title: 'Names of places', isUsual: true },
    { id: 'cones', group: 'Senses', title: 'Sight of enemies', draw: cones(true), isUsual: true, isHint: true },
    { id: 'other_cones', group: 'Senses', title: 'Sight of the rest', draw: cones(false) },
    { id: 'meters', group: 'Senses', title: 'Meters and health', isUsual: true, isHint: true },
    { id: 'noises', group: 'Senses', title: 'Noises', draw: happenings('noise'), isUsual: true, isHint: true },
    { id: 'known', group: 'Senses', title: 'Last known positions', draw: drawLastKnown, isUsual: true },
    { id: 'paths', group: 'Minds', title: 'Paths', draw: drawPaths },
    { id: 'leash', group: 'Minds', title: 'Leashes', draw: drawLeashes },
    { id: 'query', group: 'Minds', title: 'Query scores', draw: drawQuery, isUsual: true },
    { id: 'barks', group: 'Minds', title: 'Speech', draw: happenings('bark', 'speech'), isUsual: true, isHint: true },
    { id: 'game', group: 'Minds', title: 'Scripted events', draw: happenings('game'), isUsual: true, isHint: true },
    { id: 'detail', group: 'Minds', title: 'Level of detail' },
];

/** @param {Overlay} overlay */
const isForced = (overlay) => Boolean(overlay.isHint) && isPlaying();

/** @param {Overlay} overlay */
const isShown = (overlay) => state.overlays.has(overlay.id) || isForced(overlay);

/** @param {Pen} pen */
export function drawOverlays(pen) {
    OVERLAYS.filter(isShown).forEach((overlay) => overlay.draw?.(pen));
}

/** @param {Overlay} overlay */
function checkbox(overlay) {
    const box = { type: 'checkbox', value: overlay.id, checked: isShown(overlay), disabled: isForced(overlay) };
    return h('label', {}, h('input', box), overlay.title);
}

function showMenu() {
    const groups = [...new Set(OVERLAYS.map(({ group }) => group))];
    const members = (/** @type {string} */ name) => OVERLAYS.filter(({ group }) => group === name).map(checkbox);
    // A box that has been clicked no longer follows its attribute, so they are all made anew.
    byId('overlay-list').replaceChildren(...groups.flatMap((name) => [h('h3', {}, name), ...members(name)]));
}

function showLayers() {
    byId('layer-choice').hidden = state.level.layers.length === 0;
    render(byId('layer'), h('option', { value: '' }, 'none'), options(state.level.layers, state.layer));
}

/** @param {HTMLInputElement} box */
function choose({ value, checked }) {
    const others = [...state.overlays].filter((id) => id !== value);
    update({ overlays: new Set(checked ? [...others, value] : others) });
    localStorage.setItem(STORAGE_KEY, [...state.overlays].join());
}

export function startOverlays() {
    const usual = OVERLAYS.filter(({ isUsual }) => isUsual).map(({ id }) => id);
    update({ overlays: new Set(localStorage.getItem(STORAGE_KEY)?.split(',') ?? usual) });
    watch(['session'], showMenu);
    watch(['level'], showLayers);
    byId('overlay-list').addEventListener('change', (event) => choose(/** @type {HTMLInputElement} */ (event.target)));
    byId('layer').addEventListener('change', () => update({ layer: fieldById('layer').value }));
}
