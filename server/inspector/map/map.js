// The map's frames, and the camera's following of an agent.

import { agentById, moveCrowd } from '../model/crowd.js';
import { isPlaying, select, state, update, watch } from '../model/store.js';
import { drawPrompt } from '../play/nearby.js';
import { byId, onClick } from '../ui/dom.js';
import { drawAgents } from './agents.js';
import { camera, lookAt, resizeCamera } from './camera.js';
import { drawGround, isGroundStale } from './ground.js';
import { drawHappenings } from './happenings.js';
import { drawInfluence } from './influence.js';
import { showRuler, startLegend } from './legend.js';
import { drawIntent } from './minds.js';
import { drawOverlays, startOverlays } from './overlays.js';
import { Pen } from './pen.js';
import { drawFixtures } from './places.js';
import { pointedAgent, pointer, startPointer } from './pointer.js';
import { drawTool, startTools, useTool } from './tools.js';

/** The camera closes most of the gap to whom it follows in this time. */
const FOLLOW_MS = 140;
/** Someone who is looked for is shown at no fewer pixels a metre than this. */
const CLOSE_SCALE = 14;

const canvas = /** @type {HTMLCanvasElement} */ (byId('map'));
const pen = new Pen(/** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false })));
const lastFrame = { ms: 0, viewpoint: '', isOutdated: true };

/**
 * Selects an agent that may be anywhere, and takes the camera to it.
 * @param {number} id
 */
export function showAgent(id) {
    select(id);
    update({ tab: 'agent', isFollowing: !isPlaying() });
    camera.scale = Math.max(camera.scale, CLOSE_SCALE);
}

function followed() {
    if (state.avatar?.position) {
        return { id: state.avatar.avatar, position: state.avatar.position, storey: state.avatar.storey };
    }
    return state.isFollowing ? state.agent : null;
}

/** @param {number} elapsedMs */
function follow(elapsedMs) {
    const leader = followed();
    if (!leader) {
        return;
    }
    const { x, z } = agentById(leader.id) ?? { x: leader.position[0], z: leader.position[2] };
    const isThere = Math.hypot(x - camera.x, z - camera.z) * camera.scale < 0.1;
    const share = isThere ? 1 : 1 - Math.exp(-elapsedMs / FOLLOW_MS);
    lookAt(camera.x + (x - camera.x) * share, camera.z + (z - camera.z) * share);
    update({ storey: leader.storey });
}

/** @param {number} nowMs */
function draw(nowMs) {
    const hovered = state.tool === 'select' ? pointedAgent() : null;
    drawGround(pen.context, nowMs);
    pen.useMetres();
    drawInfluence(pen);
    drawFixtures(pen);
    drawOverlays(pen);
    drawIntent(pen);
    drawAgents(pen, hovered?.id);
    drawHappenings(pen, ['hit', 'miss', 'death', 'throw']);
    drawTool(pen);
    drawPrompt(pen);
    pen.writeLabels();
    showRuler();

    const selecting = hovered ? 'pointer' : 'grab';
    canvas.style.cursor = state.tool === 'select' && !isPlaying() ? selecting : 'crosshair';
}

/** @param {number} nowMs */
function frame(nowMs) {
    requestAnimationFrame(frame);
    moveCrowd(nowMs);
    follow(nowMs - lastFrame.ms);

    const viewpoint = JSON.stringify([camera, pointer]);
    const isRunning = state.connection === 'open' && !state.control?.paused;
    if (isRunning || lastFrame.isOutdated || viewpoint !== lastFrame.viewpoint || isGroundStale()) {
        draw(nowMs);
    }
    Object.assign(lastFrame, { ms: nowMs, viewpoint, isOutdated: false });
}

function resize() {
    resizeCamera(canvas.clientWidth, canvas.clientHeight);
    canvas.width = Math.round(camera.width * devicePixelRatio);
    canvas.height = Math.round(camera.height * devicePixelRatio);
    draw(performance.now());
}

export function startMap() {
    startOverlays();
    startTools();
    startLegend();
    startPointer(canvas, useTool);
    onClick('show', (id) => showAgent(Number(id)));
    watch(['view', 'selected', 'search', 'overlays', 'picked'], () => {
        lastFrame.isOutdated = true;
    });
    resize();
    new ResizeObserver(resize).observe(canvas);
    requestAnimationFrame(frame);
}
