// Pausing, stepping and speed, and the breakpoints that are set.

import { showAgent } from '../map/map.js';
import { taskNameOf } from '../model/brains.js';
import { controlTime, togglePause } from '../model/commands.js';
import { nameOf } from '../model/crowd.js';
import { state, watch } from '../model/store.js';
import { byId, fieldById, h, onClick, render } from '../ui/dom.js';
import { sexagesimal, whole } from '../ui/format.js';
import { icon } from '../ui/widgets.js';

/** @import { Breakpoint } from '../api/types.js' */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

let shownHit = '';
let shownSpeed = 0;

/** @param {boolean} isLong A second, and not a tick. */
export function step(isLong) {
    return controlTime('step', { ticks: isLong ? state.level.tick_rate : 1 });
}

/** @param {number} speed */
function showSpeed(speed) {
    if (speed !== shownSpeed) {
        const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
        render(byId('speed'), speeds.map((value) => h('option', { value }, `${value}×`)));
        fieldById('speed').value = String(speed);
        shownSpeed = speed;
    }
}

function showTime() {
    const { control, view } = state;
    if (!control) {
        return;
    }
    document.body.classList.toggle('paused', control.paused);
    document.body.classList.toggle('replay', control.replay !== null);
    render(byId('pause'), control.paused ? [icon('resume'), 'Resume'] : [icon('pause'), 'Pause']);
    render(byId('tick'), whole(control.tick));
    render(byId('hour'), view && sexagesimal(view.hour));
    showSpeed(control.speed);
}

/** @param {Breakpoint} breakpoint */
function breakpointChip(breakpoint) {
    const { number, archetype, id } = breakpoint;
    const attributes = { 'data-unbreak': number, title: 'Take this breakpoint away' };
    const whose = id === null ? `any ${archetype}` : `${archetype} #${id}`;
    const name = taskNameOf(breakpoint);
    return h('button.chip', attributes, h('i.swatch'), name, h('span.quiet', {}, whose), icon('close'));
}

function showBreakpoints() {
    const { breakpoints = [], hit = null } = state.control ?? {};
    render(byId('breakpoints'), breakpoints.map(breakpointChip));
    byId('hit').hidden = !hit;
    if (hit) {
        const name = taskNameOf(breakpoints.find(({ number }) => number === hit.breakpoint));
        const text = `Breakpoint: ${nameOf(hit.id)} started ${name} at tick ${whole(hit.tick)}.`;
        render(byId('hit'), text, h('button', { 'data-pause': true }, 'Resume'));
    }
}

function goToHit() {
    const hit = state.control?.hit;
    const isNew = hit && JSON.stringify(hit) !== shownHit;
    shownHit = JSON.stringify(hit);
    if (isNew) {
        showAgent(hit.id);
    }
}

export function startTime() {
    watch(['control'], showTime);
    watch(['control'], showBreakpoints);
    watch(['control'], goToHit);
    onClick('pause', togglePause);
    onClick('step', (_, event) => step(event.shiftKey));
    onClick('unbreak', (number) => controlTime('unbreak', { number }));
    byId('speed').addEventListener('change', () => {
        controlTime('speed', { factor: fieldById('speed').value });
        byId('speed').blur();
    });
}
