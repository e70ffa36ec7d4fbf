// Drawing on the map. Places and radii are in metres; the widths of lines and dashes are in pixels.

import { COLOURS } from '../ui/colours.js';
import { camera, toScreen } from './camera.js';

/** @import { Shape } from '../api/types.js' */

/** @typedef {{fill?: string, stroke?: string, width?: number, dash?: number[], alpha?: number}} Ink */
/** @typedef {{colour?: string, rise?: number, rank?: number, plate?: string}} Lettering */
/** @typedef {{text: string, left: number, top: number} & Required<Lettering>} Label */

const FONT = '11.5px system-ui, sans-serif';
const HALO = '#0b0e1499';
const LABEL_HEIGHT = 18;
const LABEL_PADDING = 5;
const MAX_LABELS = 150;
const MAX_LABEL_LENGTH = 48;

export class Pen {
    /** @param {CanvasRenderingContext2D} context */
    constructor(context) {
        this.context = context;
        /** @type {Label[]} */
        this.labels = [];
    }

    /** Puts the camera's point at the middle of the canvas. */
    useMetres() {
        const { context } = this;
        const scale = camera.scale * devicePixelRatio;
        const left = context.canvas.width / 2 - camera.x * scale;
        const top = context.canvas.height / 2 - camera.z * scale;
        context.setTransform(scale, 0, 0, scale, left, top);
        context.lineJoin = 'round';
        context.lineCap = 'round';
    }

    /**
     * Fills and strokes the path that has been traced, and begins another.
     * @param {Ink} ink
     */
    paint({ fill, stroke, width = 1, dash = [], alpha = 1 }) {
        const { context } = this;
        context.globalAlpha = alpha;
        if (fill) {
            context.fillStyle = fill;
            context.fill();
        }
        if (stroke) {
            context.strokeStyle = stroke;
            context.lineWidth = width / camera.scale;
            context.setLineDash(dash.map((length) => length / camera.scale));
            context.stroke();
        }
        context.globalAlpha = 1;
        context.beginPath();
    }

    /**
     * @param {number} x
     * @param {number} z
     * @param {number} radius
     */
    circle(x, z, radius) {
        this.context.moveTo(x + radius, z);
        this.context.arc(x, z, radius, 0, 2 * Math.PI);
        return this;
    }

    /**
     * @param {{x: number, z: number}} apex
     * @param {number} yaw
     * @param {number} angle The whole of it, in radians.
     * @param {number} radius
     */
    sector({ x, z }, yaw, angle, radius) {
        if (angle >= 2 * Math.PI) {
            return this.circle(x, z, radius);
        }
        const middle = Math.PI / 2 - yaw;
        this.context.moveTo(x, z);
        this.context.arc(x, z, radius, middle - angle / 2, middle + angle / 2);
        this.context.closePath();
        return this;
    }

    /** @param {number[][]} points Each is [x, z]. */
    line(points, isClosed = false) {
        points.forEach(([x, z], i) => (i === 0 ? this.context.moveTo(x, z) : this.context.lineTo(x, z)));
        if (isClosed) {
            this.context.closePath();
        }
        return this;
    }

    /**
     * @param {number} x
     * @param {number} z
     * @param {number} pixels From its middle to a corner.
     */
    diamond(x, z, pixels) {
        const reach = pixels / camera.scale;
        return this.line([[x - reach, z], [x, z - reach], [x + reach, z], [x, z + reach]], true);
    }

    /**
     * @param {number} x
     * @param {number} z
     * @param {number} pixels From its middle to a side.
     */
    cross(x, z, pixels) {
        const reach = pixels / camera.scale;
        this.line([[x - reach, z - reach], [x + reach, z + reach]]);
        return this.line([[x - reach, z + reach], [x + reach, z - reach]]);
    }

    /** @param {Shape} shape */
    shape({ at: [x, , z], size, yaw, radius }) {
        if (radius > 0) {
            return this.circle(x, z, radius);
        }
        const sin = Math.sin(yaw) / 2;
        const cos = Math.cos(yaw) / 2;
        const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([across, along]) => [
            x + across * size[0] * cos + along * size[2] * sin,
            z - across * size[0] * sin + along * size[2] * cos,
        ]);
        return this.line(corners, true);
    }

    /**
     * Asks for text `rise` pixels above a place. Where labels would overlap, only the one of highest rank is drawn.
     * @param {string} text
     * @param {number} x
     * @param {number} z
     * @param {Lettering} [lettering]
     */
    label(text, x, z, { colour = COLOURS.quiet, rise = 13, rank = 0, plate = '' } = {}) {
        const { left, top } = toScreen({ x, z });
        if (left > 0 && left < camera.width && top > 0 && top < camera.height) {
            const shown = text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH)}…` : text;
            this.labels.push({ text: shown, left, top: top - rise, colour, rise, rank, plate });
        }
    }

    /**
     * @param {Label} label
     * @param {number} width
     */
    writeLabel({ text, left, top, colour, plate }, width) {
        const { context } = this;
        if (plate) {
            context.roundRect(left - width / 2, top - LABEL_HEIGHT / 2, width, LABEL_HEIGHT, 4);
            this.paint({ fill: plate });
        } else {
            context.strokeText(text, left, top + 0.5);
        }
        context.fillStyle = colour;
        context.fillText(text, left, top + 0.5);
    }

    /** Draws the labels that were asked for, over all else. */
    writeLabels() {
        const { context } = this;
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        context.font = FONT;
        context.textAlign = 'center';
        context.textBaseline = 'middle';
        context.strokeStyle = HALO;
        context.lineWidth = 3;
        context.setLineDash([]);

        /** @type {{left: number, top: number, width: number}[]} */
        const taken = [];
        for (const label of this.labels.sort((a, b) => b.rank - a.rank).slice(0, MAX_LABELS)) {
            const { left, top } = label;
            const width = context.measureText(label.text).width + 2 * LABEL_PADDING;
            const isCovered = taken.some(
                (box) => Math.abs(box.top - top) < LABEL_HEIGHT && 2 * Math.abs(box.left - left) < box.width + width,
            );
            if (!isCovered) {
                taken.push({ left, top, width });
                this.writeLabel(label, width);
            }
        }
        this.labels = [];
    }
}
