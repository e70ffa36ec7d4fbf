// What a click on the map does.

import { command } from '../model/commands.js';
import { groundAt, hasGround } from '../model/navmesh.js';
import { isLive, isPlaying, select, state, update, watch } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { byId, fieldById, h, onClick, render } from '../ui/dom.js';
import { pointText, rounded } from '../ui/format.js';
import { toast } from '../ui/toast.js';
import { icon, options } from '../ui/widgets.js';
import { camera } from './camera.js';
import { flat, isOnStorey } from './places.js';
import { pointedAgent, pointedPlace } from './pointer.js';

/** @import { Point } from '../api/types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Pen } from './pen.js' */

/**
 * @typedef {object} Tool
 * @property {string} id Also the name of its icon.
 * @property {string} title
 * @property {string} hint
 * @property {(at: Point) => unknown} use
 * @property {() => Child} [fields]
 * @property {boolean} [isEdit] It changes the world, so a replay does not have it.
 */

const DOOR_PICK_M = 3;
const OBSTACLE_HEIGHT_M = 2;

/** @type {Record<string, string>} */
const NEXT_DOOR_STATE = { open: 'closed', closed: 'locked', locked: 'open' };

/** @param {Point} at */
const argumentOf = (at) => at.map((value) => rounded(value)).join();

/**
 * @param {string} id
 * @param {string} title
 * @param {number} value
 * @param {string} unit
 */
function numberField(id, title, value, unit) {
    return h('label', {}, title, h('input', { id, type: 'number', min: 0, step: 'any', value }), unit);
}

function pick() {
    select(pointedAgent()?.id ?? null);
    if (state.selected !== null) {
        update({ tab: 'agent' });
    }
}

/** @param {Point} at */
async function spawn(at) {
    const answer = await command('spawn', { archetype: fieldById('spawn-archetype').value, at: argumentOf(at) });
    if (answer) {
        select(answer.id);
    }
}

/** @param {Point} at */
async function toggleDoor([x, , z]) {
    const [nearest] = state.level.places.doors
        .map((door, index) => ({ door, index, distance: Math.hypot(door.at[0] - x, door.at[2] - z) }))
        .filter(({ door, distance }) => isOnStorey(door) && distance < DOOR_PICK_M + door.size[0] / 2)
        .sort((a, b) => a.distance - b.distance);
    if (!nearest || !state.view) {
        toast('There is no door there.', 'bad');
        return;
    }
    const next = NEXT_DOOR_STATE[state.view.doors[nearest.index]];
    if (await command('door', { name: nearest.door.name, state: next })) {
        toast(`${nearest.door.name} is ${next}.`);
    }
}

/** @param {Point} at */
function dropObstacle(at) {
    const radius = fieldById('obstacle-radius').value;
    const lasts = fieldById('obstacle-lasts').value;
    return command('obstacle', { at: argumentOf(at), radius, height: OBSTACLE_HEIGHT_M, lasts: `${lasts || 0}s` });
}

/** @param {Point} at */
function makeNoise(at) {
    return command('noise', { at: argumentOf(at), radius: fieldById('noise-radius').value });
}

function pickedYaml() {
    const points = state.picked.map(pointText);
    return state.tool === 'route' && points.length > 0 ? `{points: [${points.join(', ')}]}` : points.join('');
}

/** @param {Point[]} picked */
async function copyPoints(picked) {
    update({ picked });
    try {
        await navigator.clipboard.writeText(pickedYaml());
        if (picked.slice(-1).every(([x, , z]) => hasGround({ x, z }))) {
            toast('Copied.');
        } else {
            toast('Copied, but nobody can stand there, so its height is a guess.', 'bad');
        }
    } catch {
        // Browsers keep the clipboard from a page that is neither on loopback nor behind TLS.
        getSelection()?.selectAllChildren(byId('yaml'));
        toast('Press Ctrl+C to copy it.');
    }
}

/** @type {Tool[]} */
const TOOLS = [
    { id: 'select', title: 'Select', hint: '', use: pick },
    {
        id: 'spawn',
        title: 'Spawn',
        hint: 'Click where it should appear.',
        use: spawn,
        isEdit: true,
        fields() {
            const names = state.level.archetypes.slice(1).map(({ name }) => name);
            return h('select', { id: 'spawn-archetype', 'aria-label': 'Archetype' }, options(names));
        },
    },
    { id: 'door', title: 'Door', hint: 'Click a door to close, lock or open it.', use: toggleDoor, isEdit: true },
    {
        id: 'obstacle',
        title: 'Block',
        hint: 'Click to drop an obstacle. 0 s is for ever.',
        use: dropObstacle,
        isEdit: true,
        fields: () => [
            numberField('obstacle-radius', 'Radius', 1, 'm'),
            numberField('obstacle-lasts', 'Lasts', 30, 's'),
        ],
    },
    {
        id: 'noise',
        title: 'Noise',
        hint: 'Click to make a noise.',
        use: makeNoise,
        isEdit: true,
        fields: () => numberField('noise-radius', 'Heard within', 15, 'm'),
    },
    { id: 'point', title: 'Point', hint: 'Click to copy a position as YAML.', use: (at) => copyPoints([at]) },
    {
        id: 'route',
        title: 'Route',
        hint: 'Click each point. The route so far is copied as YAML.',
        use: (at) => copyPoints([...state.picked, at]),
        fields: () => h('button', { 'data-undo-point': true, disabled: state.picked.length === 0 }, 'Undo'),
    },
];

const toolInHand = () => TOOLS.find(({ id }) => id === state.tool) ?? TOOLS[0];

/** @param {string} tool */
export function takeTool(tool) {
    update({ tool, picked: [] });
}

/** @param {{x: number, z: number}} place */
export function useTool(place) {
    toolInHand().use(groundAt(place));
}

/**
 * The points picked so far, and the size of what a click would make.
 * @param {Pen} pen
 */
export function drawTool(pen) {
    const place = pointedPlace();
    const radius = Number(fieldById(`${state.tool}-radius`)?.value);
    if (place && radius > 0) {
        pen.circle(place.x, place.z, radius).paint({ stroke: COLOURS.accent, dash: [4, 4] });
    }
    pen.line(state.picked.map(flat)).paint({ stroke: COLOURS.accent, width: 2 });
    state.picked.forEach(([x, , z]) => pen.circle(x, z, 4 / camera.scale));
    pen.paint({ fill: COLOURS.accent, stroke: COLOURS.solid });
}

/** @param {Tool} tool */
function toolButton({ id, title, hint }) {
    const attributes = { 'data-tool': id, 'aria-pressed': String(id === state.tool), title: hint || 'Click an agent.' };
    return h('button', attributes, icon(id), title);
}

function showTools() {
    const { id, hint, fields } = toolInHand();
    byId('tools').hidden = isPlaying();
    render(byId('tools'), TOOLS.filter(({ isEdit }) => !isEdit || isLive()).map(toolButton));
    byId('tool-options').hidden = !hint;
    const yaml = state.picked.length > 0 && h('code', { id: 'yaml' }, pickedYaml());
    render(byId('tool-options'), h('div', { id: `${id}-options` }, h('span.quiet', {}, hint), fields?.()), yaml);
}

export function startTools() {
    watch(['tool', 'picked', 'level', 'control', 'session'], showTools);
    onClick('tool', takeTool);
    onClick('undo-point', () => copyPoints(state.picked.slice(0, -1)));
}
