// The mouse or finger on the map: dragging pans, the wheel zooms, and a click goes to the tool in hand.

import { nearestAgent } from '../model/crowd.js';
import { isPlaying, state, update } from '../model/store.js';
import { camera, lookAt, toWorld, zoom } from './camera.js';

/** @typedef {{left: number, top: number}} Pixel */

const DRAG_PIXELS = 4;
const PICK_PIXELS = 14;
const ZOOM_PER_PIXEL = 0.0018;
const PIXELS_IN_LINE = 30;

/** Null while it is not over the map. */
export const pointer = { pixel: /** @type {Pixel | null} */ (null) };

/** @type {{start: Pixel, x: number, z: number, isDrag: boolean} | null} */
let press = null;

/** @param {MouseEvent} event */
const pixelOf = (event) => ({ left: event.offsetX, top: event.offsetY });

export function pointedPlace() {
    return pointer.pixel && toWorld(pointer.pixel);
}

export function pointedAgent() {
    const place = pointedPlace();
    const range = Math.max(PICK_PIXELS / camera.scale, 2 * state.level.agent_radius);
    return place && nearestAgent(place, range, ({ id }) => id !== state.avatar?.avatar);
}

/** @param {PointerEvent} event */
function move(event) {
    pointer.pixel = pixelOf(event);
    if (!press) {
        return;
    }
    const across = pointer.pixel.left - press.start.left;
    const down = pointer.pixel.top - press.start.top;
    press.isDrag ||= Math.hypot(across, down) > DRAG_PIXELS;
    if (press.isDrag) {
        update({ isFollowing: false });
        lookAt(press.x - across / camera.scale, press.z - down / camera.scale);
    }
}

/** @param {WheelEvent} event */
function turnWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_IN_LINE);
    zoom(Math.exp(-pixels * ZOOM_PER_PIXEL), isPlaying() || state.isFollowing ? undefined : pixelOf(event));
}

/**
 * @param {HTMLElement} canvas
 * @param {(place: {x: number, z: number}) => void} click
 */
export function startPointer(canvas, click) {
    canvas.addEventListener('pointerdown', (event) => {
        pointer.pixel = pixelOf(event);
        if (!isPlaying()) {
            press = { start: pointer.pixel, x: camera.x, z: camera.z, isDrag: false };
            canvas.setPointerCapture(event.pointerId);
        }
    });
    canvas.addEventListener('pointerup', (event) => {
        if (press && !press.isDrag && event.button === 0) {
            click(toWorld(pixelOf(event)));
        }
        press = null;
    });
    canvas.addEventListener('pointercancel', () => {
        press = null;
    });
    canvas.addEventListener('pointerleave', () => {
        pointer.pixel = null;
    });
    canvas.addEventListener('pointermove', move);
    canvas.addEventListener('wheel', turnWheel, { passive: false });
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
}
