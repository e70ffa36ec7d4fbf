// Which part of the world is on screen. The map looks down, with +X to the right and +Z towards the bottom.

import { state } from '../model/store.js';

/** @typedef {{minX: number, minZ: number, maxX: number, maxZ: number}} Box */

const MAX_SCALE = 160;
const FIT_SHARE = 0.92;
const SMALLEST_LEVEL_SHARE = 0.4;
/** A vast level is never shown whole, as all of its navmesh would have to be fetched and drawn. */
const MAX_SQUARES_IN_VIEW = 4000;

/** The world's point at the middle of the map, the map's size in CSS pixels, and how many of those are in a metre. */
export const camera = { x: 0, z: 0, width: 1, height: 1, scale: 10 };

/**
 * @param {number} [margin] In metres.
 * @returns {Box}
 */
export function visibleBox(margin = 0) {
    const halfWidth = camera.width / camera.scale / 2 + margin;
    const halfHeight = camera.height / camera.scale / 2 + margin;
    return {
        minX: camera.x - halfWidth,
        minZ: camera.z - halfHeight,
        maxX: camera.x + halfWidth,
        maxZ: camera.z + halfHeight,
    };
}

/** @param {{left: number, top: number}} pixel */
export function toWorld({ left, top }) {
    return {
        x: camera.x + (left - camera.width / 2) / camera.scale,
        z: camera.z + (top - camera.height / 2) / camera.scale,
    };
}

/** @param {{x: number, z: number}} point */
export function toScreen({ x, z }) {
    return {
        left: camera.width / 2 + (x - camera.x) * camera.scale,
        top: camera.height / 2 + (z - camera.z) * camera.scale,
    };
}

/**
 * It stops at the level's edge, so that the level cannot be lost.
 * @param {number} x
 * @param {number} z
 */
export function lookAt(x, z) {
    const { min, max } = state.level.bounds;
    camera.x = Math.min(Math.max(x, min[0]), max[0]);
    camera.z = Math.min(Math.max(z, min[2]), max[2]);
}

function scaleToFit() {
    const { min, max } = state.level.bounds;
    const fitting = Math.min(camera.width / (max[0] - min[0]), camera.height / (max[2] - min[2]));
    return Math.min(FIT_SHARE * fitting, MAX_SCALE);
}

/** @param {number} scale */
function allowedScale(scale) {
    const { size, columns, rows } = state.level.squares;
    const isVast = columns * rows > MAX_SQUARES_IN_VIEW;
    const affordable = isVast ? Math.sqrt((camera.width * camera.height) / MAX_SQUARES_IN_VIEW) / size : 0;
    return Math.min(Math.max(scale, affordable, scaleToFit() * SMALLEST_LEVEL_SHARE), MAX_SCALE);
}

export function fitLevel() {
    const { min, max } = state.level.bounds;
    lookAt((min[0] + max[0]) / 2, (min[2] + max[2]) / 2);
    camera.scale = allowedScale(scaleToFit());
}

/**
 * A level that was fitted to the map stays so.
 * @param {number} width
 * @param {number} height
 */
export function resizeCamera(width, height) {
    const wasFitted = camera.scale === scaleToFit();
    camera.width = Math.max(width, 1);
    camera.height = Math.max(height, 1);
    camera.scale = allowedScale(wasFitted ? scaleToFit() : camera.scale);
}

/**
 * @param {number} factor
 * @param {{left: number, top: number}} [pixel] What is under this stays there.
 */
export function zoom(factor, pixel = toScreen(camera)) {
    const before = toWorld(pixel);
    camera.scale = allowedScale(camera.scale * factor);
    const after = toWorld(pixel);
    lookAt(camera.x + before.x - after.x, camera.z + before.z - after.z);
}
