// The level itself. The server knows only the navmesh, so the ground is that, grown by the agent's radius to meet the
// walls; all else is solid. It is drawn into a picture a little larger than the map, which frames then only copy.

import { navmesh, squaresIn } from '../model/navmesh.js';
import { state } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { camera, visibleBox } from './camera.js';
import { Pen } from './pen.js';

/** @import { Polygon, Square } from '../model/navmesh.js' */

/** @typedef {{shades: Map<number, Path2D>, walls: Path2D}} Outline */

const MARGIN_PIXELS = 160;
const WALL_PIXELS = 1.25;
/** Higher ground is lighter, in this many steps over a storey's height, or over the least height if that is more. */
const SHADES = 10;
const LEAST_HEIGHT_M = 8;
/** While the camera moves, a picture of many polygons is stretched for longer before it is drawn again. */
const POLYGONS_PER_MS = 30;
/** It is also not drawn again until a zoom has rested for this long. */
const ZOOM_REST_MS = 120;

const picture = document.createElement('canvas');
const pen = new Pen(/** @type {CanvasRenderingContext2D} */ (picture.getContext('2d', { alpha: false })));
const drawn = { x: 0, z: 0, scale: 1, contents: '', costMs: 0, keptUntilMs: 0 };
let lastScale = 0;

/**
 * By storey.
 * @type {WeakMap<Square, Outline[]>}
 */
const outlines = new WeakMap();

/** @param {Polygon} polygon */
function shadeOf({ storey, corners }) {
    const { min, max } = state.level.storeys[storey] ?? state.level.bounds;
    const height = corners.reduce((sum, corner) => sum + corner[1], 0) / corners.length;
    return Math.round((SHADES * (height - min[1])) / Math.max(max[1] - min[1], LEAST_HEIGHT_M));
}

/**
 * @param {Outline} outline
 * @param {Polygon} polygon
 */
function trace({ shades, walls }, polygon) {
    const shade = shadeOf(polygon);
    const floor = shades.get(shade) ?? new Path2D();
    shades.set(shade, floor);
    polygon.corners.forEach(([x, , z], i, corners) => {
        const [nextX, , nextZ] = corners[(i + 1) % corners.length];
        if (i === 0) {
            floor.moveTo(x, z);
        }
        floor.lineTo(nextX, nextZ);
        if (polygon.isWall[i]) {
            walls.moveTo(x, z);
            walls.lineTo(nextX, nextZ);
        }
    });
}

/** @param {Square} square */
function outlinesOf(square) {
    let storeys = outlines.get(square);
    if (!storeys) {
        storeys = [];
        for (const polygon of square.polygons) {
            storeys[polygon.storey] ??= { shades: new Map(), walls: new Path2D() };
            trace(storeys[polygon.storey], polygon);
        }
        outlines.set(square, storeys);
    }
    return storeys;
}

/**
 * @param {Outline[]} storey
 * @param {string} wallColour
 * @param {(shade: number) => string} floorColour
 */
function paintStorey(storey, wallColour, floorColour) {
    const { context } = pen;
    const growth = Math.max(2 * state.level.agent_radius, 1 / camera.scale);
    context.strokeStyle = wallColour;
    context.lineWidth = growth + (2 * WALL_PIXELS * Math.min(camera.scale / 8, 1)) / camera.scale;
    storey.forEach(({ walls }) => context.stroke(walls));

    context.lineWidth = growth;
    for (const [shade, floor] of storey.flatMap(({ shades }) => [...shades]).sort(([a], [b]) => a - b)) {
        context.fillStyle = floorColour(shade);
        context.strokeStyle = floorColour(shade);
        context.fill(floor);
        context.stroke(floor);
    }
}

/** @param {Outline[]} storey */
function paintMesh(storey) {
    pen.context.strokeStyle = COLOURS.mesh;
    pen.context.lineWidth = 1 / camera.scale;
    storey.forEach(({ shades }) => shades.forEach((floor) => pen.context.stroke(floor)));
}

/** @param {Square[]} squares */
function paintPicture(squares) {
    const storey = (/** @type {number} */ number) => squares.flatMap((square) => outlinesOf(square)[number] ?? []);
    picture.width = Math.round(camera.width * devicePixelRatio) + 2 * Math.round(MARGIN_PIXELS * devicePixelRatio);
    picture.height = Math.round(camera.height * devicePixelRatio) + 2 * Math.round(MARGIN_PIXELS * devicePixelRatio);
    pen.context.fillStyle = COLOURS.solid;
    pen.context.fillRect(0, 0, picture.width, picture.height);
    pen.useMetres();

    if (state.storey > 0) {
        paintStorey(storey(0), '#273042', () => COLOURS.below);
    }
    paintStorey(storey(state.storey), COLOURS.wall, (shade) => `hsl(219 22% ${19 + 1.8 * shade}%)`);
    if (state.overlays.has('navmesh')) {
        paintMesh(storey(state.storey));
    }
}

function contents() {
    const { width, height, scale } = camera;
    const hasMesh = state.overlays.has('navmesh');
    return [navmesh.version, state.storey, hasMesh, width, height, scale, devicePixelRatio].join();
}

/** Whether the picture is to be drawn again, now or soon. */
export function isGroundStale() {
    const moved = Math.max(Math.abs(camera.x - drawn.x), Math.abs(camera.z - drawn.z)) * camera.scale;
    return drawn.contents !== contents() || moved > MARGIN_PIXELS;
}

/** @param {number} nowMs */
function renewPicture(nowMs) {
    if (camera.scale !== lastScale && drawn.costMs > ZOOM_REST_MS / 2) {
        drawn.keptUntilMs = Math.max(drawn.keptUntilMs, nowMs + ZOOM_REST_MS);
    }
    lastScale = camera.scale;
    if (isGroundStale() && nowMs >= drawn.keptUntilMs) {
        const squares = squaresIn(visibleBox(MARGIN_PIXELS / camera.scale + state.level.agent_radius));
        const costMs = squares.reduce((sum, square) => sum + square.polygons.length, 0) / POLYGONS_PER_MS;
        const { x, z, scale } = camera;
        paintPicture(squares);
        Object.assign(drawn, { x, z, scale, contents: contents(), costMs, keptUntilMs: nowMs + costMs });
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} nowMs
 */
export function drawGround(context, nowMs) {
    renewPicture(nowMs);
    const { canvas } = context;
    const width = (picture.width * camera.scale) / drawn.scale;
    const height = (picture.height * camera.scale) / drawn.scale;
    const left = (canvas.width - width) / 2 + (drawn.x - camera.x) * camera.scale * devicePixelRatio;
    const top = (canvas.height - height) / 2 + (drawn.z - camera.z) * camera.scale * devicePixelRatio;
    context.resetTransform();
    if (isGroundStale()) {
        context.fillStyle = COLOURS.solid;
        context.fillRect(0, 0, canvas.width, canvas.height);
    }
    context.drawImage(picture, Math.round(left), Math.round(top), width, height);
}
