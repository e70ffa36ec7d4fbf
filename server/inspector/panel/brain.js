// An agent's brain as an outline, with the running branch lit and open. Each row can take a breakpoint.

import { controlTime } from '../model/commands.js';
import { state, watch } from '../model/store.js';
import { h, onClick } from '../ui/dom.js';
import { sourceText } from '../ui/format.js';
import { note, section } from '../ui/widgets.js';

/** @import { Explanation, Task } from '../api/types.js' */

/** A branch stays open for this long after it has run, or one that comes and goes would shake the panel. */
const LINGER_S = 1;

/**
 * Whether the user has opened or closed a task, by `archetype/index`. The others are open while they run.
 * @type {Map<string, boolean>}
 */
const folds = new Map();
/**
 * The tick at which each of the selected agent's tasks was last seen running.
 * @type {Map<number, number>}
 */
const ranAt = new Map();
let isAllOpen = false;
let breaksForAll = false;

/** @param {number} index */
const foldKey = (index) => `${state.agent?.archetype}/${index}`;

/** @param {number} index */
const isRunning = (index) => state.agent?.running.some((task) => task.index === index) ?? false;

/** @param {number} index */
function isOpen(index) {
    const idleTicks = Math.abs((state.agent?.tick ?? 0) - (ranAt.get(index) ?? -Infinity));
    const hasRunLately = idleTicks < LINGER_S * state.level.tick_rate;
    return folds.get(foldKey(index)) ?? (isAllOpen || hasRunLately || state.brain[index].parent === null);
}

/** @param {number} index */
function breakpointAt(index) {
    return state.control?.breakpoints.find(({ archetype, task, name, id }) => {
        const isHere = name === null ? task === index : name === state.brain[index].name;
        return isHere && archetype === state.agent?.archetype && (id === null || id === state.selected);
    });
}

/** @param {number} index */
function toggleBreakpoint(index) {
    const breakpoint = breakpointAt(index);
    if (breakpoint) {
        return controlTime('unbreak', { number: breakpoint.number });
    }
    const id = breaksForAll ? null : state.selected;
    return controlTime('break', { archetype: state.agent?.archetype, task: index, id });
}

/**
 * @param {number} index
 * @param {number} depth
 * @param {boolean} canOpen
 */
function taskRow(index, depth, canOpen) {
    const { name, type, kind, detail, at } = state.brain[index];
    const breakpoint = {
        'data-break': index,
        'aria-pressed': String(Boolean(breakpointAt(index))),
        title: `Pause when ${name} starts`,
    };
    const label = {
        'data-fold': canOpen && index,
        'aria-expanded': canOpen && String(isOpen(index)),
        title: [`${name} (${type})`, detail, sourceText(at)].filter(Boolean).join('\n'),
    };
    const isTypeTold = type === name || kind === 'state';
    return h(
        `li.task.${isRunning(index) ? 'running' : ''}`,
        { style: `--depth: ${depth}`, 'data-kind': kind, 'data-task': name },
        h('button.breakpoint', breakpoint),
        h('button.label', label, h('b', {}, name), !isTypeTold && h('span.type', {}, type), h('code', {}, detail)),
    );
}

/**
 * @param {NonNullable<Task['transitions']>[number]} transition
 * @param {number} depth
 */
function transitionRow({ to, when }, depth) {
    const target = to === null ? 'end' : state.brain[to].name;
    const attributes = { style: `--depth: ${depth}`, title: when };
    return h('li.transition', attributes, h('span', {}, `→ ${target}`), h('code', {}, when));
}

/**
 * @param {number} index
 * @param {number} depth
 * @param {Map<number | null, number[]>} children
 * @returns {Element[]}
 */
function rowsOf(index, depth, children) {
    const held = children.get(index) ?? [];
    const transitions = state.brain[index].transitions ?? [];
    const row = taskRow(index, depth, held.length + transitions.length > 0);
    if (!isOpen(index)) {
        return [row];
    }
    return [
        row,
        ...held.flatMap((child) => rowsOf(child, depth + 1, children)),
        ...transitions.map((transition) => transitionRow(transition, depth + 1)),
    ];
}

/** @param {Explanation} agent */
export function brainSection(agent) {
    if (state.brain.length === 0) {
        return section('brain', 'Brain', note('It has none.'));
    }
    /** @type {Map<number | null, number[]>} */
    const children = new Map();
    state.brain.forEach(({ parent }, index) => children.set(parent, [...(children.get(parent) ?? []), index]));
    const rows = (children.get(null) ?? []).flatMap((root) => rowsOf(root, 0, children));
    const scope = breaksForAll ? `any ${agent.archetype}` : 'this agent';
    const scopeLink = h('button.link', { 'data-break-scope': true, title: 'Change' }, scope);
    const footer = h(
        'p.note.spread',
        {},
        h('span', {}, 'Click a dot to pause there, in ', scopeLink),
        h('button.link', { 'data-fold-all': true }, isAllOpen ? 'Only what runs' : 'Open all'),
    );
    return section('brain', 'Brain', h('ul.outline', {}, rows), footer);
}

/** @param {() => void} redraw */
export function startBrain(redraw) {
    watch(['selected', 'level'], () => ranAt.clear());
    watch(['agent'], () => state.agent?.running.forEach(({ index }) => ranAt.set(index, state.agent?.tick ?? 0)));
    onClick('break', (index) => toggleBreakpoint(Number(index)));
    onClick('break-scope', () => {
        breaksForAll = !breaksForAll;
        redraw();
    });
    onClick('fold', (index) => {
        folds.set(foldKey(Number(index)), !isOpen(Number(index)));
        redraw();
    });
    onClick('fold-all', () => {
        isAllOpen = !isAllOpen;
        folds.clear();
        redraw();
    });
}
