// A layer of influence, as heat: warm above zero and cool below, against the strongest value in view.

import { state } from '../model/store.js';

/** @import { Influence } from '../api/types.js' */
/** @import { Pen } from './pen.js' */

const WARM = [255, 138, 61];
const COOL = [70, 160, 255];
const STRONGEST_ALPHA = 170;

const picture = document.createElement('canvas');
/** @type {Influence | null} */
let pictured = null;

/** @param {Influence} influence */
export function strongest({ values }) {
    return Math.max(0, ...values.flat().map((value) => Math.abs(value ?? 0)));
}

/** @param {Influence} influence */
function paintPicture(influence) {
    const { values } = influence;
    const image = new ImageData(values[0].length, values.length);
    const scale = STRONGEST_ALPHA / (strongest(influence) || 1);
    values.flat().forEach((value, i) => {
        image.data.set([...((value ?? 0) < 0 ? COOL : WARM), Math.abs(value ?? 0) * scale], 4 * i);
    });
    picture.width = image.width;
    picture.height = image.height;
    picture.getContext('2d')?.putImageData(image, 0, 0);
    pictured = influence;
}

/** @param {Pen} pen */
export function drawInfluence({ context }) {
    const { influence } = state;
    if (!influence) {
        return;
    }
    if (influence !== pictured) {
        paintPicture(influence);
    }
    const { x, z, step } = influence;
    context.drawImage(picture, x - step / 2, z - step / 2, picture.width * step, picture.height * step);
}
