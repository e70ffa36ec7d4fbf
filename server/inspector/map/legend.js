// The map's furniture: the key to its colours, the floor slider, the zoom buttons and the scale.

import { crowd, DEAD, PLAYER } from '../model/crowd.js';
import { layerViewer } from '../model/feeds.js';
import { groundAt } from '../model/navmesh.js';
import { isPlaying, state, update, watch } from '../model/store.js';
import { stateColour } from '../ui/colours.js';
import { byId, fieldById, h, onClick, render } from '../ui/dom.js';
import { pointText, rounded, whole } from '../ui/format.js';
import { swatch } from '../ui/widgets.js';
import { detailOf, DETAILS } from './agents.js';
import { camera, fitLevel, zoom } from './camera.js';
import { strongest } from './influence.js';
import { pointedPlace } from './pointer.js';

/** @import { Agent } from '../model/crowd.js' */

const MAX_STATES = 12;
const LEGEND_MS = 500;
const LONGEST_RULER_PIXELS = 110;
export const ZOOM_STEP = 1.5;

/** @param {Agent[]} npcs */
function stateEntries(npcs) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    npcs.forEach((agent) => counts.set(agent.state, (counts.get(agent.state) ?? 0) + 1));
    const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_STATES);
    // They are listed by name, which keeps them from changing places as their counts do.
    const shown = commonest.sort(([a], [b]) => a.localeCompare(b));
    const buttons = shown.map(([name, count]) => {
        const attributes = { 'data-search': name, title: `Find those in ${name}` };
        return h('button.entry', attributes, swatch(stateColour(name)), name, h('span.quiet', {}, whole(count)));
    });
    const more = counts.size - shown.length;
    return [...buttons, more > 0 && h('span.entry.quiet', {}, `and ${more} more`)];
}

/** @param {Agent[]} npcs */
function detailEntries(npcs) {
    return DETAILS.map((detail) => {
        const count = npcs.filter((agent) => detailOf(agent) === detail).length;
        return h('span.entry', {}, swatch(detail.colour), detail.name, h('span.quiet', {}, whole(count)));
    });
}

function showLegend() {
    const { view, influence } = state;
    const npcs = [...crowd.agents.values()].filter(({ flags }) => !(flags & (PLAYER | DEAD)));
    const thinning = view && view.stride > 1 && `Showing 1 in ${view.stride} of ${whole(view.total)}. Zoom in for all.`;
    const heat = influence && `${state.layer}, as ${layerViewer()} knows it: up to ${rounded(strongest(influence))}`;
    byId('legend').hidden = isPlaying() || (npcs.length === 0 && !heat);
    render(
        byId('legend'),
        state.overlays.has('detail') ? detailEntries(npcs) : stateEntries(npcs),
        thinning && h('span.remark', { id: 'thinning' }, thinning),
        heat && h('span.remark', { id: 'heat' }, heat),
    );
}

function showStorey() {
    const slider = fieldById('storey');
    byId('storeys').hidden = state.level.storeys.length < 2;
    byId('viewpoint').hidden = isPlaying();
    slider.max = String(state.level.storeys.length - 1);
    slider.value = String(state.storey);
    render(byId('storey-number'), state.storey);
}

/** @param {number} storey */
export function chooseStorey(storey) {
    if (storey >= 0 && storey < state.level.storeys.length) {
        update({ storey, isFollowing: false });
    }
}

export function showWholeLevel() {
    update({ isFollowing: false });
    fitLevel();
}

/** Shows the scale, and where the pointer is. */
export function showRuler() {
    const most = LONGEST_RULER_PIXELS / camera.scale;
    const power = 10 ** Math.floor(Math.log10(most));
    const metres = power * ([5, 2].find((multiple) => multiple * power <= most) ?? 1);
    const place = pointedPlace();
    render(
        byId('ruler'),
        h('span', {}, place && pointText(groundAt(place))),
        h('span.length', { style: `width: ${Math.round(metres * camera.scale)}px` }, `${rounded(metres)} m`),
    );
}

export function startLegend() {
    setInterval(showLegend, LEGEND_MS);
    watch(['overlays', 'session'], showLegend);
    watch(['level', 'storey', 'session'], showStorey);
    byId('storey').addEventListener('input', () => chooseStorey(Number(fieldById('storey').value)));
    onClick('zoom', (way) => (way === 'fit' ? showWholeLevel() : zoom(way === 'in' ? ZOOM_STEP : 1 / ZOOM_STEP)));
}
