// Keeps the store up to date with the server.

import { get, nullIfMissing } from '../api/client.js';
import { poll, UNTIL_WOKEN } from '../api/poll.js';
import { camera, fitLevel, visibleBox } from '../map/camera.js';
import { brainOf, forgetBrains } from './brains.js';
import { commandCount } from './commands.js';
import { crowd, receiveView } from './crowd.js';
import { fetchSquares, forgetNavmesh, groundAt } from './navmesh.js';
import { isLive, isPlaying, select, state, update } from './store.js';

/** @import { Explanation, Level, View } from '../api/types.js' */

/** The pause after a view. A large one costs the server more, so it is asked for less often. */
const WATCHING_PACE = { leastMs: 70, msPerAgent: 0.6 };
const PLAYING_PACE = { leastMs: 25, msPerAgent: 0.1 };
const LONGEST_VIEW_MS = 1000;
const VIEW_LIMIT = 5000;
/** Those just off screen are fetched too, since their cones reach into it and the camera may be moving. */
const VIEW_MARGIN_M = 15;
/** From this many pixels a metre, the server is asked to cast the rays that cut cones off at walls. */
const SIGHTS_SCALE = 10;
const AGENT_MS = 250;
const NAVMESH_MS = 100;
const INFLUENCE_MS = 1000;
const STATUS_MS = 1000;
const LAYER_REACH_M = 2;

/** @param {Level} level */
const extent = (level) => JSON.stringify([level.bounds, level.squares]);

async function loadLevel() {
    /** @type {Level} */
    const level = await get('level');
    const isAnother = extent(level) !== extent(state.level);
    forgetBrains();
    crowd.agents.clear();
    update({ level, view: null, layer: level.layers.includes(state.layer) ? state.layer : '' });
    if (isAnother) {
        forgetNavmesh();
        select(null);
        update({ storey: 0 });
        fitLevel();
    }
}

function viewArguments() {
    const box = visibleBox(VIEW_MARGIN_M);
    return {
        min_x: Math.floor(box.minX),
        min_z: Math.floor(box.minZ),
        max_x: Math.ceil(box.maxX),
        max_z: Math.ceil(box.maxZ),
        storey: isPlaying() ? null : state.storey,
        limit: VIEW_LIMIT,
        since: state.view?.tick,
        paths: state.overlays.has('paths') || null,
        sights: isPlaying() || (state.overlays.has('cones') && camera.scale >= SIGHTS_SCALE) || null,
        minds: state.overlays.has('known') || state.overlays.has('leash') || null,
    };
}

async function refreshView() {
    if (!state.level.edition) {
        await loadLevel();
    }
    const commandsBefore = commandCount();
    /** @type {View} */
    const view = await get('view', viewArguments());
    if (view.edition !== state.level.edition) {
        await loadLevel();
        return 0;
    }
    receiveView(view, performance.now());
    // A command that was answered meanwhile has told of a later state than this.
    update(commandCount() === commandsBefore ? { view, control: view.control } : { view });
    const { leastMs, msPerAgent } = isPlaying() ? PLAYING_PACE : WATCHING_PACE;
    return Math.min(Math.max(leastMs, view.agents.length * msPerAgent), LONGEST_VIEW_MS);
}

async function refreshAgent() {
    const id = state.selected;
    // One that has gone comes back only when a replay is wound back, and it is then seen in the view.
    if (id === null || (state.isGone && !crowd.agents.has(id))) {
        return AGENT_MS;
    }
    /** @type {Explanation | null} */
    const agent = await get('agent', { id }).catch(nullIfMissing);
    const brain = agent ? await brainOf(agent.archetype) : [];
    if (id === state.selected) {
        update(agent ? { agent, brain, isGone: false } : { isGone: true, isFollowing: false });
    }
    return AGENT_MS;
}

/** A breakpoint has only its task's index, and its brain has the name. */
async function refreshBreakpoints() {
    for (const { archetype } of state.control?.breakpoints ?? []) {
        await brainOf(archetype);
    }
    return STATUS_MS;
}

async function refreshNavmesh() {
    return (await fetchSquares(visibleBox(VIEW_MARGIN_M))) ? 0 : NAVMESH_MS;
}

/** A layer is what someone knows: the selected agent's archetype, or else the first of the players' enemies. */
export function layerViewer() {
    const { archetypes } = state.level;
    return state.agent?.archetype ?? (archetypes.find(({ is_enemy }) => is_enemy) ?? archetypes.at(-1))?.name;
}

async function refreshInfluence() {
    const { layer, level } = state;
    if (!layer) {
        update({ influence: null });
        return UNTIL_WOKEN;
    }
    const [x, y, z] = groundAt({ x: Math.round(camera.x), z: Math.round(camera.z) });
    const radius = Math.ceil(Math.max(camera.width, camera.height) / camera.scale / 2);
    const reach = LAYER_REACH_M + (level.storeys.length > 1 ? 0 : level.bounds.max[1] - level.bounds.min[1]);
    update({ influence: await get('influence', { layer, as: layerViewer(), x, y, z, radius, reach }) });
    return INFLUENCE_MS;
}

async function refreshStatus() {
    if (!state.level.edition) {
        return UNTIL_WOKEN;
    }
    update({ status: await get('status') });
    const reloads = state.status?.reloads;
    const reloadCount = reloads ? reloads.applied + reloads.refused : 0;
    if (reloadCount !== (state.report?.number ?? 0)) {
        update({ report: reloadCount > 0 ? await get('reload') : null });
    }
    update({ players: isLive() && state.status?.players ? (await get('players')).players : [] });
    return STATUS_MS;
}

export function startFeeds() {
    poll(refreshView, ['storey', 'overlays']);
    poll(refreshAgent, ['selected', 'level']);
    poll(refreshBreakpoints, ['level']);
    poll(refreshNavmesh, ['level']);
    poll(refreshInfluence, ['layer', 'storey']);
    poll(refreshStatus, ['level']);
}
