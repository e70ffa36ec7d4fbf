// The navmesh, fetched square by square as it comes on screen.

import { get } from '../api/client.js';
import { state } from './store.js';

/** @import { Point } from '../api/types.js' */
/** @import { Box } from '../map/camera.js' */

/** @typedef {{storey: number, area: number, corners: Point[], isWall: boolean[]}} Polygon */
/** @typedef {{edition: string, polygons: Polygon[]}} Square */

const SQUARES_AT_ONCE = 64;
const NUMBERS_IN_CORNER = 4;

export const navmesh = {
    squares: /** @type {Map<number, Square>} */ (new Map()),
    /** Changes whenever `squares` does. */
    version: 0,
};

export function forgetNavmesh() {
    navmesh.squares.clear();
    navmesh.version++;
}

/**
 * The numbers of the squares that touch a box.
 * @param {Box} box
 */
function numbersIn(box) {
    const { origin, size, columns, rows } = state.level.squares;
    const firstColumn = Math.max(Math.floor((box.minX - origin[0]) / size), 0);
    const lastColumn = Math.min(Math.floor((box.maxX - origin[0]) / size), columns - 1);
    const firstRow = Math.max(Math.floor((box.minZ - origin[1]) / size), 0);
    const lastRow = Math.min(Math.floor((box.maxZ - origin[1]) / size), rows - 1);
    const numbers = [];
    for (let row = firstRow; row <= lastRow; row++) {
        for (let column = firstColumn; column <= lastColumn; column++) {
            numbers.push(row * columns + column);
        }
    }
    return numbers;
}

/** @param {Box} box */
export function squaresIn(box) {
    return numbersIn(box).flatMap((number) => navmesh.squares.get(number) ?? []);
}

/** @param {number[]} numbers */
function polygonOf([storey, area, ...rest]) {
    /** @type {Polygon} */
    const polygon = { storey, area, corners: [], isWall: [] };
    for (let i = 0; i < rest.length; i += NUMBERS_IN_CORNER) {
        polygon.corners.push([rest[i] / 100, rest[i + 1] / 100, rest[i + 2] / 100]);
        polygon.isWall.push(Boolean(rest[i + 3]));
    }
    return polygon;
}

/**
 * Fetches some of the squares in the box that are missing, or are of an earlier edition. False if there were none.
 * @param {Box} box
 */
export async function fetchSquares(box) {
    const { edition } = state.level;
    const wanted = numbersIn(box).filter((number) => navmesh.squares.get(number)?.edition !== edition);
    if (wanted.length === 0) {
        return false;
    }
    const answer = await get('navmesh', { squares: wanted.slice(0, SQUARES_AT_ONCE) });
    for (const { number, polygons } of answer.squares) {
        navmesh.squares.set(number, { edition, polygons: polygons.map(polygonOf) });
    }
    navmesh.version++;
    return true;
}

/**
 * The polygon's height at a place, or null if that is outside it.
 * @param {Polygon} polygon
 * @param {number} x
 * @param {number} z
 */
function heightWithin({ corners }, x, z) {
    const [ax, ay, az] = corners[0];
    for (let i = 2; i < corners.length; i++) {
        const [bx, by, bz] = corners[i - 1];
        const [cx, cy, cz] = corners[i];
        const area = (bx - ax) * (cz - az) - (cx - ax) * (bz - az);
        const towardsB = ((x - ax) * (cz - az) - (cx - ax) * (z - az)) / area;
        const towardsC = ((bx - ax) * (z - az) - (x - ax) * (bz - az)) / area;
        if (towardsB >= 0 && towardsC >= 0 && towardsB + towardsC <= 1) {
            return ay + towardsB * (by - ay) + towardsC * (cy - ay);
        }
    }
    return null;
}

/** @param {{x: number, z: number}} place */
function polygonsNear({ x, z }) {
    return squaresIn({ minX: x - 1, minZ: z - 1, maxX: x + 1, maxZ: z + 1 })
        .flatMap((square) => square.polygons)
        .filter((polygon) => polygon.storey === state.storey);
}

/**
 * Whether someone could stand there, on the storey that is shown.
 * @param {{x: number, z: number}} place
 */
export function hasGround(place) {
    return polygonsNear(place).some((polygon) => heightWithin(polygon, place.x, place.z) !== null);
}

/**
 * The point on the storey that is shown. Off the navmesh, it has the height of the nearest corner.
 * @param {{x: number, z: number}} place
 * @returns {Point}
 */
export function groundAt({ x, z }) {
    let nearest = { distance: Infinity, y: state.level.storeys[state.storey]?.min[1] ?? 0 };
    for (const polygon of polygonsNear({ x, z })) {
        const height = heightWithin(polygon, x, z);
        if (height !== null) {
            return [x, height, z];
        }
        for (const [cornerX, y, cornerZ] of polygon.corners) {
            const distance = Math.hypot(cornerX - x, cornerZ - z);
            nearest = distance < nearest.distance ? { distance, y } : nearest;
        }
    }
    return [x, nearest.y, z];
}
